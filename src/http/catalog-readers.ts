import type { IncomingMessage, ServerResponse } from 'node:http';
import type { RequestHandler } from 'express';
import { bearerKey, type Access, type Caller } from './access.js';

const PREFLIGHT_SECONDS = 7200;

/** Refuses a caller who may not read this catalog. The CORS headers come first, so that a page can read a refusal. */
export function admitReader(
  access: Access,
  catalog: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<Caller> {
  allowOrigin(access, request, response);
  const header = bearerKey(request);
  const { url = '' } = request;
  const inQuery =
    header === undefined && url.includes('key=') ? new URLSearchParams(url.slice(url.indexOf('?'))).get('key') : null;
  return access.callerOf(inQuery ?? header, { catalog, keyInQuery: inQuery !== null });
}

/** A page may ask to GET, and for nothing else: some of these paths also take writes. */
export function answerPreflight(access: Access): RequestHandler {
  return (request, response, next) => {
    if (!/^(?:GET|HEAD)$/.test(request.headers['access-control-request-method'] ?? '')) return next();
    allowOrigin(access, request, response);
    response.status(204).set({
      'Access-Control-Allow-Methods': 'GET, HEAD',
      'Access-Control-Allow-Headers': request.headers['access-control-request-headers'] ?? '',
      'Access-Control-Max-Age': String(PREFLIGHT_SECONDS),
    });
    response.end();
  };
}

function allowOrigin(access: Access, request: IncomingMessage, response: ServerResponse): void {
  access.checkOrigin(request, true);
  response.setHeader('Vary', 'Origin');
  const { origin } = request.headers;
  const allowed = origin && access.readersOrigin(origin);
  if (!allowed) return;
  response.setHeader('Access-Control-Allow-Origin', allowed);
  response.setHeader('Access-Control-Expose-Headers', 'ETag, Retry-After');
}
