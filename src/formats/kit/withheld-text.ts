import type { SplicedDocument } from './spliced-document.js';

const MESSAGES = {
  other_language:
    'marked with a "lang" that is not the source\'s, and left as written. If the mark is wrong, correct it; if that is the source language, name it in "from".',
  form_value_kept:
    'also what a form posts, and left as written. Use a <button> with a "value", an <option> with a "value" or a "placeholder" instead, or set translate="yes" on the element.',
  plural_forms_kept:
    "not a valid message, or has too many choices, so each branch was translated as it stands, without the target's own plural forms. Correct the message, or divide it.",
};

/** Why visible text was left untranslated without `translate="no"`. Each reason is also a warning's code. */
export type Withheld = keyof typeof MESSAGES;

/** Counts such texts, so that none stays untranslated in silence. */
export class WithheldText {
  private readonly found = new Map<Withheld, { count: number; offset: number }>();

  add(reason: Withheld, offset: number): void {
    const first = this.found.get(reason);
    if (first) first.count++;
    else this.found.set(reason, { count: 1, offset });
  }

  warn(document: Pick<SplicedDocument, 'warnings' | 'placeAt'>): void {
    for (const [code, { count, offset }] of this.found) {
      const message = `${count === 1 ? 'A text is' : `${count} texts are`} ${MESSAGES[code]}`;
      document.warnings.push({ code, message, ...document.placeAt(offset) });
    }
  }
}
