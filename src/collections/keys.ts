import { digest, sharedKey, tenantKey } from '../redis/keys.js';
import type { CollectionRef } from './cell.js';

/** The due-set of the collections that have work for the filler. */
export const DUE_KEY = sharedKey('due-collections');
/** The collections that a budget has turned away, each with a unit, by how much of it they need. */
export const AWAITING_BUDGET_KEY = sharedKey('collections-awaiting-budget');
export const VERSIONS_CHANNEL = sharedKey('store', 'versions');

/** The head's key, and the start of every other key of the collection. */
export function collectionKey({ tenant, kind, name }: CollectionRef): string {
  return tenantKey(tenant, 'collections', kind, digest(name));
}

export type DueEntry = [dueSet: string, member: string];

export function dueEntry({ tenant, kind, name }: CollectionRef): DueEntry {
  return [DUE_KEY, JSON.stringify({ tenant, kind, name })];
}

/** A locale's cells are kept under the collection's key followed by this. */
export function localeKeyOf(locale: string): string {
  return `:cells:${digest(locale)}`;
}
