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
/** Past this, the garbage that a step leaves is worth more than the time it takes to start a thread. */
const MAX_SHARED_THREAD_LENGTH = 16 * 1024 * 1024;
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
  private readonly lasting: Pool;
  /** These end with their step, which returns its memory at once. They also keep huge jobs from holding up large ones. */
  private readonly passing: Pool;

  /** `entry` is a module that builds its own `HeavyTasks` from `workerData` and exports `answerCall` over them. */
  constructor(entry: URL, workerData: unknown) {
    this.lasting = openPool(entry, workerData, 60_000);
    this.passing = openPool(entry, workerData, 0);
  }

  /** `length` is that of the text to work on. `bytes` move to the thread instead of being copied, and are empty afterwards. */
  run<Name extends keyof HeavyTasks>(
    name: Name,
    input: Input<Name>,
    length: number,
    bytes?: Uint8Array,
  ): Promise<Output<Name>> {
    return this.runIn(undefined, { name, input }, length, bytes);
  }

  /** As `run`, for the default export of another module than the entry, which answers with `replyOf`. */
  async runIn<Result>(module: URL | undefined, input: unknown, length: number, bytes?: Uint8Array): Promise<Result> {
    const pool = length > MAX_SHARED_THREAD_LENGTH ? this.passing : this.lasting;
    const reply = await pool.run(input, { filename: module?.href, transferList: movable(bytes) });
    if ('refusal' in reply) throw new GatewayError(...reply.refusal);
    return reply.output as Result;
  }

  async close(): Promise<void> {
    await Promise.all([this.lasting.destroy(), this.passing.destroy()]);
  }
}

type Pool = Piscina<unknown, HeavyReply>;

function openPool(entry: URL, workerData: unknown, idleTimeout: number): Pool {
  const pool: Pool = new Piscina({
    filename: entry.href,
    workerData,
    minThreads: 0,
    maxThreads: THREAD_COUNT,
    idleTimeout,
    // Waiting on atomics would freeze an idle thread's connection to Redis.
    atomics: 'disabled',
  });
  // The task that was running is rejected with the same error.
  pool.on('error', () => undefined);
  return pool;
}
