import type { JobSegment } from '../model/segment.js';
import { compressJson, expandJson } from '../state/compression.js';

const SEGMENTS_PER_PAGE = 250;

/** Segments in compressed pages, so that a few are read without the rest. It crosses from a thread as it is. */
export interface SegmentPages {
  pages: Uint8Array[];
  count: number;
}

/** A job's segments for one target, as the job left them. */
export interface SegmentTable {
  all: SegmentPages;
  /** Those of them that have a warning. */
  doubtful: SegmentPages;
}

export type SegmentOrder = 'document' | 'doubtful';

export function tableOf(segments: Iterable<JobSegment>): SegmentTable {
  const [all, doubtful] = [new PageWriter(), new PageWriter()];
  for (const segment of segments) {
    all.add(segment);
    if (segment.warnings.length > 0) doubtful.add(segment);
  }
  return { all: all.end(), doubtful: doubtful.end() };
}

export function sizeOfTable({ all, doubtful }: SegmentTable): number {
  return [...all.pages, ...doubtful.pages].reduce((sum, page) => sum + page.length, 0);
}

/** The segments from position `start` on, a page at a time. Positions rise, but may leave gaps. */
export function* readTable(
  { all, doubtful }: SegmentTable,
  order: SegmentOrder,
  start = 0,
): Generator<{ position: number; segment: JobSegment }[]> {
  let first = 0;
  for (const section of order === 'doubtful' ? [doubtful, all] : [all]) {
    const isGiven = ({ warnings }: JobSegment): boolean =>
      order === 'doubtful' && section === all && warnings.length > 0;
    for (const [index, page] of section.pages.entries()) {
      const pageStart = first + index * SEGMENTS_PER_PAGE;
      if (pageStart + SEGMENTS_PER_PAGE <= start) continue;
      yield expandJson<JobSegment[]>(Buffer.from(page.buffer, page.byteOffset, page.length))
        .map((segment, offset) => ({ position: pageStart + offset, segment }))
        .filter(({ position, segment }) => position >= start && !isGiven(segment));
    }
    first += section.count;
  }
}

class PageWriter {
  private readonly written: SegmentPages = { pages: [], count: 0 };
  private readonly pending: JobSegment[] = [];

  add(segment: JobSegment): void {
    this.written.count++;
    if (this.pending.push(segment) === SEGMENTS_PER_PAGE) this.flush();
  }

  end(): SegmentPages {
    if (this.pending.length > 0) this.flush();
    return this.written;
  }

  private flush(): void {
    // A copy, or each page would hold on to the larger buffer that it was compressed into.
    this.written.pages.push(new Uint8Array(compressJson(this.pending.splice(0))));
  }
}
