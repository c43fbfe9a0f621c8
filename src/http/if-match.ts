import type { IncomingMessage } from 'node:http';
import { GatewayError } from '../core/errors.js';

/** For a route's `headers`. */
export const IF_MATCH = {
  'If-Match':
    'The `version` that you read, as `"7"`, or `"0"` for a phrase that must be new. If the text or its source has changed since, the answer is 412.',
};

export function versionTag(version: number): string {
  return `"${version}"`;
}

/** The version in `If-Match`, if it names one. Proxies that compress put "W/" before a tag. */
export function versionSeen({ headers }: IncomingMessage): number | undefined {
  const header = headers['if-match'];
  if (header === undefined || header === '*') return undefined;
  const digits = /^(?:W\/)?("?)(\d{1,10})\1$/.exec(header)?.[2];
  if (digits !== undefined) return Number(digits);
  throw new GatewayError('invalid_request', 'If-Match must be one version of the phrase, such as "7".', {
    field: 'If-Match',
  });
}
