import { availableParallelism } from 'node:os';
import { getHeapStatistics } from 'node:v8';
import { GatewayError, StorageError } from '../../core/errors.js';
import { FairSlots } from './fair-slots.js';
import { StepProcesses } from './step-processes.js';
import { movable, type ThreadReply } from './thread-calls.js';
import { isOutOfMemory, openPool, OutOfMemory, type Pool } from './thread-pool.js';

/** Past this, the garbage that a step leaves is worth more than the time it takes to start a thread. */
const MAX_SHARED_THREAD_WORK = 16 * 1024 * 1024;
/** An idle thread collects no garbage, so it holds all that its last step used. */
const IDLE_MS = 10_000;
/** Text full of escapes can take some tens of times its size in a single allocation. */
const MAX_THREAD_WORK = getHeapStatistics().heap_size_limit / 32;
export const THREAD_COUNT = Math.min(8, Math.max(2, availableParallelism()));

export interface ThreadTask {
  tenant: string;
  /** Its default export takes `input`, and answers with `replyOf`. Default: the entry. */
  module?: URL;
  input: unknown;
  /** As many characters of plain prose as would take as long. */
  work: number;
  /** These move to the thread instead of being copied, and may be empty afterwards. */
  bytes?: Uint8Array;
}

/** Keeps large documents off the thread that answers HTTP and renews queue locks. */
export class Threads {
  private readonly closing = new AbortController();
  private readonly lasting: Pool;
  /** These end with their step, which returns its memory at once. They also keep huge jobs from holding up large ones. */
  private readonly passing: Pool;
  private readonly processes: StepProcesses;
  /** Tasks wait here, where tenants take turns, and not in the pools' own queues. */
  private readonly slots = {
    lasting: new FairSlots(THREAD_COUNT),
    passing: new FairSlots(THREAD_COUNT),
    processes: new FairSlots(1),
  };

  /** `entry` is a module that builds what it needs from `workerData`, and exports a task and `warmUp`. */
  constructor(entry: URL, workerData: unknown) {
    this.lasting = openPool(entry, workerData, THREAD_COUNT, IDLE_MS);
    this.passing = openPool(entry, workerData, THREAD_COUNT, 0);
    this.processes = new StepProcesses(entry, workerData);
  }

  async run<Result>({ tenant, module, input, work, bytes }: ThreadTask): Promise<Result> {
    const pool = work > MAX_SHARED_THREAD_WORK ? 'passing' : 'lasting';
    const running =
      work > MAX_THREAD_WORK
        ? this.slots.processes.run(tenant, () => this.processes.run(input, module?.href))
        : this.slots[pool].run(tenant, () => this.runOn(this[pool], { module, input, bytes }));
    const reply = await running.catch((error: unknown) => {
      throw isOutOfMemory(error) ? new OutOfMemory() : error;
    });
    if ('refusal' in reply) throw new GatewayError(...reply.refusal);
    if ('storageFailure' in reply) throw new StorageError(...reply.storageFailure);
    return reply.output as Result;
  }

  /** Starts a thread for a task that will come. */
  warmUp(work: number): void {
    if (work > MAX_SHARED_THREAD_WORK || this.lasting.threads.length > 0) return;
    this.lasting.run(undefined, { name: 'warmUp' }).catch(() => undefined);
  }

  async close(): Promise<void> {
    this.closing.abort();
    this.processes.close();
    await Promise.all([this.lasting.destroy(), this.passing.destroy()]);
  }

  private runOn(pool: Pool, { module, input, bytes }: Omit<ThreadTask, 'tenant' | 'work'>): Promise<ThreadReply> {
    // A destroyed pool would start a new thread.
    this.closing.signal.throwIfAborted();
    return pool.run(input, { filename: module?.href, transferList: movable(bytes) });
  }
}
