import { hash } from 'node:crypto';
import type { Scope } from './settings.js';

export interface ApiKey {
  tenant: string;
  key: string;
  name: string;
  operator?: boolean;
  requestsPerMinute?: number;
  scope?: Scope;
  readCatalogs?: string[];
  /** In UTC. */
  expiresAt?: string;
}

/** The same at every start, and too little of the hash to stand for the key. */
export function idOfKey(key: string): string {
  return `key-${hash('sha256', `name:${key}`).slice(0, 8)}`;
}

export function scopeOf({ scope = 'full', readCatalogs }: ApiKey): Scope | 'catalogs' {
  return readCatalogs ? 'catalogs' : scope;
}

export function hasExpired({ expiresAt }: ApiKey, now = Date.now()): boolean {
  return expiresAt !== undefined && Date.parse(expiresAt) <= now;
}
