import * as z from 'zod';
import type { Dialect } from '../../route.js';
import { causeOf, renameFields, statusOf } from '../refusals.js';

const FIELD_NAMES = new Map([
  ...['text', 'to', 'from'].map((name) => [name, `context.${name}`] as const),
  ['provider', 'service.provider'],
  ['fallback', 'service.failover_list'],
]);

/** Intento's status for a request that the provider has no means to serve. */
const CONSTRAINT_VIOLATED = 413;
const CONSTRAINTS = ['unsupported_language_pair', 'source_language_required'];
/** Intento answers with this when a month's allowance is used, too. */
const LIMIT_EXCEEDED = 429;

export function inIntentoTerms(message: string): string {
  return renameFields(message, FIELD_NAMES);
}

export const dialect: Dialect = {
  name: 'Intento',
  paths: /^\/(ai|operations)\//i,
  key: { header: 'apikey', description: 'The key alone.', read: (request) => request.get('apikey') },
  errorSchema: z.object({ error: z.object({ code: z.int().describe('The HTTP status.'), message: z.string() }) }),
  refusal(error, request) {
    let [code, message] = [statusOf(error), inIntentoTerms(error.message)];
    if (CONSTRAINTS.includes(causeOf(error))) code = CONSTRAINT_VIOLATED;
    if (causeOf(error) === 'budget_exceeded') code = LIMIT_EXCEEDED;
    if (error.code === 'key_expired') code = 403;
    if (error.code === 'unauthorized') {
      [code, message] = request.get('apikey')
        ? [403, 'The key in the "apikey" header is not known.']
        : [401, 'An API key is needed. Send yours in the "apikey" header.'];
    }
    return { status: code, body: { error: { code, message } } };
  },
};
