import { randomUUID } from 'node:crypto';
import { IncomingMessage, ServerResponse } from 'node:http';
import express, { type ErrorRequestHandler, type Express, type RequestHandler, type Response } from 'express';
import type { Logger } from 'pino';
import * as z from 'zod';
import { GatewayError } from '../core/errors.js';
import { validate } from '../core/validate.js';
import { isJobId } from '../jobs/index.js';
import { bearerKey, type Access, type Caller } from './access.js';
import type { Bodies } from './bodies.js';
import { admitReader, answerPreflight } from './catalog-readers.js';
import type { Api } from './listen.js';
import { refusalFor, sendProblem } from './problems.js';
import { queryReader } from './read-query.js';
import { scopeNeededBy, sendJson, type CatalogReadRoute, type ExpressRoute, type Route } from './route.js';
import { traceCall } from './trace-call.js';

export interface ApiContext {
  access: Access;
  bodies: Bodies;
  logger: Logger;
  stopping: AbortSignal;
}

export function createApi(routes: readonly Route[], context: ApiContext): Api {
  const app = express().disable('x-powered-by').disable('etag').set('query parser', false);
  const reads = routes.filter((route) => route.access === 'catalog');
  app.use(beginResponse(context.logger));
  // Catalog reads are the only calls that another site's page may make.
  for (const route of reads)
    app.route(route.path).get(serveCatalogRead(route, context)).options(answerPreflight(context.access));
  app.use((request, _response, next) => {
    context.access.checkOrigin(request);
    next();
  });
  for (const route of routes) if (route.access !== 'catalog') app[route.method](route.path, serve(route, context));
  for (const path of new Set(routes.map((route) => route.path))) {
    const allowed = routes.filter((route) => route.path === path).map(({ method }) => method.toUpperCase());
    // `app.all` would compile the path again for each of some thirty methods.
    app.route(path).all((_request, response) => {
      response.set('Allow', allowed.join(', '));
      throw new GatewayError('method_not_allowed', `This path takes ${allowed.join(' or ')}.`);
    });
  }
  app.use(() => {
    throw new GatewayError('not_found', 'There is no such path. /openapi.json lists them all.');
  });
  app.use(answerError(routes, context.logger));
  return { answer: app, classes: messageClassesOf(app) };
}

/**
 * Express gives each request and response a prototype of its own, and V8 then takes its slow paths for them in all of
 * Node's HTTP code. Objects of these classes have that prototype from the start.
 */
function messageClassesOf(app: Express): Api['classes'] {
  class ApiRequest extends IncomingMessage {}
  class ApiResponse extends ServerResponse {}
  app.request = Object.setPrototypeOf(ApiRequest.prototype, app.request) as Express['request'];
  app.response = Object.setPrototypeOf(ApiResponse.prototype, app.response) as Express['response'];
  return { IncomingMessage: ApiRequest, ServerResponse: ApiResponse as typeof ServerResponse };
}

/** Sets the headers that every answer has, and logs the request once it is answered. */
function beginResponse(logger: Logger): RequestHandler {
  return (request, response, next) => {
    const startedAt = performance.now();
    const given = request.headers['x-request-id'];
    const requestId = typeof given === 'string' && /^[\w.:-]{1,128}$/.test(given) ? given : randomUUID();
    response.setHeader('X-Request-Id', requestId);
    response.setHeader('X-Content-Type-Options', 'nosniff');
    // A result is a user's own page: opened in a browser, it must run no script and load nothing.
    response.setHeader(
      'Content-Security-Policy',
      "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:",
    );
    response.setHeader('Cache-Control', 'no-store');
    response.on('finish', () => {
      const { method } = request;
      const { statusCode: status, locals } = response;
      const level = method === 'GET' && status < 400 ? 'debug' : 'info';
      if (!logger.isLevelEnabled(level)) return;
      // The route's pattern, not the URL: a query or a path may hold a user's text.
      logger[level]({ requestId, method, status, ms: Math.round(performance.now() - startedAt), ...locals }, 'Request');
    });
    next();
  };
}

