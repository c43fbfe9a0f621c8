import type { ReadItems } from './read-items.js';
import type { JobSource } from './spec.js';

export interface ReadJob {
  source: JobSource;
  items: ReadItems;
}

/** The job that this thread accepted last, as it was read. If its assembly comes here next, it need not be read again. */
export class LastRead {
  private kept: (ReadJob & { jobId: string }) | undefined;

  get jobId(): string | undefined {
    return this.kept?.jobId;
  }

  keep(jobId: string, { source, items }: ReadJob): void {
    this.kept = { jobId, source, items };
  }

  take(jobId: string): ReadJob | undefined {
    const { kept } = this;
    if (kept?.jobId !== jobId) return undefined;
    this.drop();
    return kept;
  }

  drop(): void {
    this.kept = undefined;
  }
}
