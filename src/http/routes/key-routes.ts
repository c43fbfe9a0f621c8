import * as z from 'zod';
import type { KeyRing, KnownKey } from '../../keys/key-ring.js';
import { keySummarySchema } from '../../keys/schemas.js';
import { route, type Route } from '../route.js';

export function keyRoutes(keys: KeyRing): Route[] {
  return [
    route({
      method: 'get',
      path: '/v1/keys',
      operationId: 'listKeys',
      summary: 'List API keys by name, with their expiry and last use',
      answers: {
        200: {
          description: "The tenant's. An operator's key sees those of all tenants, and a `submit` key only itself.",
          schema: z.object({ keys: z.array(keySummarySchema) }),
        },
      },
      async handle({ tenant, keyId, isOperator, isLimited }) {
        const isShown = (key: KnownKey): boolean =>
          isOperator || (isLimited ? key.id === keyId : key.tenant === tenant);
        return { keys: await keys.describe(isShown, keyId) };
      },
    }),
  ];
}
