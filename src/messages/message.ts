export const SYNTAXES = ['plain', 'icu', 'i18next'] as const;
export type Syntax = (typeof SYNTAXES)[number];

export const PLURAL_CATEGORIES = ['zero', 'one', 'two', 'few', 'many', 'other'] as const;
export type PluralCategory = (typeof PLURAL_CATEGORIES)[number];

/** In a language without that category, `zero` is the form for exactly 0, as in i18next. */
export type Forms = Partial<Record<PluralCategory, string>>;

/** What a phrase says in one locale: a text, plural forms, or both. */
export interface Message {
  text?: string;
  forms?: Forms;
}

/** A phrase's messages, by locale. */
export type Messages = Readonly<Record<string, Message | undefined>>;

export interface Phrase {
  id: string;
  context?: string;
  messages: Messages;
}

export type PluralType = 'cardinal' | 'ordinal';

/** i18next spells an ordinal's forms `id_ordinal_one`. */
export function pluralTypeOf(id: string): PluralType {
  return id.endsWith('_ordinal') ? 'ordinal' : 'cardinal';
}

/** In CLDR's order. */
export function entriesOf(forms: Forms): [PluralCategory, string][] {
  return PLURAL_CATEGORIES.flatMap((category) => (forms[category] === undefined ? [] : [[category, forms[category]]]));
}

/** The form that stands in for any that is absent. */
export function generalForm(forms: Forms): string {
  return entriesOf(forms).at(-1)![1];
}

export function textOf({ text, forms }: Message): string {
  return text ?? generalForm(forms!);
}

/** A message that cannot be used. The reason is a clause, to follow the name of the phrase. */
export class MessageError extends Error {
  override readonly name = 'MessageError';
}
