// The spans of a stored job. Each hangs from the job's intake, whose context is in its spec, so no process needs more
// than it already reads. A job that was accepted without tracing has none.
import { tracer, type Attributes, type Span, type SpanOptions } from '../../runtime/tracing/tracer.js';
import type { JobRecord } from '../model/record.js';
import type { JobRef, JobSpec } from '../model/spec.js';
import type { LeasedPart } from '../scheduling/lines.js';
import type { Ending } from '../state/job-store.js';

export function jobAttributes({ tenant, id }: JobRef): Attributes {
  return { 'transplice.tenant': tenant, 'transplice.job.id': id };
}

export function startPartSpan({ job, spec, number, ticket }: LeasedPart, attempt: number): Span | undefined {
  if (!tracer) return undefined;
  return startSpanOf(job, spec, 'translate part', {
    kind: 'CONSUMER',
    attributes: {
      'transplice.part': number,
      'transplice.attempt': attempt,
      'transplice.provider': ticket.provider,
      'transplice.from': ticket.from,
      'transplice.to': ticket.to,
    },
  });
}

/** A span has one parent, so a shared request lies in one part's trace, and is linked with the other parts both ways. */
export function startRequestSpan(provider: string, parts: readonly { span?: Span }[]): Span | undefined {
  if (!tracer) return undefined;
  const [parent, ...others] = parts.flatMap(({ span }) => (span?.isSampled ? [span] : []));
  if (!parent) return undefined;
  const attributes = { 'transplice.provider': provider, 'transplice.parts': parts.length };
  const span = tracer.start('call provider', { kind: 'CLIENT', parent: parent.context, attributes });
  for (const other of others) {
    span.link(other);
    other.link(span);
  }
  return span;
}

export function startAssemblySpan(job: JobRef, spec: JobSpec): Span | undefined {
  return startSpanOf(job, spec, 'assemble job');
}

/** No process sees a job from start to end, so the one that ends it writes the whole span. */
export function writeJobSpan(job: JobRef, record: JobRecord, ending: Ending): void {
  const { createdAt, usage, progress } = record.toJob();
  const span = startSpanOf(job, record.spec, 'job', {
    startTime: new Date(createdAt),
    attributes: {
      'transplice.job.status': ending.status,
      'transplice.parts': progress.total,
      'transplice.characters': usage.sentCharacters,
      'transplice.memory_characters': usage.memoryCharacters,
    },
  });
  if (ending.status === 'failed') span?.fail(ending.error.code);
  span?.end();
}

function startSpanOf(job: JobRef, { trace }: JobSpec, name: string, options?: SpanOptions): Span | undefined {
  return (
    trace &&
    tracer?.start(name, { ...options, parent: trace, attributes: { ...jobAttributes(job), ...options?.attributes } })
  );
}
