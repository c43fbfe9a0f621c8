import * as z from 'zod';
import { STATE_TEXT } from '../../../formats/identify/refusals.js';
import type { Dialect } from '../../route.js';
import { causeOf, renameFields, statusOf } from '../refusals.js';

const QUOTA_EXCEEDED = 456;
const FIELD_NAMES = new Map(
  Object.entries({
    from: 'source_lang',
    to: 'target_lang',
    glossaryId: 'glossary_id',
    skipElements: 'ignore_tags',
    inlineElements: 'non_splitting_tags',
    blockElements: 'splitting_tags',
  }),
);

export function inDeeplTerms(message: string): string {
  // DeepL has no field for this.
  return renameFields(message.replace(STATE_TEXT, 'post it to /v1/jobs?format=text'), FIELD_NAMES);
}

export const dialect: Dialect = {
  name: 'DeepL',
  paths: /^\/v[23]\//i,
  key: {
    header: 'Authorization',
    description: '`DeepL-Auth-Key`, a space, and the key.',
    read: (request) => /^DeepL-Auth-Key +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1],
  },
  errorSchema: z.object({ message: z.string() }),
  refusal(error) {
    if (error.code === 'unauthorized') {
      const message = 'The API key is missing or not known. Send yours as "Authorization: DeepL-Auth-Key KEY".';
      return { status: 403, body: { message } };
    }
    if (error.code === 'key_expired') return { status: 403, body: { message: error.message } };
    const spent = ['budget_exceeded', 'provider_quota_exceeded'].includes(causeOf(error));
    return { status: spent ? QUOTA_EXCEEDED : statusOf(error), body: { message: inDeeplTerms(error.message) } };
  },
};
