import { counted, tell } from '../terminal.js';
import { runBatch, tellWarnings, type Batch, type Outcome } from './batch.js';
import type { Output } from './output.js';

/** Translates each document as a job of its own. With `out`, ends by saying what was done. */
export async function translateDocuments(batch: Batch, output: Output, out: string | undefined): Promise<Outcome> {
  const { jobs } = batch.client;
  const totals = { files: 0, sent: 0, remembered: 0 };
  const outcome = await runBatch(batch, async ({ document, submission, signal, onProgress }) => {
    const job = await jobs.run(submission, { signal, onProgress, translations: false });
    tellWarnings(document, job.warnings);
    for (const to of job.to) await output(document, to, jobs.streamResult(job.id, { to, signal }));
    totals.files++;
    totals.sent += job.usage.sentCharacters;
    totals.remembered += job.usage.memoryCharacters;
  });
  if (out !== undefined && totals.files > 0) {
    tell(
      `Translated ${totals.files.toLocaleString('en')} of ${counted(batch.documents.length, 'file')} into ${out}: ` +
        `${counted(totals.sent, 'character')} sent, ${totals.remembered.toLocaleString('en')} from memory.`,
    );
  }
  return outcome;
}
