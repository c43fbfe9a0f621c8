import type * as z from 'zod';
import { validate } from '../../../core/validate.js';
import type { Bodies } from '../../bodies.js';
import type { Call, Route } from '../../route.js';
import { rawRequest } from '../vendor-jobs.js';
import { readFields } from './requests.js';

const MAX_BYTES = 16_384;

/** The fields of a call that holds no text, from its query and its body. */
export async function readShortRequest<Fields>(
  bodies: Bodies,
  { request, response }: Call<unknown, unknown>,
  schema: z.ZodType<Fields>,
): Promise<Fields> {
  const read = (bytes: Buffer): Promise<unknown> => readFields(rawRequest(request, bytes));
  return validate(schema, await bodies.with(request, response, read, MAX_BYTES));
}

export function jsonOrForm(schema: z.ZodType): Route['uploads'] {
  return { 'application/json': schema, 'application/x-www-form-urlencoded': schema };
}
