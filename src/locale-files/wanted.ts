import type { TextOrigin } from '../formats/keyed-file.js';
import { type CatalogShape, firstMessage, servedMessage, nestedForms } from '../messages/bundle.js';
import { fallbackChain } from '../messages/fallback.js';
import type { Message, Phrase } from '../messages/message.js';

/** A phrase as the catalog's `changes` give it. */
export interface ExportedPhrase extends Phrase {
  /** The locales in which a machine wrote it. */
  machine?: readonly string[];
  /** The locales in which it was translated from an earlier source. */
  stale?: readonly string[];
}

/** What a file should say for one phrase. */
export interface Wanted {
  message: Message;
  origin: TextOrigin;
  isStale: boolean;
}

/** By id, without the phrases that the locale has no text for. */
export function wantedTexts(
  phrases: ReadonlyMap<string, ExportedPhrase>,
  catalog: CatalogShape,
  locale: string,
  fallback: boolean,
): Map<string, Wanted> {
  const chain = fallback ? fallbackChain(locale, catalog) : [locale];
  const nested = nestedForms(phrases, catalog, chain);
  const wanted = new Map<string, Wanted>();
  for (const [id, { messages, machine, stale }] of phrases) {
    const [served, own] = firstMessage(messages, chain) ?? [];
    if (!own) continue;
    const origin = served !== locale ? 'fallback' : machine?.includes(locale) ? 'machine' : 'person';
    const message = servedMessage(id, own, { written: served!, read: locale, syntax: catalog.syntax }, nested.get(id));
    wanted.set(id, { message, origin, isStale: stale?.includes(served!) ?? false });
  }
  return wanted;
}

/** Whether a machine has yet to translate a phrase, or to translate it again. */
export function isAwaited({ messages, machine, stale }: ExportedPhrase, locale: string): boolean {
  return stale?.includes(locale) ? (machine?.includes(locale) ?? false) : messages[locale] === undefined;
}
