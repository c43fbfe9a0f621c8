import type { Mark, Token } from '../../core/marks.js';

/** What touches a mark on each side: a space, a word, another character, another mark, or nothing. */
interface Sides {
  before: Token;
  after: Token;
}

const SPACED_LETTER = /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\d]/u;
const UNSPACED_LETTER = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
/** Punctuation that follows its word directly. Before a letter or another dot it begins something: ".NET", "...". */
const CLOSING = /^(?:[.,](?![\p{L}\p{N}.])|[!?:;](?![\p{L}\p{N}()])|[)\]。、，！？：；）」』،؛؟।])/u;
const OPENING = /[([¿¡（「『]$/;
/** Whether a space separates these from a number is each language's own rule. */
const UNIT = /^[%‰°\p{Sc}]/u;
const SPACED_IN_FRENCH = /^[!?:;«»]/;
const FIRST = /^(?:[\p{L}\p{N}]+| {2}|.)/u;
const LAST = /(?<=([\p{L}\p{N}]+| {2}|.))/uy;

/**
 * Undoes three habits of engines: padding the inside of a pair, which would underline the spaces around a link;
 * padding the outside of a mark, which separates it from its full stop; and trimming every run of text, which would glue
 * words together. `to` is the answer's language.
 */
export function restoreSpacing(source: readonly Token[], answer: readonly Token[], to = ''): Token[] {
  const expected = sidesOfMarks(source);
  const trimmed = countSpaces(source) >= 2 && countSpaces(answer) === 0;
  const padding = new Padding(source, to);
  const tokens = withTextAroundMarks(answer);
  for (let index = 1; index < tokens.length; index += 2) {
    const mark = tokens[index] as Mark;
    const sides = expected.get(nameOf(mark))!;
    let before = tokens[index - 1] as string;
    let after = tokens[index + 1] as string;
    if (mark.kind === 'open' && !isSpace(sides.after) && after.startsWith(' ')) {
      after = after.trimStart();
      if (isSpace(sides.before) && !before.endsWith(' ')) before += ' ';
    } else if (mark.kind === 'close' && !isSpace(sides.before) && before.endsWith(' ')) {
      before = before.trimEnd();
      if (isSpace(sides.after) && /^[\p{L}\p{N}]/u.test(after)) after = ` ${after}`;
    } else if (trimmed) {
      if (isSpace(sides.before) && /[!-~]|\p{sc=Latin}|\p{sc=Cyrillic}|\p{sc=Greek}/u.test(before.slice(-1)))
        before += ' ';
      if (isSpace(sides.after) && SPACED_LETTER.test(after.slice(0, 1))) after = ` ${after}`;
    }
    tokens[index - 1] = before;
    tokens[index + 1] = after;
  }
  for (let index = 1; index < tokens.length; index += 2) {
    const sides = expected.get(nameOf(tokens[index] as Mark))!;
    tokens[index - 1] = padding.trimBefore(tokens[index - 1] as string, sides.before);
    tokens[index + 1] = padding.trimAfter(
      tokens[index + 1] as string,
      sides.after,
      tokens[index + 2] as Mark | undefined,
    );
  }
  return tokens;
}

/** Tells the spaces that an engine put beside a mark from those that the translation's words need. */
class Padding {
  private readonly french: boolean;
  private flattened: string | undefined;
  private hasSpaces: boolean | undefined;
  private spaced: Set<string> | undefined;

  constructor(
    private readonly source: readonly Token[],
    to: string,
  ) {
    this.french = /^fr\b/.test(to);
  }

  private get text(): string {
    return (this.flattened ??= this.source.map((token) => (typeof token === 'string' ? token : '\ufffc')).join(''));
  }

  /** In a script without spaces, touching says nothing about the translation. */
  private get sourceHasSpaces(): boolean {
    return (this.hasSpaces ??= !UNSPACED_LETTER.test(this.text));
  }

  /** Punctuation with the space that the source itself puts beside it, such as ` .` or `( `. */
  private get spacedInSource(): Set<string> {
    return (this.spaced ??= new Set([...(this.text.match(/ \p{P}/gu) ?? []), ...(this.text.match(/\p{P} /gu) ?? [])]));
  }

  trimBefore(text: string, inSource: Token): string {
    if (!text.endsWith(' ')) return text;
    const bare = text.slice(0, endOfWords(text));
    const last = lastOf(bare);
    const opens = OPENING.test(last) && !this.spacedInSource.has(`${last} `);
    if (opens || this.touched(last, inSource)) return bare;
    return inSource === '  ' ? text : `${bare} `;
  }

  trimAfter(text: string, inSource: Token, nextMark: Mark | undefined): string {
    if (!text.startsWith(' ')) return text;
    const bare = text.replace(/^ +/, '');
    if (this.closes(bare, inSource) || this.touched(firstOf(bare) || nextMark || '', inSource)) return bare;
    return inSource === '  ' ? text : ` ${bare}`;
  }

  private closes(text: string, inSource: Token): boolean {
    if (!CLOSING.test(text) || (this.french && SPACED_IN_FRENCH.test(text))) return false;
    return !isSpace(inSource) || !this.spacedInSource.has(` ${text[0]}`);
  }

  /** Whether the mark's neighbour is the very one that it touched in the source, as in `H<g1>2</g1>O`. */
  private touched(neighbour: Token, inSource: Token): boolean {
    if (typeof neighbour !== 'string')
      return typeof inSource !== 'string' && nameOf(neighbour) === nameOf(inSource) && this.sourceHasSpaces;
    if (neighbour === '' || neighbour !== inSource) return false;
    return !UNIT.test(neighbour) && !(this.french && SPACED_IN_FRENCH.test(neighbour)) && this.sourceHasSpaces;
  }
}

function endOfWords(text: string): number {
  let end = text.length;
  while (text[end - 1] === ' ') end--;
  return end;
}

function isSpace(side: Token): boolean {
  return side === ' ' || side === '  ';
}

/** The first word, the first two spaces, or else the first character. */
function firstOf(text: string): string {
  return FIRST.exec(text)?.[0] ?? '';
}

function lastOf(text: string): string {
  // Read backwards from the end, which a search for `…$` would reach only by trying every start.
  LAST.lastIndex = text.length;
  return LAST.exec(text)?.[1] ?? '';
}

function nameOf({ kind, id }: Mark): number {
  return kind === 'close' ? -id : id;
}

/** Text at every even index and a mark at every odd one. */
function withTextAroundMarks(tokens: readonly Token[]): Token[] {
  const alternating: Token[] = [''];
  for (const token of tokens) {
    if (typeof token === 'string') alternating.push((alternating.pop() as string) + token);
    else alternating.push(token, '');
  }
  return alternating;
}

function sidesOfMarks(tokens: readonly Token[]): Map<number, Sides> {
  const sides = new Map<number, Sides>();
  tokens.forEach((token, index) => {
    if (typeof token === 'string') return;
    const [before = '', after = ''] = [tokens[index - 1], tokens[index + 1]];
    sides.set(nameOf(token), {
      before: typeof before === 'string' ? lastOf(before) : before,
      after: typeof after === 'string' ? firstOf(after) : after,
    });
  });
  return sides;
}

/** On the sides of marks. */
function countSpaces(tokens: readonly Token[]): number {
  let count = 0;
  tokens.forEach((token, index) => {
    if (typeof token !== 'string') return;
    if (token.startsWith(' ') && typeof tokens[index - 1] === 'object') count++;
    if (token.endsWith(' ') && typeof tokens[index + 1] === 'object') count++;
  });
  return count;
}
