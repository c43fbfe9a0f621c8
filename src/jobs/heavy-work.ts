import { availableParallelism } from 'node:os';
import { Piscina } from 'piscina';
import { GatewayError, type ErrorCode, type ErrorDetails } from '../core/errors.js';
import type { Assembled } from './assembler.js';
import type { Accepted, Application } from './intake.js';
import type { JobRef } from './job-spec.js';
import type { Plan } from './job.js';

/** The steps whose time grows with a job's text. */
export interface HeavyTasks {
  accept: (application: Application) => Promise<Accepted>;
  plan: (application: Application) => Promise<Plan>;
  assemble: (job: JobRef) => Promise<Assembled>;
}

type Input<Name extends keyof HeavyTasks> = Parameters<HeavyTasks[Name]>[0];
type Output<Name extends keyof HeavyTasks> = Awaited<ReturnType<HeavyTasks[Name]>>;

export interface HeavyCall {
  name: keyof HeavyTasks;
  input: Input<keyof HeavyTasks>;
}

/** An error loses its class on the way out of a thread. */
export type HeavyReply = { output: unknown } | { refusal: [ErrorCode, string, ErrorDetails] };

/** Up to here a step takes some milliseconds, less than handing it over would. */
const MAX_IN_PLACE_LENGTH = 128 * 1024;
export const THREAD_COUNT = Math.min(8, Math.max(2, availableParallelism()));

export function isSmall(length: number): boolean {
  return length <= MAX_IN_PLACE_LENGTH;
}

/** What a thread does with a call. */
export function answerCall(tasks: HeavyTasks, { name, input }: HeavyCall): Promise<HeavyReply> {
  return replyOf(() => tasks[name](input as never));
}

export async function replyOf(work: () => unknown): Promise<HeavyReply> {
  try {
    return { output: await work() };
  } catch (error) {
    if (error instanceof GatewayError) return { refusal: [error.code, error.message, error.details] };
    throw error;
  }
}

/** The memory of `bytes`, unless they share it with others. */
export function movable(bytes: Uint8Array | undefined): ArrayBuffer[] {
  return bytes && bytes.byteLength === bytes.buffer.byteLength ? [bytes.buffer as ArrayBuffer] : [];
}

/** Keeps large documents off the thread that answers HTTP and renews queue locks. */
export class Threads {
  private readonly pool: Piscina<unknown, HeavyReply>;

  /** `entry` is a module that builds its own `HeavyTasks` from `workerData` and exports `answerCall` over them. */
  constructor(entry: URL, workerData: unknown) {
    this.pool = new Piscina({
      filename: entry.href,
      workerData,
      minThreads: 0,
      maxThreads: THREAD_COUNT,
      idleTimeout: 60_000,
      // Waiting on atomics would freeze an idle thread's connection to Redis.
      atomics: 'disabled',
    });
    // The task that was running is rejected with the same error.
    this.pool.on('error', () => undefined);
  }

  /** `bytes` move to the thread instead of being copied, and are empty afterwards. */
  run<Name extends keyof HeavyTasks>(name: Name, input: Input<Name>, bytes?: Uint8Array): Promise<Output<Name>> {
    return this.runIn(undefined, { name, input }, bytes);
  }

  /** As `run`, for the default export of another module than the entry, which answers with `replyOf`. */
  async runIn<Result>(module: URL | undefined, input: unknown, bytes?: Uint8Array): Promise<Result> {
    const reply = await this.pool.run(input, { filename: module?.href, transferList: movable(bytes) });
    if ('refusal' in reply) throw new GatewayError(...reply.refusal);
    return reply.output as Result;
  }

  close(): Promise<void> {
    return this.pool.destroy();
  }
}
