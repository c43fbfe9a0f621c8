import { setMaxListeners } from 'node:events';
import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { addAbortSignal } from 'node:stream';
import pMap from 'p-map';
import {
  ApiError,
  ConnectionError,
  JobFailedError,
  type DocumentRequest,
  type Job,
  type JobWarning,
  type TranspliceClient,
} from '../../client/index.js';
import { describeWait } from '../../core/job-wording.js';
import { reasonOf } from '../errors.js';
import { openFile } from '../files.js';
import { ProgressBar } from '../progress-bar.js';
import { counted, tell } from '../terminal.js';
import { STANDARD_INPUT, type Document, type Failure, type Order } from './find-documents.js';
import type { RunOptions } from './job-options.js';
import { Sites } from './sites.js';
import type { Output } from './output.js';
import { Pool } from './pool.js';

/** Refusals that are about one document. Any other is about the key or the options, and would meet every file. */
const DOCUMENT_FAULTS: ApiError['code'][] = [
  'invalid_encoding',
  'format_required',
  'unsupported_format',
  'malformed_document',
  'wrong_target_language',
  'document_too_complex',
  'limits_too_small',
  'max_characters_exceeded',
  'body_too_large',
  'not_found',
  'file_missing',
  'wrong_job_status',
  'internal_error',
];
/** Refusals of a sound file that is not for this run. A damaged file is a failure, since someone must mend it. */
const NOT_FOR_THIS_RUN: ApiError['code'][] = ['unsupported_format', 'format_required', 'wrong_target_language'];
const RUN_FAULTS_OF_A_JOB = ['provider_unauthorized', 'provider_quota_exceeded'];
const PROBE_MS = 3000;
/** Small files share a provider's requests when many wait. Large ones fill their own, and take room at the gateway. */
export const AT_ONCE = { files: 64, largeFiles: 16 };
const LARGE_BYTES = 64 * 1024;

export interface Batch {
  client: TranspliceClient;
  orders: Order[];
  options: RunOptions;
  output: Output;
  concurrency?: number;
  signal: AbortSignal;
}

export interface Task {
  document: Document;
  submission: DocumentRequest;
  signal: AbortSignal;
  onProgress?: (job: Job) => void;
}

export interface Outcome {
  failures: Failure[];
  /** What ended the run early: Ctrl-C, or a fault that every file would meet. */
  stoppedBy?: Error;
  /** Whether `--check` found something. */
  isOutOfDate?: boolean;
}

/** Does the work for each document, a few at a time, and goes on past one that fails. */
export async function runBatch(batch: Batch, work: (task: Task) => Promise<void>): Promise<Outcome> {
  const { orders, options, output, concurrency } = batch;
  const sites = new Sites();
  const fault = new AbortController();
  const signal = AbortSignal.any([batch.signal, fault.signal]);
  setMaxListeners(0, signal);
  const progress = new BatchProgress(orders.length);
  const largeFiles = new Pool(concurrency ?? AT_ONCE.largeFiles);

  async function attempt(order: Order): Promise<Failure[]> {
    if (signal.aborted) return [];
    const { document, to } = order;
    const { path } = document;
    try {
      const bytes = await (path === STANDARD_INPUT ? buffer(addAbortSignal(signal, process.stdin)) : openFile(path));
      const filename = path === STANDARD_INPUT ? options.filename : basename(path);
      const headingAnchors = await sites.anchorsFor(document, options);
      const submission = { ...options, to, filename, headingAnchors, document: bytes };
      // Progress costs a call a second for each job, so it is asked for only where it is seen.
      const onProgress = progress.isDrawn ? (job: Job) => progress.advance(document, job) : undefined;
      await work({ document, submission, signal, onProgress });
    } catch (error) {
      if (!document.isNamed && error instanceof ApiError && NOT_FOR_THIS_RUN.includes(error.code)) {
        // A bilingual file is for one language, which may be among these.
        if (to.length > 1 && error.code === 'wrong_target_language') {
          return (await pMap(to, (language) => attempt({ document, to: [language] }), { concurrency: 1 })).flat();
        }
        if ((await output.passOver?.(order)) ?? true) {
          tell(`${path}: skipped: ${error.message}`);
          return [];
        }
      }
      if (!signal.aborted && (await wouldMeetEveryFile(error, batch.client))) fault.abort(error);
      if (!signal.aborted) return [{ path, reason: describe(error) }];
    }
    return [];
  }

  async function attemptInTurn(order: Order): Promise<Failure[]> {
    const { document } = order;
    const stats = await stat(document.path).catch(() => undefined);
    const isLarge = (stats?.size ?? 0) > LARGE_BYTES;
    if (isLarge) await largeFiles.take(1);
    const failures = await attempt(order).catch((error) => [{ path: document.path, reason: reasonOf(error) }]);
    if (isLarge) largeFiles.giveBack(1);
    progress.finish(document);
    return failures;
  }

  const failures = (await pMap(orders, attemptInTurn, { concurrency: concurrency ?? AT_ONCE.files })).flat();
  progress.close();
  return { failures, stoppedBy: signal.reason as Error | undefined };
}

