import { pino } from 'pino';
import type { CollectionRef } from '../../src/collections/cell.js';
import { CollectionStore } from '../../src/collections/collection-store.js';
import type { Snapshot } from '../../src/collections/snapshot.js';
import { RedisConnections, whenReady } from '../../src/redis/connections.js';

export const logger = pino({ level: 'error' });

let count = 0;
export const newRef = (): CollectionRef => ({ tenant: 'shop', kind: 'notes', name: `notes ${++count}` });
export const at = (unit: string, locale = '') => ({ unit, field: 'text', locale });

/** A store on connections of its own, as in another process. */
export async function openStore(url: string) {
  const connections = new RedisConnections({ url }, logger);
  const redis = connections.failFast();
  await whenReady(redis, 20_000);
  return { store: new CollectionStore(redis), redis, connections, close: () => connections.close() };
}

export async function all<Item>(pages: AsyncIterable<Item[]>) {
  const items: Item[] = [];
  for await (const page of pages) items.push(...page);
  return items;
}

export async function valuesOf(snapshot: Snapshot, locale = '') {
  return Object.fromEntries((await all(snapshot.scan(locale))).map(({ unit, value }) => [unit, value]));
}

export function putSources(
  store: CollectionStore,
  ref: CollectionRef,
  texts: Record<string, string>,
  settings?: unknown,
) {
  return store.write(
    ref,
    (changeset) => {
      if (settings) changeset.settings = settings;
      for (const [unit, text] of Object.entries(texts)) changeset.setSource(at(unit), text);
    },
    { create: true },
  );
}

export function numbered(count: number, text = 'text') {
  return Object.fromEntries(Array.from({ length: count }, (_, index) => [`u${index}`, `${text} ${index}`]));
}
