import { createHash } from 'node:crypto';

const KEY_PREFIX = 'transplice';

/** A key that belongs to no tenant. */
export function sharedKey(...parts: string[]): string {
  return [KEY_PREFIX, ...parts].join(':');
}

/** Tenants' names are checked in the configuration; whatever else a caller chose goes through `digest` first. */
export function tenantKey(tenant: string, ...parts: string[]): string {
  return sharedKey('tenant', tenant, ...parts);
}

/** The names of a tenant's collections of one kind. Corrections look here too, for catalogs that must follow them. */
export function collectionNamesKey(tenant: string, kind: string): string {
  return tenantKey(tenant, 'collections', kind);
}

/** A short stand-in for a caller's string, safe in a key or a queue id. */
export function digest(text: string): string {
  return createHash('sha256').update(text).digest('base64url').slice(0, 22);
}
