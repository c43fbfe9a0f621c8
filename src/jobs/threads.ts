import { availableParallelism } from 'node:os';
import { Piscina } from 'piscina';
import { GatewayError } from '../core/errors.js';
import { movable, type HeavyReply, type HeavyTasks, type Input, type Output } from './heavy-work.js';
import { isLight } from './work-estimate.js';

/** Past this, the garbage that a step leaves is worth more than the time it takes to start a thread. */
const MAX_SHARED_THREAD_WORK = 16 * 1024 * 1024;
/** An idle thread collects no garbage, so it holds all that its last step used. */
const IDLE_MS = 10_000;
export const THREAD_COUNT = Math.min(8, Math.max(2, availableParallelism()));

/** A step needed more heap than a thread has. Only that thread has ended. */
export class OutOfMemory extends GatewayError {
  constructor() {
    super(
      'document_too_complex',
      "The text needs more memory than the gateway has. Send it as several smaller jobs, or raise Node's --max-old-space-size.",
    );
  }
}

/** Keeps large documents off the thread that answers HTTP and renews queue locks. */
export class Threads {
  private readonly lasting: Pool;
  /** These end with their step, which returns its memory at once. They also keep huge jobs from holding up large ones. */
  private readonly passing: Pool;

  /** `entry` is a module that builds its own `HeavyTasks` from `workerData` and exports `answerCall` over them. */
  constructor(entry: URL, workerData: unknown) {
    this.lasting = openPool(entry, workerData, IDLE_MS);
    this.passing = openPool(entry, workerData, 0);
  }

  /** `work` is in characters, as `estimateWork` gives it. `bytes` move to the thread instead of being copied, and are empty afterwards. */
  run<Name extends keyof HeavyTasks>(
    name: Name,
    input: Input<Name>,
    work: number,
    bytes?: Uint8Array,
  ): Promise<Output<Name>> {
    return this.runIn(undefined, { name, input }, work, bytes);
  }

  /** As `run`, for the default export of another module than the entry, which answers with `replyOf`. */
  async runIn<Result>(module: URL | undefined, input: unknown, work: number, bytes?: Uint8Array): Promise<Result> {
    const pool = work > MAX_SHARED_THREAD_WORK ? this.passing : this.lasting;
    const reply = await pool
      .run(input, { filename: module?.href, transferList: movable(bytes) })
      .catch((error: unknown) => {
        throw (error as NodeJS.ErrnoException).code === 'ERR_WORKER_OUT_OF_MEMORY' ? new OutOfMemory() : error;
      });
    if ('refusal' in reply) throw new GatewayError(...reply.refusal);
    return reply.output as Result;
  }

  /** A thread takes most of a second to start, which is better spent while the provider is working. */
  expect(work: number): void {
    if (isLight(work) || work > MAX_SHARED_THREAD_WORK || this.lasting.threads.length > 0) return;
    this.lasting.run(undefined, { name: 'warmUp' }).catch(() => undefined);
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
