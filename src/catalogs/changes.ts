import { isDeepStrictEqual } from 'node:util';
import { SOURCE } from '../collections/cell.js';
import type { CollectionStore } from '../collections/collection-store.js';
import { unlessExpired, type Snapshot } from '../collections/snapshot.js';
import { parseLanguage } from '../core/languages.js';
import type { CatalogShape } from '../messages/bundle.js';
import { fallbackChain } from '../messages/fallback.js';
import type { Settings } from './catalog.js';
import type { PhraseRecord } from './phrase-record.js';
import type { Changes } from './schemas.js';

const MAX_DELTA_PHRASES = 20_000;

/**
 * The phrases written or deleted after a cursor or a version's number, at a cost that follows their number.
 * Undefined if the reader must load afresh: the cursor is another store's or has expired, the catalog's locales have
 * changed, or so much has that the whole catalog, which is cached, costs less.
 */
export async function idsChangedSince(
  store: CollectionStore,
  head: Snapshot<Settings>,
  since: string,
  locales?: readonly string[],
): Promise<string[] | undefined> {
  if (since === head.cursor) return [];
  const version = /^\d+$/.test(since) ? Number(since) : await head.versionOf(since);
  if (!version || version > head.version) return undefined;
  return idsChangedAfter(store, head, version, locales).catch(unlessExpired);
}

async function idsChangedAfter(
  store: CollectionStore,
  head: Snapshot<Settings>,
  version: number,
  locales?: readonly string[],
): Promise<string[] | undefined> {
  const then = await store.open<Settings>(head.ref, version);
  if (!isDeepStrictEqual(shapeOf(then.settings), shapeOf(head.settings))) return undefined;
  const ids = new Set<string>();
  for await (const touches of head.touches(version)) {
    for (const { unit, locale } of touches)
      if (locale === SOURCE || !locales || locales.includes(locale)) ids.add(unit);
    if (ids.size > MAX_DELTA_PHRASES) return undefined;
  }
  return [...ids];
}

/** The catalog's locales that readers of the given ones need; without any, all. */
export function localesFor(settings: Settings, readers: readonly string[] | undefined): string[] {
  if (!readers) return [settings.sourceLocale, ...settings.targetLocales];
  return [...new Set(readers.flatMap((locale) => fallbackChain(parseLanguage(locale, 'locale'), settings)))].sort();
}

/** Without `deleted`, the phrases are all there are. */
export function changesOf(
  { version, cursor, settings }: Snapshot<Settings>,
  locales: readonly string[],
  written: readonly PhraseRecord[],
  deleted?: string[],
): Changes {
  const phrases = written.map((phrase) => phraseIn(locales, phrase));
  return { version, cursor, full: !deleted, catalog: shapeOf(settings), phrases, deleted: deleted ?? [] };
}

export function phraseIn(
  locales: readonly string[],
  { id, context, messages, wordings }: PhraseRecord,
): Changes['phrases'][number] {
  const machine = locales.filter((locale) => wordings[locale]?.origin === 'machine');
  const stale = locales.filter((locale) => wordings[locale]?.stale);
  return {
    id,
    context,
    messages: Object.fromEntries(locales.map((locale) => [locale, messages[locale]])),
    machine: machine.length > 0 ? machine : undefined,
    stale: stale.length > 0 ? stale : undefined,
  };
}

export function shapeOf({ sourceLocale, targetLocales, syntax }: CatalogShape): Changes['catalog'] {
  return { sourceLocale, targetLocales: [...targetLocales], syntax };
}
