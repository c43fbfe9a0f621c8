import type { Reason } from '../formulas/values.js';

/** A text as one or more cells, or a list or a pivot table, spell it. */
export interface Phrase {
  text: string;
  term: Term;
  /** Where a person first finds it, such as `Sheet1!B4`. */
  place: string;
  /** Parts of it have formatting of their own, so only its own translation can be written into it. */
  isRich: boolean;
  /** It is no prose, and is never sent. */
  isCode: boolean;
}

/** Why a text is left, and the cell or part that is the cause. */
export interface Cause {
  reason: Reason;
  by: string;
}

/** All the texts of a workbook that a spreadsheet takes for equal. They are translated alike, or left alike. */
export class Term {
  readonly phrases: Phrase[] = [];
  /** It is compared with other texts, so it must stay equal to those that it equals, and to no others. */
  isKey = false;
  /** It is read as a number, and must not become one. */
  isCounted = false;
  /** A formula quotes it. */
  isQuoted = false;
  /** Something depends on its translation, so all its phrases must have the same. */
  isWatched = false;
  /** Spreadsheets disagree on whether its spellings are equal, as with "ß" and "ss". */
  isAmbiguous = false;
  left: Cause | undefined;

  constructor(
    readonly key: string,
    readonly text: string,
  ) {}
}

/** Equal for any two texts that some spreadsheet takes for equal. */
export function fold(text: string): string {
  if (!/[^ -~]/.test(text)) return text.toLowerCase();
  const lower = text.normalize('NFKC').toUpperCase().toLowerCase();
  return lower
    .replace(/[\p{Cf}\u0307]/gu, '')
    .replaceAll('æ', 'ae')
    .replaceAll('œ', 'oe');
}

export class Terms {
  private readonly byKey = new Map<string, Term>();

  find(text: string): Term | undefined {
    return this.byKey.get(fold(text));
  }

  get(text: string): Term {
    const key = fold(text);
    let term = this.byKey.get(key);
    if (!term) this.byKey.set(key, (term = new Term(key, text)));
    else if (text !== term.text && text.toLowerCase() !== term.text.toLowerCase()) term.isAmbiguous = true;
    return term;
  }

  all(): Iterable<Term> {
    return this.byKey.values();
  }
}

/** Tells whether a spreadsheet in this language, or in English, may read a text as a number, a date or a truth value. */
export function numberRecogniser(language = 'en'): (text: string) => boolean {
  const words = new Set(['am', 'pm', 'e', 't', 'de', 'r', 'kr', '年', '月', '日']);
  for (const locale of ['en', language]) {
    for (const month of ['long', 'short'] as const) {
      const format = new Intl.DateTimeFormat(locale, { month, day: 'numeric', timeZone: 'UTC' });
      for (let index = 0; index < 12; index++) {
        for (const word of wordsOf(format.format(Date.UTC(2000, index)))) words.add(word);
      }
    }
  }
  return (text) =>
    /^\s*(?:true|false)\s*$/i.test(text) ||
    (text.length < 40 && /\p{Nd}/u.test(text) && wordsOf(text).every((word) => words.has(word)));
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{M}]+/gu) ?? [];
}
