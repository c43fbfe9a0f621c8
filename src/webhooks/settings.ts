import * as z from 'zod';
import { isAllowEntry } from './address-rules.js';

const MINUTE = 60;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

const allowEntrySchema = z
  .string()
  .trim()
  .refine(isAllowEntry, 'expected an address, a CIDR range or a host name, with no scheme, port or wildcard');

export const webhookSettingsSchema = z.strictObject({
  allow: z.array(allowEntrySchema).default([]).describe('Private targets that may be called.'),
  timeoutSeconds: z.number().positive().max(120).default(15).describe('The most that one attempt may take.'),
  retryDelaysSeconds: z
    .array(z.number().nonnegative().max(DAY))
    .max(100)
    .default([1, 3, 10, 30, 2 * MINUTE, 10 * MINUTE, 30 * MINUTE, HOUR, 2 * HOUR, 4 * HOUR, 8 * HOUR, 8 * HOUR])
    .describe('The wait before each retry.'),
});

export type WebhookSettings = z.infer<typeof webhookSettingsSchema>;
