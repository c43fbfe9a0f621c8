/** The W3C headers that name a span. Plain data, so that it can be stored with a job. */
export type TraceContext = { traceparent: string; tracestate?: string };

/** Only names that the gateway or its operator chose, and numbers. Nothing that a caller or a provider wrote. */
export type Attributes = Record<string, string | number | boolean | undefined>;

export interface Span {
  readonly context: TraceContext;
  /** False if the sampler has left it out. */
  readonly isSampled: boolean;
  set(attributes: Attributes): void;
  link(other: Span): void;
  /** It takes a code and not an error, because a message may quote the text. */
  fail(code: string): void;
  /** Harmless twice. */
  end(): void;
}

export interface SpanOptions {
  /** Without one, or with one that is not valid, a trace begins. */
  parent?: TraceContext;
  kind?: 'SERVER' | 'CLIENT' | 'PRODUCER' | 'CONSUMER';
  attributes?: Attributes;
  startTime?: Date;
}

export interface Tracer {
  start(name: string, options: SpanOptions): Span;
}

/**
 * Like the clock, it is the same throughout a process. It is undefined unless tracing is on, so `tracer?.start(…)`
 * then costs nothing, not even its arguments.
 */
export let tracer: Tracer | undefined;

export function setTracer(given: Tracer | undefined): void {
  tracer = given;
}

/** Runs `work`, and ends the span when that has ended. */
export function within<Result>(span: Span | undefined, work: () => Promise<Result>): Promise<Result> {
  if (!span) return work();
  return work()
    .catch((error: unknown) => {
      span.fail(codeOf(error));
      throw error;
    })
    .finally(() => span.end());
}

export function codeOf(error: unknown): string {
  const { code, name = 'Error' } = (error ?? {}) as { code?: unknown; name?: string };
  return typeof code === 'string' || typeof code === 'number' ? String(code) : name;
}