export function tellWarnings({ path }: Document, warnings: JobWarning[]): void {
  for (const { section, line, column, to, message } of warnings) {
    const place = [path, section, line, column].filter((step) => step !== undefined).join(':');
    tell(`${place}: warning${to ? ` (${to})` : ''}: ${message}`);
  }
}

async function wouldMeetEveryFile(error: unknown, client: TranspliceClient): Promise<boolean> {
  if (error instanceof JobFailedError) return RUN_FAULTS_OF_A_JOB.includes(error.code);
  if (error instanceof ApiError && error.code !== 'unexpected_response') return !DOCUMENT_FAULTS.includes(error.code);
  if (!(error instanceof ApiError || error instanceof ConnectionError)) {
    return ['ENOSPC', 'EDQUOT', 'EROFS'].includes((error as NodeJS.ErrnoException).code ?? '');
  }
  // A gateway or a proxy may hang up on one file that is too large, and still be there for the rest.
  const probe = client.jobs.list({ limit: 1 }, { signal: AbortSignal.timeout(PROBE_MS) });
  return probe.then(
    () => false,
    () => true,
  );
}

function describe(error: unknown): string {
  if (error instanceof ApiError && error.code === 'invalid_encoding') {
    return `${error.message} With this command, name the encoding with --charset.`;
  }
  return error instanceof JobFailedError ? `${error.message} (job ${error.job.id})` : reasonOf(error);
}

/** Counts the parts of one file, or the files of many. */
class BatchProgress extends ProgressBar {
  private finished = 0;
  private readonly jobs = new Map<Document, Pick<Job, 'progress' | 'waitingFor'>>();

  constructor(private readonly total: number) {
    super();
  }

  advance(document: Document, { progress, waitingFor }: Job): void {
    this.jobs.set(document, { progress, waitingFor });
    this.show(this.total === 1 ? `${progress.done} of ${counted(progress.total, 'part')}` : undefined);
  }

  finish(document: Document): void {
    this.jobs.delete(document);
    this.finished++;
    this.show();
  }

  private show(caption = `${this.finished.toLocaleString('en')} of ${counted(this.total, 'file')}`): void {
    const jobs = [...this.jobs.values()];
    const done = jobs.reduce((sum, { progress }) => sum + progress.done / (progress.total || 1), this.finished);
    // Files of one run wait for each other all the time, which is no news.
    const reasons = ['provider_down', 'provider_throttled', 'rate_limit'];
    const stalled =
      this.total === 1 ? jobs[0] : jobs.find(({ waitingFor }) => reasons.includes(waitingFor?.reason ?? ''));
    const wait = stalled && describeWait(stalled);
    this.update(done / this.total, wait ? `${caption}; ${wait}` : caption);
  }
}
