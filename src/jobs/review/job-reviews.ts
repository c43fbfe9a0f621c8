import type { Corrections } from '../../corrections/corrections.js';
import { paced } from '../../core/paced.js';
import { searchFor } from '../../core/text-search.js';
import type { JobRecord } from '../model/record.js';
import type { JobSegment, SegmentList } from '../model/segment.js';
import type { TaskRunner } from '../run/heavy-tasks.js';
import type { JobResult, JobResults } from '../state/job-results.js';
import { applyLaterCorrections } from './later-corrections.js';
import { readTable, type SegmentOrder, type SegmentTable } from './segment-table.js';
import { TableCache } from './table-cache.js';

export interface SegmentQuery {
  q?: string;
  order: SegmentOrder;
  limit: number;
  cursor?: number;
}

/** What a reviewer can do with a job. Each shows the corrections of this moment, and none calls a provider. */
export class JobReviews {
  private readonly tables = new TableCache();

  constructor(
    private readonly runner: TaskRunner,
    private readonly results: JobResults,
    private readonly corrections: Corrections,
  ) {}

  async list(tenant: string, record: JobRecord, to: string, query: SegmentQuery): Promise<SegmentList> {
    const { q, order, limit, cursor = 0 } = query;
    const table = await this.tableOf(tenant, record, to);
    const matches = searchFor(q);
    const list: SegmentList = {
      segments: [],
      cursor: null,
      total: q ? 0 : table.all.count,
      doubtful: table.doubtful.count,
    };
    // A search goes through them all, for its total.
    for await (const page of this.read(tenant, record, to, readTable(table, order, q ? 0 : cursor))) {
      for (const { position, segment } of page) {
        if (q && ![segment.source, segment.target ?? '', segment.key ?? ''].some(matches)) continue;
        if (q) list.total++;
        if (position < cursor) continue;
        if (list.segments.length < limit) list.segments.push(segment);
        else list.cursor ??= String(position);
      }
      if (!q && list.cursor !== null) break;
    }
    return list;
  }

  /** All of them in reading order, some at a time. Whatever is refused is refused before the first. */
  async segments(tenant: string, record: JobRecord, to: string): Promise<AsyncIterable<{ segment: JobSegment }[]>> {
    return this.read(tenant, record, to, readTable(await this.tableOf(tenant, record, to), 'document'));
  }

  /** Undefined if the job has no result, or no correction changes it. */
  async correctedResult(tenant: string, record: JobRecord, to: string): Promise<JobResult | undefined> {
    if (record.status !== 'completed') return undefined;
    const job = { tenant, id: record.id };
    const output = await this.runner.run('correct', { ...job, to }, record.spec);
    return output && this.results.openHeld(job, record, output);
  }

  /** For a job that is about to be retried. Its source is read only if the tenant has corrections for its languages. */
  async takeCorrections(tenant: string, { id, spec }: JobRecord): Promise<void> {
    if (await this.corrections.forJob(tenant).existFor(spec.from, spec.to))
      await this.runner.run('replan', { tenant, id }, spec);
  }

  private tableOf(tenant: string, record: JobRecord, to: string): Promise<SegmentTable> {
    const { id, spec, status } = record;
    const state = `${status === 'completed'} ${record.outcomeChunks(to)}`;
    return this.tables.get(`${id} ${to}`, state, () => this.runner.run('tabulate', { tenant, id, to }, spec));
  }

  private async *read<Row extends { segment: JobSegment }>(
    tenant: string,
    { spec }: JobRecord,
    to: string,
    pages: Iterable<Row[]>,
  ): AsyncGenerator<Row[]> {
    const corrections = this.corrections.forJob(tenant);
    for await (const page of paced(pages)) {
      await applyLaterCorrections(
        page.map(({ segment }) => segment),
        corrections,
        spec,
        to,
      );
      yield page;
    }
  }
}
