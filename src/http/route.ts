import type { Request, Response } from 'express';
import type { z } from 'zod';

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

/** A call of the API. Its schemas both validate requests and describe it in the OpenAPI document. */
export interface Route<Query = unknown, Body = unknown> {
  method: 'get' | 'post' | 'put' | 'patch' | 'delete';
  /** With `:name` for a parameter. */
  path: string;
  operationId: string;
  summary: string;
  /** Default `tenant`. */
  access?: 'public' | 'tenant';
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

export function route<Query = unknown, Body = unknown>(definition: Route<Query, Body>): Route {
  return definition;
}
