import type { Request, Response } from 'express';
import * as z from 'zod';
import { GatewayError, StorageError } from '../core/errors.js';
import { noRoom } from '../redis/memory-budget.js';
import type { Dialect } from './route.js';

const DRAINED_BYTES = 1 << 20;
const LINGER_MS = 2000;

/** RFC 9457. */
export const problemSchema = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  code: z.string().describe('Stable: programs can rely on it.'),
  detail: z.string().describe('The cause and the cure.'),
  field: z.string().optional(),
  line: z.int().optional(),
  column: z.int().optional(),
  section: z.string().optional(),
  renewsAt: z.iso.datetime().optional().describe('With `budget_exceeded`.'),
});

/** What to tell the caller about any error. */
export function refusalFor(error: unknown): GatewayError {
  if (error instanceof GatewayError) return error;
  if (error instanceof StorageError) {
    if (error.kind === 'full') return noRoom();
    return new GatewayError('storage_unavailable', 'Redis is away. Try again shortly.', { retryAfterSeconds: 1 });
  }
  if (error instanceof URIError)
    return new GatewayError('invalid_request', 'The URL is not valid: check its % escapes.');
  if ((error as NodeJS.ErrnoException | undefined)?.code === 'ERR_WORKER_OUT_OF_MEMORY') {
    return new GatewayError(
      'document_too_complex',
      'Reading this needs more memory than the gateway has. Send it as several jobs.',
    );
  }
  return new GatewayError(
    'internal_error',
    "The gateway failed. Its log has the cause under this answer's X-Request-Id.",
  );
}

export function sendProblem(request: Request, response: Response, refusal: GatewayError, dialect?: Dialect): void {
  const { code, status, message, details } = refusal;
  if (details.retryAfterSeconds) response.set('Retry-After', String(Math.ceil(details.retryAfterSeconds)));
  if (dialect) {
    const answer = dialect.refusal(refusal, request);
    return sendRefusal(request, response.status(answer.status).type('json'), answer.body);
  }
  const problem: z.infer<typeof problemSchema> = {
    type: `urn:transplice:problem:${code}`,
    title: code.replaceAll('_', ' ').replace(/^./, (first) => first.toUpperCase()),
    status,
    code,
    detail: message,
    field: details.field,
    line: details.line,
    column: details.column,
    section: details.section,
    renewsAt: details.renewsAt,
  };
  if (status === 401) response.set('WWW-Authenticate', 'Bearer');
  sendRefusal(request, response.status(status).type('application/problem+json'), problem);
}

/** Answers without reading a large body that is still on its way. */
function sendRefusal(request: Request, response: Response, body: unknown): void {
  const text = JSON.stringify(body);
  const { 'content-length': length = 0, 'transfer-encoding': chunked, expect } = request.headers;
  response.set('Content-Length', String(Buffer.byteLength(text)));
  if (request.complete || !(chunked || expect || Number(length) > DRAINED_BYTES)) return void response.end(text);
  // Closing on unread data resets the connection, and the client would lose the answer: it gets a moment to read it.
  response.set('Connection', 'close').write(text);
  setTimeout(() => response.end(), LINGER_MS).unref();
}
