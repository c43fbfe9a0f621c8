import { escapeText, hasLetters, proseOf, tokenize, writeMark, type MarkedText } from '../core/marks.js';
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
    const tokens = tokenize(segment);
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
