import type { Request, Response } from 'express';
import { tracer, type TraceContext } from '../runtime/tracing/tracer.js';

/** Gives the call a span that lasts until it is answered, in the caller's trace if they name one. */
export function traceCall(route: string, request: Request, response: Response): TraceContext | undefined {
  if (!tracer) return undefined;
  const { method } = request;
  const traceparent = request.get('traceparent');
  // The route's pattern, not the URL: a query or a path may hold a user's text.
  const span = tracer.start(`${method} ${route}`, {
    kind: 'SERVER',
    parent: traceparent === undefined ? undefined : { traceparent, tracestate: request.get('tracestate') },
    attributes: { 'http.request.method': method, 'http.route': route },
  });
  response.once('close', () => {
    const { tenant, jobId, code } = response.locals as Record<string, string | undefined>;
    const status = response.headersSent ? response.statusCode : undefined;
    span.set({
      'http.response.status_code': status,
      'transplice.tenant': tenant,
      'transplice.job.id': jobId,
      'transplice.refusal': code,
    });
    // By OpenTelemetry's conventions, a 4xx is no error of the server's.
    if (response.statusCode >= 500) span.fail(code ?? String(status));
    span.end();
  });
  return span.context;
}
