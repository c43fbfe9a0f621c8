import { availableParallelism } from 'node:os';
import { getHeapStatistics } from 'node:v8';
import { GatewayError, StorageError } from '../../core/errors.js';
import { FairSlots } from './fair-slots.js';
import { limitHeapGrowth, withTightHeap } from './heap-growth.js';
import { StepProcesses } from './step-processes.js';
import type { ThreadReply, ThreadTask } from './thread-calls.js';
import { isOutOfMemory, OutOfMemory } from './thread-pool.js';
import { ThreadSet } from './thread-set.js';

/** Past this, the garbage that a step leaves is worth more than the time it takes to start a thread. */
const MAX_SHARED_THREAD_WORK = 16 * 1024 * 1024;
/** An idle thread collects no garbage, so it holds all that its last step used. */
const IDLE_MS = 10_000;
/** A provider that takes longer than this makes the time of reading a huge document again a trifle. */
const HOLDING_MS = 30_000;
/** Text full of escapes can take some tens of times its size in a single allocation. */
const MAX_THREAD_WORK = getHeapStatistics().heap_size_limit / 32;
export const THREAD_COUNT = Math.min(8, Math.max(2, availableParallelism()));

/** Keeps large documents off the thread that answers HTTP and renews queue locks. */
export class Threads {
  private readonly lasting: ThreadSet;
  /** For huge jobs, which then do not hold up large ones. */
  private readonly passing: ThreadSet;
  private readonly processes: StepProcesses;
  private readonly processSlots = new FairSlots(1);

  /** `entry` is a module that builds what it needs from `workerData`, and exports a task and `warmUp`. */
  constructor(entry: URL, workerData: unknown) {
    this.lasting = new ThreadSet(entry, workerData, { count: THREAD_COUNT, idleMs: IDLE_MS, endsEarly: false });
    this.passing = new ThreadSet(entry, workerData, { count: THREAD_COUNT, idleMs: HOLDING_MS, endsEarly: true });
    this.processes = new StepProcesses(entry, workerData);
  }

  async run<Result>(task: ThreadTask): Promise<Result> {
    const reply = await this.start(task).catch((error: unknown) => {
      throw isOutOfMemory(error) ? new OutOfMemory() : error;
    });
    if ('refusal' in reply) throw new GatewayError(...reply.refusal);
    if ('storageFailure' in reply) throw new StorageError(...reply.storageFailure);
    return reply.output as Result;
  }

  /** Starts a thread for a task that will come. */
  warmUp(work: number): void {
    limitHeapGrowth();
    if (work <= MAX_SHARED_THREAD_WORK) this.lasting.warmUp();
  }

  async close(): Promise<void> {
    this.processes.close();
    await Promise.all([this.lasting.close(), this.passing.close()]);
  }

  private start(task: ThreadTask): Promise<ThreadReply> {
    const { tenant, module, input, work } = task;
    limitHeapGrowth();
    if (work > MAX_THREAD_WORK) return this.processSlots.run(tenant, () => this.processes.run(input, module?.href));
    return work > MAX_SHARED_THREAD_WORK ? withTightHeap(() => this.passing.run(task)) : this.lasting.run(task);
  }
}
