import * as z from 'zod';
import { SCOPES } from './settings.js';

export const keySummarySchema = z.object({
  id: z.string().describe('Tells apart keys that share a name. The key cannot be worked out from it.'),
  name: z.string(),
  tenant: z.string(),
  scope: z.enum([...SCOPES, 'catalogs']).describe('`catalogs` for a key that only reads its `readCatalogs`.'),
  readCatalogs: z.array(z.string()).optional(),
  operator: z.boolean(),
  requestsPerMinute: z.int().nullable(),
  expiresAt: z.iso.datetime().nullable(),
  expired: z.boolean(),
  lastUsedAt: z.iso.datetime().nullable().describe('A use at another process shows within a few seconds.'),
  current: z.boolean().describe('Whether this call was made with it.'),
});

export type KeySummary = z.infer<typeof keySummarySchema>;
