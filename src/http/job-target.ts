import * as z from 'zod';
import { GatewayError } from '../core/errors.js';
import { parseLanguage } from '../core/languages.js';
import type { JobRecord } from '../jobs/index.js';

export const jobTarget = z.string().optional().describe('Needed when the job has several targets.');

export function targetOf({ spec }: JobRecord, asked: string | undefined): string {
  const to = asked === undefined ? (spec.to.length === 1 ? spec.to[0] : undefined) : parseLanguage(asked, 'to');
  if (to !== undefined && spec.to.includes(to)) return to;
  throw new GatewayError('invalid_request', `Set "to" to one of the job's languages: ${spec.to.join(', ')}.`, {
    field: 'to',
  });
}
