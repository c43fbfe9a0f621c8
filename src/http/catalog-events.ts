import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Replica } from '../catalogs/replica.js';
import type { Replicas } from '../catalogs/replicas.js';
import type { CollectionRef } from '../collections/cell.js';
import { GatewayError } from '../core/errors.js';

const MAX_STREAMS = 10_000;
/** Shorter than the idle time-out of common proxies. */
const HEARTBEAT_MS = 15_000;
const RECONNECT_MS = 2000;

/** Server-sent events. One says only where the catalog stands, so the newest makes up for any that were missed. */
export class VersionEvents {
  private streams = 0;

  constructor(private readonly replicas: Replicas) {}

  /** Ends when `signal` aborts or the catalog is deleted. */
  async stream(
    ref: CollectionRef,
    request: IncomingMessage,
    response: ServerResponse,
    signal: AbortSignal,
  ): Promise<void> {
    await this.replicas.get(ref);
    if (this.streams >= MAX_STREAMS) {
      throw new GatewayError(
        'overloaded',
        `This process holds ${MAX_STREAMS} event streams. Poll "changes", or try again.`,
        { retryAfterSeconds: 30 },
      );
    }
    // nginx would hold events back until its buffer is full.
    response.writeHead(200, { 'Content-Type': 'text/event-stream', 'X-Accel-Buffering': 'no' });
    if (request.method === 'HEAD') return void response.end();
    response.write(`retry: ${RECONNECT_MS}\n\n`);

    let told = request.headers['last-event-id'];
    let latest: Replica | undefined;
    // A reader that is not reading is sent nothing more until it does.
    const canWrite = (): boolean => !response.writableEnded && !response.writableNeedDrain;
    const tell = (): void => {
      if (!canWrite()) return;
      if (!latest) return void response.end('event: deleted\ndata: {}\n\n');
      const { version, cursor } = latest.snapshot;
      if (cursor !== told)
        response.write(`id: ${(told = cursor)}\nevent: version\ndata: ${JSON.stringify({ version, cursor })}\n\n`);
    };
    const heartbeat = setInterval(() => canWrite() && response.write(':\n\n'), HEARTBEAT_MS);
    this.streams++;
    try {
      await this.replicas.watch(ref, signal, (replica) => {
        latest = replica;
        tell();
      });
      response.on('drain', tell);
      if (!signal.aborted) await once(signal, 'abort');
    } finally {
      this.streams--;
      clearInterval(heartbeat);
      response.end();
    }
  }
}
