import type { Logger } from 'pino';
import type { Lifetime } from '../lifetime.js';
import { readTraceSettings } from './settings.js';
import { setTracer } from './tracer.js';

/** Call it first, so that the last spans are sent when all else has closed. It loads nothing unless tracing is on. */
export async function startTracing(role: string, lifetime: Lifetime, logger: Logger): Promise<void> {
  const { protocol, fault } = readTraceSettings(process.env);
  if (fault) logger.warn(`No traces are sent. ${fault}`);
  if (!protocol) return;
  const { openTelemetry } = await import('./open-telemetry.js');
  try {
    const { tracer, close } = await openTelemetry(protocol, role, logger);
    setTracer(tracer);
    lifetime.onClose(close);
    logger.info({ protocol }, 'Sending traces');
  } catch {
    // The SDK's message may quote an address that holds a password.
    logger.warn('No traces are sent. The OpenTelemetry SDK does not accept the OTEL_ variables.');
  }
}
