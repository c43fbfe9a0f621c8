import { decisionsFor } from './decisions.js';
import { fallbackChain, type CatalogLocales } from './fallback.js';
import { icuFor } from './icu-fallback.js';
import {
  entriesOf,
  generalForm,
  PLURAL_CATEGORIES,
  pluralTypeOf,
  type Forms,
  type Message,
  type Phrase,
  type PluralCategory,
  type PluralType,
  type Syntax,
} from './message.js';
import { categoriesOf, categoryOf } from './plurals.js';
import { parseForms } from './syntaxes.js';

/** Texts by key. A plural form's key is the phrase's id and the category: `nights_one`. */
export type Bundle = Record<string, string>;

export interface CatalogShape extends CatalogLocales {
  syntax: Syntax;
}

const FORM_KEY = new RegExp(`^(.+)_(${PLURAL_CATEGORIES.join('|')})$`, 's');

export function splitFormKey(key: string): { id: string; category: PluralCategory } | undefined {
  const match = FORM_KEY.exec(key);
  return match ? { id: match[1]!, category: match[2] as PluralCategory } : undefined;
}

/** The first message along a fallback chain. */
export function firstMessage<Found>(
  messages: Readonly<Record<string, Found | undefined>>,
  chain: readonly string[],
): [locale: string, message: Found] | undefined {
  const locale = chain.find((candidate) => messages[candidate] !== undefined);
  return locale === undefined ? undefined : [locale, messages[locale]!];
}

/** Every phrase as a reader of `locale` gets it, with a text for each plural category of that locale, in order of id. */
export function* bundleEntries(
  phrases: ReadonlyMap<string, Phrase>,
  catalog: CatalogShape,
  locale: string,
  chain = fallbackChain(locale, catalog),
): Generator<[key: string, text: string]> {
  const nested = nestedForms(phrases, catalog, chain);
  for (const id of [...phrases.keys()].sort()) {
    const [written, message] = firstMessage(phrases.get(id)!.messages, chain) ?? [];
    if (!message) continue;
    const reading = { written: written!, read: locale, syntax: catalog.syntax };
    const { text, forms = {} } = servedMessage(id, message, reading, nested.get(id));
    if (text !== undefined) yield [id, text];
    for (const [category, form] of entriesOf(forms)) yield [`${id}_${category}`, form];
    // Forms that were added as phrases of their own have only the categories of the source.
    const base = id.endsWith('_other') ? id.slice(0, -'_other'.length) : undefined;
    if (base !== undefined && text !== undefined && phrases.has(`${base}_one`)) {
      const keys = categoriesOf(locale, pluralTypeOf(base)).map((category) => `${base}_${category}`);
      for (const key of keys) if (!phrases.has(key)) yield [key, text];
    }
  }
}

/** A message that was written in one locale, as a program that reads it in another, or the same, must have it. */
export function servedMessage(
  id: string,
  { text, forms }: Message,
  { written, read, syntax }: { written: string; read: string; syntax: Syntax },
  nested: Iterable<PluralCategory> = [],
): Message {
  const complete = forms && formsFor(forms, written, read, syntax, pluralTypeOf(id));
  if (complete) for (const category of nested) complete[category] ??= generalForm(complete);
  return { text: text !== undefined && syntax === 'icu' ? icuFor(text, written, read) : text, forms: complete };
}

/** By id, the forms that texts name by their key, as `$t(list_one)` does. They are served even where the locale has no such form. */
export function nestedForms(
  phrases: ReadonlyMap<string, Phrase>,
  { syntax }: CatalogShape,
  chain: readonly string[],
): Map<string, Set<PluralCategory>> {
  const nested = new Map<string, Set<PluralCategory>>();
  for (const { messages } of syntax === 'i18next' ? phrases.values() : []) {
    const { text, forms } = firstMessage(messages, chain)?.[1] ?? {};
    const texts = forms ? [text, ...Object.values(forms)].join('\n') : text;
    if (!texts?.includes('$t(')) continue;
    for (const [, key] of texts.matchAll(/\$t\(([^(),]{1,1000})[,)]/g)) {
      const form = splitFormKey(key!.trim());
      if (form) nested.set(form.id, (nested.get(form.id) ?? new Set<PluralCategory>()).add(form.category));
    }
  }
  return nested;
}

/** Forms written in one locale, for a program that chooses among them by the rules of another, or of the same. */
export function formsFor(forms: Forms, written: string, read: string, syntax: Syntax, type: PluralType): Forms {
  const formOf = (category: PluralCategory): string => forms[category] ?? generalForm(forms);
  if (written === read)
    return { ...Object.fromEntries(categoriesOf(read, type).map((key) => [key, formOf(key)])), ...forms };
  const choice = parseForms(forms, syntax, written, type);
  const entries = decisionsFor(choice, [choice], { from: written, to: read }).map(({ key, samples: [number] }) => [
    key === '=0' ? 'zero' : key,
    (number === 0 ? forms.zero : undefined) ?? formOf(categoryOf(number!, written, type)),
  ]);
  return Object.fromEntries(entries) as Forms;
}

/** The phrases of a bundle. Keys are forms of one phrase only if they look like a plural: `step_one` alone is not. */
export function readBundle(entries: Iterable<readonly [string, string]>, locale: string): Map<string, Message> {
  const texts = new Map(entries);
  const looksPlural = (id: string): boolean => {
    const other = texts.get(`${id}_other`);
    if (other === undefined) return false;
    return (
      texts.has(`${id}_one`) ||
      /\{\s*count\b/.test(other) ||
      (texts.has(`${id}_zero`) && categoriesOf(locale).length === 1)
    );
  };
  const messages = new Map<string, Message>();
  for (const [key, text] of texts) {
    const form = splitFormKey(key);
    if (form && looksPlural(form.id)) {
      const message = messages.get(form.id);
      messages.set(form.id, { ...message, forms: { ...message?.forms, [form.category]: text } });
    } else messages.set(key, { ...messages.get(key), text });
  }
  return messages;
}
