import { digest, sharedKey, tenantKey } from '../redis/keys.js';
import type { CollectionRef } from './cell.js';

/** Collections that have work for the filler, scored by when. */
export const AGENDA_KEY = sharedKey('store', 'agenda');
export const VERSIONS_CHANNEL = sharedKey('store', 'versions');

export function namesKey(tenant: string, kind: string): string {
  return tenantKey(tenant, 'collections', kind);
}

/** The head's key, and the start of every other key of the collection. */
export function collectionKey({ tenant, kind, name }: CollectionRef): string {
  return tenantKey(tenant, 'collections', kind, digest(name));
}

export function agendaMember({ tenant, kind, name }: CollectionRef): string {
  return JSON.stringify({ tenant, kind, name });
}

/** What follows the collection's key in that of a locale's cells. */
export function shelfOf(locale: string): string {
  return `:cells:${digest(locale)}`;
}
