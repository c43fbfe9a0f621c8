import type { Redis } from 'ioredis';
import type { Blobs } from '../../blobs/blobs.js';
import { FILES_KEY, isMarker } from '../../blobs/agree-on-storage.js';
import type { Bytes } from '../../core/byte-source.js';
import { timings } from '../../core/timings.js';
import type { JobRef } from '../model/spec.js';
import type { FileBudget } from './file-budget.js';
import { jobOfName, scriptArguments } from './keys.js';
import { DUE_FILES, GIVE_UP_FILES, NOTE_FILES } from './scripts.js';

const JOBS_PER_SWEEP = 100;

/**
 * The blobs that jobs keep outside Redis. A job is noted in a due-set before its first byte is written, and stays there
 * until its files are gone, so whatever a crash leaves is found. It is never due while the job exists.
 */
export class JobFiles {
  constructor(
    private readonly redis: Redis,
    readonly blobs: Blobs,
    /** Absent where there is only one tenant. */
    readonly budget?: FileBudget,
  ) {}

  async put(job: JobRef, name: string, bytes: Bytes): Promise<{ size: number }> {
    await this.note(job);
    try {
      return await this.blobs.put({ ...job, name }, bytes);
    } finally {
      // The job may have been erased meanwhile, and its note with it.
      await this.note(job);
    }
  }

  /** Erases a job's files unless the job exists. After this it can no longer be created. */
  async discard(job: JobRef): Promise<void> {
    if (!(await GIVE_UP_FILES.run(this.redis, scriptArguments(job)))) return;
    await this.blobs.deleteAll(job);
    await this.redis.zrem(FILES_KEY, `${job.tenant}:${job.id}`);
  }

  /** Takes up what a dead process left. */
  async sweep(): Promise<void> {
    const due = await DUE_FILES.run(this.redis, JOBS_PER_SWEEP);
    await Promise.all(due.map((name) => this.discard(jobOfName(name))));
  }

  /** Finds files that Redis does not know of, as after it was restored from an earlier copy, and leaves them to `sweep`. */
  async findOrphans(signal: AbortSignal): Promise<void> {
    for await (const owner of this.blobs.list()) {
      if (signal.aborted) return;
      if (!isMarker(owner)) await this.note(owner);
    }
  }

  private note(job: JobRef): Promise<void> {
    return NOTE_FILES.run(this.redis, scriptArguments(job), timings.orphanMs);
  }
}
