// Each package is loaded by an import() of its own, which the build leaves out of the bundle. With a static import,
// the SDK and this file would each have a copy of OpenTelemetry's API.
import { randomUUID } from 'node:crypto';
import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Span as SdkSpan } from '@opentelemetry/api';
import type { Logger } from 'pino';
import { timings } from '../../core/timings.js';
import type { Protocol } from './settings.js';
import { codeOf, type Span, type TraceContext, type Tracer } from './tracer.js';

const WARNING_INTERVAL_MS = 60_000;

const EXPORTERS = {
  'http/protobuf': () => import('@opentelemetry/exporter-trace-otlp-proto'),
  'http/json': () => import('@opentelemetry/exporter-trace-otlp-http'),
  grpc: () => import('@opentelemetry/exporter-trace-otlp-grpc'),
};

/** Nothing is instrumented or registered globally: a span holds only what the gateway puts in it. */
export async function openTelemetry(
  protocol: Protocol,
  role: string,
  logger: Logger,
): Promise<{ tracer: Tracer; close: () => Promise<void> }> {
  const api = await import('@opentelemetry/api');
  const core = await import('@opentelemetry/core');
  const resources = await import('@opentelemetry/resources');
  const sdk = await import('@opentelemetry/sdk-trace-base');
  const { OTLPTraceExporter } = await EXPORTERS[protocol]();

  const warn = warnerOf(logger);
  core.setGlobalErrorHandler(warn);
  const { version } = createRequire(import.meta.url)('transplice/package.json') as { version: string };
  const own = {
    'service.name': 'transplice',
    'service.version': version,
    'service.instance.id': randomUUID(),
    'transplice.role': role,
  };
  const provider = new sdk.BasicTracerProvider({
    resource: resources
      .defaultResource()
      .merge(resources.resourceFromAttributes(own))
      .merge(resources.detectResources({ detectors: [resources.envDetector] })),
    spanProcessors: [new sdk.BatchSpanProcessor(new OTLPTraceExporter())],
  });
  const sdkTracer = provider.getTracer('transplice', version);
  const propagator = new core.W3CTraceContextPropagator();

  class OpenSpan implements Span {
    readonly context = {} as TraceContext;
    readonly isSampled: boolean;

    constructor(private readonly span: SdkSpan) {
      this.isSampled = span.isRecording();
      propagator.inject(api.trace.setSpan(api.ROOT_CONTEXT, span), this.context, api.defaultTextMapSetter);
    }

    set: Span['set'] = (attributes) => void this.span.setAttributes(attributes);

    link(other: OpenSpan): void {
      this.span.addLink({ context: other.span.spanContext() });
    }

    fail(code: string): void {
      this.span.setAttribute('error.type', code).setStatus({ code: api.SpanStatusCode.ERROR });
    }

    end(): void {
      if (this.span.isRecording()) this.span.end();
    }
  }

  return {
    tracer: {
      start(name, { parent, kind, attributes, startTime }) {
        const context = propagator.extract(api.ROOT_CONTEXT, parent ?? {}, api.defaultTextMapGetter);
        return new OpenSpan(
          sdkTracer.startSpan(name, { kind: kind && api.SpanKind[kind], attributes, startTime }, context),
        );
      },
    },
    // A collector that hangs must not hold up a stop.
    close: () =>
      Promise.race([provider.shutdown().catch(warn), sleep(timings.traceFlushMs, undefined, { ref: false })]),
  };
}

function warnerOf(logger: Logger): (error: unknown) => void {
  let warnedAt = -Infinity;
  return (error) => {
    if (performance.now() - warnedAt < WARNING_INTERVAL_MS) return;
    warnedAt = performance.now();
    logger.warn({ code: codeOf(error) }, 'The collector did not take some spans, and they are dropped');
  };
}
