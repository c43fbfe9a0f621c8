import { ApiError, type DocumentRequest, type Job, type TranspliceClient } from '../../client/index.js';
import { Pool } from './pool.js';

/** A job may have to send text again, so it gets this many times its plan while the budget allows. */
const HEADROOM = 3;

type WaitOptions = NonNullable<Parameters<TranspliceClient['jobs']['run']>[1]>;

/**
 * Makes `maxCharacters` bound a whole run. Each job gets a share as its own `maxCharacters`, which the gateway enforces,
 * and what it does not use goes to the next.
 */
export class RunBudget {
  private readonly pool: Pool;

  constructor(
    private readonly jobs: Pick<TranspliceClient['jobs'], 'plan' | 'run'>,
    maxCharacters: number,
  ) {
    this.pool = new Pool(maxCharacters);
  }

  /** Gives undefined, with nothing sent, if the job does not fit what is left. */
  async run(submission: DocumentRequest, options: WaitOptions): Promise<Job | undefined> {
    const { usage } = await this.jobs.plan(submission, { signal: options.signal });
    const share = await this.pool.take(usage.sentCharacters * HEADROOM);
    // A job that fails may still have requests under way, so all of its share counts as spent.
    let spent = share;
    try {
      const job = await this.jobs.run({ ...submission, maxCharacters: share }, options);
      spent = job.usage.sentCharacters;
      return job;
    } catch (error) {
      if (!(error instanceof ApiError && error.code === 'max_characters_exceeded')) throw error;
      spent = 0;
      return undefined;
    } finally {
      this.pool.giveBack(share - spent);
    }
  }
}
