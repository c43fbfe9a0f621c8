import { UsageError } from '../errors.js';
import { counted, listed, tell } from '../terminal.js';
import { runBatch, tellWarnings, type Batch, type Outcome } from './batch.js';
import { RunBudget } from './budget.js';

/** Translates each document as a job of its own. With `out`, ends by saying what was done. */
export async function translateDocuments(batch: Batch, out: string | undefined): Promise<Outcome> {
  const { client, orders, output, options } = batch;
  const { jobs } = client;
  const { maxCharacters } = options;
  const runner = maxCharacters !== undefined && orders.length > 1 ? new RunBudget(jobs, maxCharacters) : jobs;
  const totals = { sent: 0, remembered: 0 };
  const translated = new Set<string>();
  const overBudget: string[] = [];
  const outcome = await runBatch(batch, async ({ document, submission, signal, onProgress }) => {
    const job = await runner.run(submission, { signal, onProgress, translations: false });
    if (!job) return void overBudget.push(document.path);
    totals.sent += job.usage.sentCharacters;
    totals.remembered += job.usage.memoryCharacters;
    tellWarnings(document, job.warnings);
    for (const to of job.to) {
      if (await output.write(document, to, jobs.streamResult(job.id, { to, signal }))) translated.add(document.path);
    }
  });
  if (out !== undefined && translated.size + totals.sent > 0) {
    tell(
      `Translated ${translated.size.toLocaleString('en')} of ${counted(orders.length, 'file')} into ${out}: ` +
        `${counted(totals.sent, 'character')} sent, ${totals.remembered.toLocaleString('en')} from memory.`,
    );
  }
  if (overBudget.length > 0) {
    outcome.stoppedBy ??= new UsageError(
      `"maxCharacters" allows the run ${counted(maxCharacters!, 'character')}, which left out ${counted(overBudget.length, 'file')}: ${listed(overBudget.sort())}. Raise it, or run again to go on.`,
    );
  }
  return outcome;
}
