import type { Request, Response } from 'express';
import type * as z from 'zod';
import type { GatewayError } from '../core/errors.js';
import type { Scope } from '../keys/settings.js';
import type { TraceContext } from '../runtime/tracing/tracer.js';
import type { Caller } from './access.js';

export interface Call<Query, Body> extends Caller {
  params: Record<string, string>;
  query: Query;
  body: Body;
  request: Request;
  response: Response;
  /** Names the call's span, if tracing is on. */
  trace?: TraceContext;
  /** Aborts when the caller has gone, their key is revoked or the gateway is stopping. */
  signal: () => AbortSignal;
}

export interface Answer {
  description: string;
  /** For JSON. */
  schema?: z.ZodType;
  /** For anything else. */
  contentTypes?: string[];
}

/** How another vendor's API takes a key and words a refusal. */
export interface Dialect {
  name: string;
  /** All that lie in its part of the API, served or not. */
  paths: RegExp;
  key: { header: string; description: string; read: (request: Request) => string | undefined };
  errorSchema: z.ZodType;
  refusal(error: GatewayError, request: Request): { status: number; body: unknown };
}

/** A call of the API. Its schemas both validate requests and describe it in the OpenAPI document. */
interface Operation<Query, Body> {
  method: 'get' | 'post' | 'put' | 'patch' | 'delete';
  /** With `:name` for a parameter. */
  path: string;
  operationId: string;
  summary: string;
  /** The least that a key needs. Without one, `submit` for a GET and `full` for anything else. */
  scope?: Scope;
  /** Without one: a bearer key, and problem documents. */
  dialect?: Dialect;
  /** Without one, the route takes no query. */
  query?: z.ZodObject & z.ZodType<Query>;
  /** Takes `?since=` as if `since` were not given, as a form with an empty box sends it. */
  ignoresEmptyQuery?: boolean;
  /** A JSON body, which is read and checked before `handle`. */
  body?: z.ZodType<Body>;
  /** By content type, the bodies that `handle` reads itself. */
  uploads?: Record<string, z.ZodType>;
  /** Request headers, each with its description. */
  headers?: Record<string, string>;
  answers: Record<number, Answer>;
}

export interface ExpressRoute<Query = unknown, Body = unknown> extends Operation<Query, Body> {
  /** Default `tenant`. */
  access?: 'public' | 'tenant';
  /** What it returns is sent as JSON with the first status of `answers`, unless it has answered by itself. */
  handle(call: Call<Query, Body>): unknown;
}

/**
 * A GET of the catalog `:name`, which is also open to read-only keys, given as a header or as `key` in the query, and
 * to other sites' pages.
 */
export interface CatalogReadRoute<Query = unknown> extends Operation<Query, unknown> {
  method: 'get';
  access: 'catalog';
  handle(call: Call<Query, undefined>): unknown;
}

export type Route = ExpressRoute | CatalogReadRoute;

/** A route that may change something is closed to limited keys, unless it says otherwise. */
export function scopeNeededBy({ scope, method }: Route): Scope {
  return scope ?? (method === 'get' ? 'submit' : 'full');
}

/** For a handler whose JSON is already written. */
export function sendJson(response: Response, json: Buffer | string): void {
  response.setHeader('Content-Type', 'application/json; charset=utf-8');
  response.setHeader('Content-Length', Buffer.byteLength(json)).end(json);
}

export function route<Query = unknown, Body = unknown>(definition: ExpressRoute<Query, Body>): ExpressRoute {
  return definition;
}

export function catalogRead<Query>(definition: Omit<CatalogReadRoute<Query>, 'method' | 'access'>): Route {
  return { ...definition, method: 'get', access: 'catalog' };
}
