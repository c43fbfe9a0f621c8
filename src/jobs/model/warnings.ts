import type { JobWarning } from './job.js';

const MAX_WARNINGS_PER_CODE = 50;

/** Collects a job's warnings. A document with a million faults of one kind lists the first and counts the rest. */
export class Warnings {
  private readonly listed: JobWarning[] = [];
  private readonly counts = new Map<string, number>();

  /** `describe` is only called for a warning that is listed. */
  add(code: string, describe: () => Omit<JobWarning, 'code'>): void {
    const count = (this.counts.get(code) ?? 0) + 1;
    this.counts.set(code, count);
    if (count <= MAX_WARNINGS_PER_CODE) this.listed.push({ code, ...describe() });
  }

  list(): JobWarning[] {
    const unlisted = [...this.counts].filter(([, count]) => count > MAX_WARNINGS_PER_CODE);
    return [
      ...this.listed,
      ...unlisted.map(([code, count]) => ({
        code,
        message: `${count - MAX_WARNINGS_PER_CODE} more like these are not listed.`,
      })),
    ];
  }
}
