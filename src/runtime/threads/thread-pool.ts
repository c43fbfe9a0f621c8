import { Piscina } from 'piscina';
import { GatewayError } from '../../core/errors.js';
import type { ThreadReply } from './thread-calls.js';

/** A step needed more heap than a thread has. The gateway goes on. */
export class OutOfMemory extends GatewayError {
  constructor() {
    super(
      'document_too_complex',
      "The text needs more memory than the gateway has. Send it as several smaller jobs, or raise Node's --max-old-space-size.",
    );
  }
}

export type Pool = Piscina<unknown, ThreadReply>;

export function openPool(entry: URL, workerData: unknown, idleTimeout: number): Pool {
  const pool: Pool = new Piscina({
    filename: entry.href,
    workerData,
    minThreads: 0,
    maxThreads: 1,
    idleTimeout,
    // Waiting on atomics would freeze an idle thread's connection to Redis.
    atomics: 'disabled',
  });
  // The task that was running is rejected with the same error.
  pool.on('error', () => undefined);
  return pool;
}

export function isOutOfMemory(error: unknown): boolean {
  return (error as NodeJS.ErrnoException).code === 'ERR_WORKER_OUT_OF_MEMORY';
}
