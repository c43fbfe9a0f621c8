import { escapeText, hasLetters, proseOf, tokenize, writeMark, type MarkedText } from '../core/marks.js';

/** A segment whose glossary terms have become marks, so that no engine can touch them. */
export interface Glossed {
  text: MarkedText;
  /** No words are left beside the terms, so there is nothing to send. */
  onlyTerms: boolean;
  /** Puts the target terms where the marks are in a translation of `text`. */
  fill: (translation: MarkedText) => MarkedText;
}

// In scripts without spaces a term may stand anywhere; in the others it must be a whole word.
const WORD_CHARACTER =
  /(?![\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}])[\p{L}\p{N}\p{M}]/uy;

/** Term pairs for one target language. A term matches as written, with a capital first letter, or in capitals. */
export class Glossary {
  private readonly terms = new Map<string, string>();
  /** The lengths of the terms that start with each UTF-16 unit, longest first. */
  private readonly lengths = new Map<string, number[]>();

  constructor(pairs: Record<string, string>) {
    const capitalise = (term: string): string => term.replace(/^./u, (first) => first.toUpperCase());
    for (const recase of [(term: string) => term.toUpperCase(), capitalise, (term: string) => term]) {
      for (const [source, target] of Object.entries(pairs)) {
        this.terms.set(recase(source.replace(/\s+/g, ' ')), recase(target.replace(/\s+/g, ' ')));
      }
    }
    for (const term of this.terms.keys()) {
      const lengths = new Set(this.lengths.get(term[0]!)).add(term.length);
      this.lengths.set(
        term[0]!,
        [...lengths].sort((one, other) => other - one),
      );
    }
  }

  apply(segment: MarkedText): Glossed {
    if (this.terms.size === 0) return { text: segment, onlyTerms: false, fill: (translation) => translation };
    const tokens = tokenize(segment);
    let lastId = tokens.reduce((id, token) => (typeof token === 'string' ? id : Math.max(id, token.id)), 0);
    const targets = new Map<MarkedText, MarkedText>();
    const markFor = (term: string): MarkedText => {
      const mark = writeMark({ kind: 'opaque', letter: 'x', id: ++lastId });
      targets.set(mark, escapeText(this.terms.get(term)!));
      return mark;
    };
    const text = tokens
      .map((token) => (typeof token === 'string' ? this.markTerms(token, markFor) : writeMark(token)))
      .join('');
    return {
      text,
      onlyTerms: text !== segment && !hasLetters(proseOf(text)),
      fill: (translation) => translation.replace(/<x\d+\/>/g, (mark) => targets.get(mark) ?? mark),
    };
  }

  private markTerms(prose: string, markFor: (term: string) => MarkedText): MarkedText {
    let marked = '';
    let copied = 0;
    // A no-break space between a term's words is a space like any other.
    const searched = prose.replace(/[^\S ]/g, ' ');
    for (let start = 0; start < prose.length; start++) {
      const term = this.termAt(searched, start);
      if (term === undefined) continue;
      marked += escapeText(prose.slice(copied, start)) + markFor(term);
      copied = start + term.length;
      start = copied - 1;
    }
    return marked + escapeText(prose.slice(copied));
  }

  private termAt(prose: string, start: number): string | undefined {
    const lengths = this.lengths.get(prose[start]!);
    if (!lengths || isInsideWord(prose, start)) return undefined;
    return lengths
      .map((length) => prose.slice(start, start + length))
      .find((term) => this.terms.has(term) && !isInsideWord(prose, start + term.length));
  }
}

function isInsideWord(prose: string, offset: number): boolean {
  const isWordCharacter = (index: number): boolean => {
    WORD_CHARACTER.lastIndex = index;
    return index >= 0 && WORD_CHARACTER.test(prose);
  };
  return isWordCharacter(offset - 1) && isWordCharacter(offset);
}
