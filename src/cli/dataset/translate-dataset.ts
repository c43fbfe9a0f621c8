import type { DatasetProgress, DatasetTranslateAnswer, TranspliceClient } from '../../client/index.js';
import { writePrice } from '../../core/prices.js';
import { withGateway, type GatewayFlags } from '../connect.js';
import { ProgressBar } from '../progress-bar.js';
import { counted, print, tell } from '../terminal.js';
import { writeKey } from './report.js';

const STOP_GRACE_MS = 5000;
const FAILURES_SHOWN = 10;

interface TranslateFlags extends GatewayFlags {
  to: string[];
  provider?: string;
  glossaries?: string[];
  columns?: string[];
  dryRun?: boolean;
}

export function translateDataset(name: string, flags: TranslateFlags): Promise<void> {
  const { provider, glossaries, columns, dryRun } = flags;
  return withGateway(flags, async (client, signal) => {
    for (const to of flags.to) {
      // Once sent, the request stands even if its answer is not awaited, so it is not cut short.
      const answer = await client.datasets.translate(
        name,
        { to, provider, glossaries, columns, dryRun },
        dryRun ? { signal } : {},
      );
      if (dryRun) printEstimate(answer);
      else await follow(client, name, answer, signal);
    }
  });
}

async function follow(
  { datasets }: TranspliceClient,
  name: string,
  { language, cells }: DatasetTranslateAnswer,
  signal: AbortSignal,
): Promise<void> {
  const bar = new ProgressBar();
  const onProgress = ({ pending }: DatasetProgress): void =>
    bar.update(Math.max(0, 1 - pending / (cells || 1)), `${counted(pending, 'cell')} to go in ${language}`);
  // Nothing is paid for after the command has said that it ended.
  const stop = (): Promise<void> =>
    datasets.stop(name, language, { signal: AbortSignal.timeout(STOP_GRACE_MS) }).catch(() => undefined);
  const { failed, failures } = await datasets.wait(name, language, { onProgress, signal }).finally(async () => {
    bar.close();
    if (signal.aborted) await stop();
  });
  print(`Translated ${counted(Math.max(0, cells - failed), 'cell')} of ${name} into ${language}.`);
  const doubtful = await datasets.cells(name, language, { doubtful: true, limit: FAILURES_SHOWN, signal });
  for (const { resource, key, column, doubts } of doubtful.cells) {
    tell(`${resource}: ${column} of ${writeKey(key)}: warning: the translation is doubtful (${doubts!.join(', ')}).`);
  }
  if (doubtful.nextCursor)
    tell(`More are doubtful: see /v1/datasets/${name}/cells?language=${language}&doubtful=true.`);
  if (failed === 0) return;
  await stop();
  process.exitCode = 1;
  tell(`${counted(failed, 'cell')} failed. Run the command again to try ${failed === 1 ? 'it' : 'them'} again.`);
  for (const { resource, key, column, message } of failures.slice(0, FAILURES_SHOWN)) {
    tell(`${resource}: ${column} of ${writeKey(key)}: ${message}`);
  }
}

function printEstimate({ language, cells, provider, usage, price, currency }: DatasetTranslateAnswer): void {
  const cost = typeof price === 'number' ? writePrice(price, currency) : undefined;
  print(`Nothing was sent. ${counted(cells, 'cell')} into ${language} with ${provider} would take:`);
  print(`  Requests                ${usage!.requests.toLocaleString('en')}`);
  print(`  Characters to send      ${usage!.sentCharacters.toLocaleString('en')}`);
  print(`  Characters from memory  ${usage!.memoryCharacters.toLocaleString('en')}`);
  print(`  Price                   ${cost ?? 'unknown: set pricePerMillionCharacters for the provider'}`);
}