function serve(route: ExpressRoute, { access, bodies, stopping }: ApiContext): RequestHandler {
  // Monitors add cache busters to the paths that are open to them.
  const readQuery = queryReader(
    route.query ?? (route.access === 'public' ? z.object({}) : z.strictObject({})),
    route.ignoresEmptyQuery,
  );
  const readKey = route.dialect?.key.read ?? bearerKey;
  const status = successStatus(route);
  const scope = scopeNeededBy(route);
  return async (request, response) => {
    const params = request.params as Record<string, string>;
    response.locals.route = route.path;
    if (route.path.startsWith('/v1/jobs/:id') && isJobId(params.id!)) response.locals.jobId = params.id;
    const trace = route.access === 'public' ? undefined : traceCall(route.path, request, response);
    const caller: Caller = route.access === 'public' ? { tenant: '' } : await access.callerOf(readKey(request), scope);
    if (caller.tenant) response.locals.tenant = caller.tenant;
    const query = readQuery(request.url);
    const body = route.body && validate(route.body, await bodies.json(request, response));
    let waiting: AbortSignal | undefined;
    const signal = (): AbortSignal => (waiting ??= whenAbandoned(response, stopping, caller.revoked));
    try {
      sendAnswer(
        response,
        status,
        await route.handle({ ...caller, params, query, body, request, response, trace, signal }),
      );
    } catch (error) {
      // A wait that was cut short has found no result, but that is not what the caller needs to hear.
      if (waiting) caller.revoked?.throwIfAborted();
      throw error;
    }
  };
}

function serveCatalogRead(route: CatalogReadRoute, { access, stopping }: ApiContext): RequestHandler {
  const readQuery = queryReader(route.query ?? z.strictObject({}));
  const status = successStatus(route);
  return async (request, response) => {
    const params = request.params as Record<string, string>;
    response.locals.route = route.path;
    const { tenant, revoked } = await admitReader(access, params.name!, request, response);
    response.locals.tenant = tenant;
    const query = readQuery(request.url);
    const signal = (): AbortSignal => whenAbandoned(response, stopping, revoked);
    sendAnswer(
      response,
      status,
      await route.handle({ tenant, params, query, body: undefined, request, response, signal }),
    );
  };
}

function successStatus({ answers }: Route): number {
  return Number(Object.keys(answers)[0]);
}

function sendAnswer(response: Response, status: number, answer: unknown): void {
  if (response.headersSent || response.destroyed) return;
  response.statusCode = status;
  if (answer === undefined) response.end();
  else sendJson(response, JSON.stringify(answer));
}

/** `AbortSignal.any` would tie every request to the process's own signal for good. */
function whenAbandoned(response: Response, stopping: AbortSignal, revoked?: AbortSignal): AbortSignal {
  const abandoned = new AbortController();
  const abort = (): void => {
    stopping.removeEventListener('abort', abort);
    revoked?.removeEventListener('abort', abort);
    abandoned.abort(null);
  };
  stopping.addEventListener('abort', abort);
  revoked?.addEventListener('abort', abort);
  response.once('close', abort);
  if (stopping.aborted || revoked?.aborted || response.destroyed) abort();
  return abandoned.signal;
}

function answerError(routes: readonly Route[], logger: Logger): ErrorRequestHandler {
  // eslint-disable-next-line @typescript-eslint/no-unused-vars -- Express knows an error handler by its four parameters.
  return (error: unknown, request, response, _next) => {
    if (response.destroyed) return;
    const refusal = refusalFor(error);
    response.locals.code = refusal.code;
    if (refusal.code === 'internal_error')
      logger.error({ requestId: response.get('X-Request-Id'), err: error }, 'Request failed');
    // Half a result must not pass for a whole one.
    if (response.headersSent) response.destroy();
    else
      sendProblem(request, response, refusal, routes.find(({ dialect }) => dialect?.paths.test(request.path))?.dialect);
  };
}
