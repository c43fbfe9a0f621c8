import { FairSlots } from './fair-slots.js';
import { movable, type ThreadReply, type ThreadTask } from './thread-calls.js';
import { openPool, type Pool } from './thread-pool.js';

interface Thread {
  /** A pool of one, which starts its thread on demand and ends it when it has been idle. */
  pool: Pool;
  isBusy: boolean;
  /** The job whose document it still has in memory. */
  holds?: string;
}

export interface ThreadSetOptions {
  count: number;
  idleMs: number;
  /** A thread ends as soon as it holds no job's document, which returns its memory at once. */
  endsEarly: boolean;
}

/** Some threads. Tasks wait here, where tenants take turns, and each goes to the thread that has its job if it can. */
export class ThreadSet {
  private readonly threads: Thread[];
  private readonly slots: FairSlots;
  private isClosed = false;

  constructor(
    private readonly entry: URL,
    private readonly workerData: unknown,
    private readonly options: ThreadSetOptions,
  ) {
    this.threads = Array.from({ length: options.count }, () => ({ pool: this.open(), isBusy: false }));
    this.slots = new FairSlots(options.count);
  }

  run({ tenant, jobId, module, input, bytes }: ThreadTask): Promise<ThreadReply> {
    return this.slots.run(tenant, async () => {
      // A destroyed pool would start a new thread.
      if (this.isClosed) throw new Error('The gateway is shutting down.');
      const thread = this.choose(jobId);
      thread.isBusy = true;
      // Only the entry keeps and drops documents, so one outlasts the task of another module.
      const kept = module && isRunning(thread) ? thread.holds : undefined;
      thread.holds = undefined;
      try {
        const reply = await thread.pool.run(input, { filename: module?.href, transferList: movable(bytes) });
        thread.holds = reply.holds ?? kept;
        return reply;
      } finally {
        if (this.options.endsEarly && !thread.holds && !this.isClosed) {
          void thread.pool.destroy();
          thread.pool = this.open();
        }
        thread.isBusy = false;
      }
    });
  }

  /** Starts a thread for a task that will come. */
  warmUp(): void {
    if (this.isClosed || this.threads.some(isRunning)) return;
    this.threads[0]!.pool.run(undefined, { name: 'warmUp' }).catch(() => undefined);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all(this.threads.map(({ pool }) => pool.destroy()));
  }

  private choose(jobId: string | undefined): Thread {
    const free = this.threads.filter(({ isBusy }) => !isBusy);
    const running = free.filter(isRunning);
    // Starting a thread takes longer than reading most documents again.
    return (
      running.find(({ holds }) => holds === jobId) ?? running.find(({ holds }) => !holds) ?? running[0] ?? free[0]!
    );
  }

  private open(): Pool {
    return openPool(this.entry, this.workerData, this.options.idleMs);
  }
}

function isRunning({ pool }: Thread): boolean {
  return pool.threads.length > 0;
}
