import { escapeText, hasLetters, proseOf, tokenize, writeMark, type Mark, type MarkedText } from '../core/marks.js';
import { TermMatcher } from '../core/terms.js';

/** A segment whose glossary terms have become marks, so that no engine can touch them. */
export interface Glossed {
  text: MarkedText;
  /** No words are left beside the terms, so there is nothing to send. */
  onlyTerms: boolean;
  /** The length of all the target terms that `fill` writes. */
  termsLength: number;
  /** Puts the target terms where the marks are in a translation of `text`. */
  fill: (translation: MarkedText) => MarkedText;
}

const unchanged = (text: string): string => text;
const capitalise = (term: string): string => term.replace(/^./u, (first) => first.toUpperCase());
const inCapitals = (term: string): string => term.toUpperCase();

interface PlacedMark {
  mark: Mark;
  /** Its offset in the segment's prose. */
  at: number;
}

/** Not over a placeholder, nor from one element into the next, such as two links, nor within a word, as in `H<sub>2`. */
function canWiden(inside: readonly PlacedMark[], prose: string): boolean {
  return inside.every(
    ({ mark, at }, index) =>
      mark.kind !== 'opaque' &&
      !(mark.kind === 'open' && inside[index - 1]?.mark.kind === 'close') &&
      !/^[\p{Cased}\p{N}]{2}$/u.test(prose.slice(at - 1, at + 1)),
  );
}

/** Term pairs for one target language. A term matches as written, with a capital first letter, or in capitals. */
export class Glossary {
  private readonly terms: TermMatcher<string>;

  constructor(pairs: Record<string, string>) {
    const spellings = new Map<string, string>();
    for (const recase of [inCapitals, capitalise, unchanged]) {
      for (const [source, target] of Object.entries(pairs)) {
        // The spelling as written comes last, so that it wins over another term in capitals.
        spellings.set(recase(source.replace(/\s+/g, ' ')), recase(target.replace(/\s+/g, ' ')));
      }
    }
    this.terms = new TermMatcher(spellings);
  }

  apply(segment: MarkedText): Glossed {
    if (this.terms.isEmpty) return { text: segment, onlyTerms: false, termsLength: 0, fill: unchanged };
    const tokens = this.gatherTerms(tokenize(segment));
    const lastId = tokens.reduce((id, token) => (typeof token === 'string' ? id : Math.max(id, token.id)), 0);
    const targets: string[] = [];
    const markFor = (target: string): MarkedText =>
      writeMark({ kind: 'opaque', letter: 'x', id: lastId + targets.push(target) });
    const text = tokens
      .map((token) => (typeof token === 'string' ? this.markTerms(token, markFor) : writeMark(token)))
      .join('');
    return {
      text,
      onlyTerms: targets.length > 0 && !hasLetters(proseOf(text)),
      termsLength: targets.reduce((sum, target) => sum + target.length, 0),
      fill: (translation) =>
        translation.replace(/<x(\d+)\/>/g, (mark, id: string) => {
          const target = targets[Number(id) - lastId - 1];
          return target === undefined ? mark : escapeText(target);
        }),
    };
  }

  /** Widens tags that divide a term to take all of it in: `shopping <g1>cart</g1>` becomes `<g1>shopping cart</g1>`. */
  private gatherTerms(tokens: (string | Mark)[]): (string | Mark)[] {
    if (tokens.length < 2) return tokens;
    let prose = '';
    const marks: PlacedMark[] = [];
    for (const token of tokens) {
      if (typeof token === 'string') prose += token;
      else marks.push({ mark: token, at: prose.length });
    }

    let next = 0;
    for (const { start, end } of this.terms.find(prose)) {
      while (next < marks.length && marks[next]!.at <= start) next++;
      const first = next;
      while (next < marks.length && marks[next]!.at < end) next++;
      const inside = marks.slice(first, next);
      if (!canWiden(inside, prose)) continue;
      for (const each of inside) each.at = each.mark.kind === 'open' ? start : end;
    }

    const gathered = marks.flatMap(({ mark, at }, index) => [prose.slice(marks[index - 1]?.at ?? 0, at), mark]);
    return [...gathered, prose.slice(marks.at(-1)?.at ?? 0)];
  }

  private markTerms(prose: string, markFor: (target: string) => MarkedText): MarkedText {
    let marked = '';
    let copied = 0;
    for (const { start, end, value } of this.terms.find(prose)) {
      marked += escapeText(prose.slice(copied, start)) + markFor(value);
      copied = end;
    }
    return marked + escapeText(prose.slice(copied));
  }
}
