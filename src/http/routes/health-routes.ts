import type { IncomingMessage } from 'node:http';
import type { Redis } from 'ioredis';
import * as z from 'zod';
import { GatewayError } from '../../core/errors.js';
import { route, type Route } from '../route.js';

const ok = z.object({ status: z.literal('ok') });

export function healthRoutes(
  redis: Redis,
  stopping: AbortSignal,
  readMetrics: (request: IncomingMessage) => Promise<string>,
  diskFault?: () => Promise<string | undefined>,
): Route[] {
  return [
    route({
      method: 'get',
      path: '/healthz',
      operationId: 'checkHealth',
      summary: 'Whether the process is alive',
      access: 'public',
      answers: { 200: { description: 'It is, even while Redis is away.', schema: ok } },
      handle: () => ({ status: 'ok' }),
    }),
    route({
      method: 'get',
      path: '/readyz',
      operationId: 'checkReadiness',
      summary: 'Whether the process can take work',
      access: 'public',
      answers: { 200: { description: 'Redis answers, and its disk has room.', schema: ok } },
      async handle() {
        if (stopping.aborted)
          throw new GatewayError('overloaded', 'This process is stopping.', { retryAfterSeconds: 1 });
        const fault = await diskFault?.();
        if (fault) throw new GatewayError('storage_unavailable', fault, { retryAfterSeconds: 10 });
        await redis.ping();
        return { status: 'ok' };
      },
    }),
    route({
      method: 'get',
      path: '/metrics',
      operationId: 'getMetrics',
      summary: 'Prometheus metrics',
      access: 'public',
      answers: {
        200: {
          description: "Those that name tenants need an operator's key, or a call from this machine.",
          contentTypes: ['text/plain'],
        },
      },
      async handle({ request, response }) {
        response.type('text/plain; version=0.0.4').end(await readMetrics(request));
      },
    }),
  ];
}
