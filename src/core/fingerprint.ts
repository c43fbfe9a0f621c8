import { hash } from 'node:crypto';

/** Ten characters that tell whether a value has changed. People's files hold these, so the formula never changes. */
export function fingerprint(value: unknown): string {
  return hash('sha256', JSON.stringify(value), 'hex').slice(0, 10);
}
