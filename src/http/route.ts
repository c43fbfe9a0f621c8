import type { Request, Response } from 'express';
import type { z } from 'zod';
import type { GatewayError } from '../core/errors.js';

export interface Call<Query, Body> {
  /** Empty on a public route. */
  tenant: string;
  params: Record<string, string>;
  query: Query;
  body: Body;
  request: Request;
  response: Response;
  /** Aborts when the caller has gone or the gateway is stopping. */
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
export interface Route<Query = unknown, Body = unknown> {
  method: 'get' | 'post' | 'put' | 'patch' | 'delete';
  /** With `:name` for a parameter. */
  path: string;
  operationId: string;
  summary: string;
  /**
   * Default `tenant`. `catalog` is for a GET of the catalog `:name`, which is also open to read-only keys, given as a
   * header or as `key` in the query, and to other sites' pages. Its `request` and `response` are Node's own,
   * without the methods that Express adds.
   */
  access?: 'public' | 'tenant' | 'catalog';
  /** Without one: a bearer key, and problem documents. */
  dialect?: Dialect;
  /** Without one, the route takes no query. */
  query?: z.ZodObject & z.ZodType<Query>;
  /** A JSON body, which is read and checked before `handle`. */
  body?: z.ZodType<Body>;
  /** By content type, the bodies that `handle` reads itself. */
  uploads?: Record<string, z.ZodType>;
  /** Request headers, each with its description. */
  headers?: Record<string, string>;
  answers: Record<number, Answer>;
  /** What it returns is sent as JSON with the first status of `answers`, unless it has answered by itself. */
  handle(call: Call<Query, Body>): unknown;
}

/** For a handler whose JSON is already written. */
export function sendJson(response: Response, json: Buffer | string): void {
  response.setHeader('Content-Type', 'application/json; charset=utf-8');
  response.setHeader('Content-Length', Buffer.byteLength(json)).end(json);
}

export function route<Query = unknown, Body = unknown>(definition: Route<Query, Body>): Route {
  return definition;
}
