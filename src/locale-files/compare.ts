import { fingerprint } from '../core/fingerprint.js';
import type { KeyedEntry } from '../formats/keyed-file.js';
import { pluralFormsOf } from '../formats/po/plural-forms.js';
import { lacksGeneralForm } from '../messages/accept.js';
import { textsOf } from '../messages/check.js';
import type { FileKind } from '../messages/files/locale-file.js';
import { parseIcu, writeIcu } from '../messages/icu.js';
import {
  entriesOf,
  generalForm,
  type Message,
  MessageError,
  type PluralCategory,
  pluralTypeOf,
} from '../messages/message.js';
import { keyTextOf } from '../messages/phrase-id.js';
import { categoriesOf } from '../messages/plurals.js';
import { withPlainApostrophes } from './arb.js';

/** Compares what one file says with what a catalog does, as far as the file is able to say it. */
export class Comparer {
  /** gettext and the older i18next have forms only for whole numbers. */
  private readonly counted: readonly PluralCategory[];

  constructor(
    private readonly kind: FileKind,
    private readonly locale: string,
  ) {
    this.counted = pluralFormsOf(locale).categories;
  }

  saysSame(id: string, written: Message, stored: Message): boolean {
    const hasTexts = written.text !== undefined && stored.text !== undefined;
    if (hasTexts && !this.isSameText(written.text!, stored.text!)) return false;
    const [own, other] = [written.forms, stored.forms];
    if (!own && other && stored.text === undefined && this.hasOneForm(id))
      return this.isSameText(written.text!, generalForm(other));
    if (!own || !other) return hasTexts && !own && !other;
    const all = categoriesOf(this.locale, pluralTypeOf(id));
    const compared =
      this.kind === 'po'
        ? this.counted
        : all.filter((category) => own[category] !== undefined || this.counted.includes(category));
    if (this.kind !== 'po' && !all.includes('zero') && own.zero !== other.zero) return false;
    return compared.every((category) =>
      this.isSameText(own[category] ?? generalForm(own), other[category] ?? generalForm(other)),
    );
  }

  /** Whether the locale has no use for a plural form. */
  isForeign(id: string, category: string): boolean {
    return !categoriesOf(this.locale, pluralTypeOf(id)).includes(category as PluralCategory);
  }

  /** Whether an entry lacks a part that its phrase has. */
  isPartial(id: string, { message, isPartial }: KeyedEntry, source: Message): boolean {
    if (isPartial ?? false) return true;
    const { text, forms } = message!;
    if (source.forms && (forms ? lacksGeneralForm(forms) : source.text !== undefined || !this.hasOneForm(id)))
      return true;
    return this.kind === 'json' && source.text !== undefined && text === undefined;
  }

  /** Files in such a language, as Japanese is, often have a plain text for a plural. */
  private hasOneForm(id: string): boolean {
    return categoriesOf(this.locale, pluralTypeOf(id)).length === 1;
  }

  private isSameText(one: string, other: string): boolean {
    return one === other || this.normalised(one) === this.normalised(other);
  }

  /** Without what the format's writer changes. */
  private normalised(text: string): string {
    if (this.kind === 'po')
      return text
        .split('\n')
        .filter((line, at, all) => line || (at > 0 && at < all.length - 1))
        .join('\n');
    if (this.kind === 'arb') return withPlainApostrophes(text);
    if (this.kind !== 'xliff') return text;
    try {
      return writeIcu(parseIcu(text));
    } catch (error) {
      if (error instanceof MessageError) return text;
      throw error;
    }
  }
}

/** Whether a phrase has the source that an entry gives, which has no place for more than two forms. */
export function hasSource(phrase: Message, { text, forms }: Message): boolean {
  return (text === undefined || text === phrase.text) && String(pairOf({ forms })) === String(pairOf(phrase));
}

export function sourceFingerprint(source: Message): string {
  return fingerprint(pairOf(source) ?? source.text);
}

/** Only in the source locale's file is the context part of what an entry says. */
export function entryFingerprint({ message, context }: KeyedEntry, isSource: boolean): string {
  return fingerprint([message?.text, entriesOf(message?.forms ?? {}), isSource ? context : undefined]);
}

export function isCopyOf(source: Message, translation: Message): boolean {
  const own = textsOf(source);
  return textsOf(translation).every((text) => own.includes(text));
}

/** A regional variant may well say most things as the source does. */
export function isSameLanguage(one: string, other: string): boolean {
  return one.split('-')[0] === other.split('-')[0];
}

function pairOf({ forms }: Message): string[] | undefined {
  return forms && [keyTextOf({ forms }), generalForm(forms)];
}
