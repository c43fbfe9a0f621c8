import type { Mark, Token } from '../core/marks.js';

interface Sides {
  before: boolean;
  after: boolean;
}

const SPACED_LETTER = /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\d]/u;

/**
 * Undoes two habits of engines: padding the inside of a pair, which would underline the spaces around a link, and
 * trimming every run of text, which would glue words together.
 */
export function restoreSpacing(source: readonly Token[], answer: readonly Token[]): Token[] {
  const expected = spacesAroundMarks(source);
  const trimmed = countSpaces(expected) >= 2 && countSpaces(spacesAroundMarks(answer)) === 0;
  const tokens = withTextAroundMarks(answer);
  for (let index = 1; index < tokens.length; index += 2) {
    const mark = tokens[index] as Mark;
    const sides = expected.get(nameOf(mark))!;
    let before = tokens[index - 1] as string;
    let after = tokens[index + 1] as string;
    if (mark.kind === 'open' && !sides.after && after.startsWith(' ')) {
      after = after.trimStart();
      if (sides.before && !before.endsWith(' ')) before += ' ';
    } else if (mark.kind === 'close' && !sides.before && before.endsWith(' ')) {
      before = before.trimEnd();
      if (sides.after && /^[\p{L}\p{N}]/u.test(after)) after = ` ${after}`;
    } else if (trimmed) {
      if (sides.before && /[!-~]|\p{sc=Latin}|\p{sc=Cyrillic}|\p{sc=Greek}/u.test(before.slice(-1))) before += ' ';
      if (sides.after && SPACED_LETTER.test(after.slice(0, 1))) after = ` ${after}`;
    }
    tokens[index - 1] = before;
    tokens[index + 1] = after;
  }
  return tokens;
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

function spacesAroundMarks(tokens: readonly Token[]): Map<number, Sides> {
  const spaces = new Map<number, Sides>();
  tokens.forEach((token, index) => {
    if (typeof token === 'string') return;
    const [before, after] = [tokens[index - 1], tokens[index + 1]];
    spaces.set(nameOf(token), {
      before: typeof before === 'string' && before.endsWith(' '),
      after: typeof after === 'string' && after.startsWith(' '),
    });
  });
  return spaces;
}

function countSpaces(spaces: Map<number, Sides>): number {
  let count = 0;
  for (const { before, after } of spaces.values()) count += Number(before) + Number(after);
  return count;
}
