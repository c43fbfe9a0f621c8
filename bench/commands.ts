import { execFile } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { DEFAULT_TIMINGS } from '../src/core/timings.js';
import { temporaryFolder } from '../test/support/folders.js';
import { cleanEnvironment, CLI, startGateway } from '../test/support/gateway.js';
import { sentencesOf, type Page } from './documents.js';
import { median, row, timeOf, type Row } from './figures.js';
import { releaseProgram } from './rig.js';

const ROUNDS = 7;

function writePages(folder: string, count: number, sentences: string[]): void {
  mkdirSync(folder);
  for (let page = 0; page < count; page++) {
    const own = sentences.slice((3 * page) % (sentences.length - 3)).slice(0, 3);
    const body = `<nav><a href="/">Home</a></nav><h1>Page ${page}</h1>${own.map((text) => `<p>${text}</p>`).join('')}`;
    writeFileSync(
      join(folder, `${page}.html`),
      `<!doctype html><html lang="en"><title>A small site</title>${body}</html>`,
    );
  }
}

/** The times of one release's command, with Apertium and the private Redis, as a newcomer runs it. */
async function timesOf(release: string | undefined, sentences: string[]): Promise<number[]> {
  const { path, close } = await temporaryFolder();
  const translate = (dataDir: string, ...args: string[]) =>
    timeOf(() =>
      promisify(execFile)(process.execPath, [release ?? CLI, 'translate', '--from', 'en', '--to', 'es', ...args], {
        cwd: path,
        env: cleanEnvironment({ TRANSPLICE_DATA_DIR: join(path, dataDir) }),
      }),
    );
  const oneSentence = async (dataDir: string) => {
    const times = [];
    for (const sentence of sentences.slice(-ROUNDS)) {
      writeFileSync(join(path, 'sentence.txt'), sentence);
      times.push(await translate(dataDir, 'sentence.txt'));
    }
    return median(times);
  };
  const config = release ? {} : { timings: DEFAULT_TIMINGS };
  const gateway = await startGateway({ program: release, dataDir: join(path, 'standing'), config });
  try {
    writePages(join(path, 'small'), 200, sentences);
    writePages(join(path, 'large'), 2000, sentences);
    const unchanged = ['large', '--out', 'large-out', '--provider', 'pseudo'];
    const times = [await oneSentence('standing'), await oneSentence('on-demand')];
    times.push(await translate('standing', 'small', '--out', 'small-out'));
    await translate('standing', ...unchanged);
    return [...times, await translate('standing', ...unchanged)];
  } finally {
    await gateway.stop();
    await close();
  }
}

export async function commands(pages: Page[]): Promise<Row[]> {
  const sentences = sentencesOf(pages);
  const [now, before] = [await timesOf(undefined, sentences), await timesOf(await releaseProgram(), sentences)];
  return [
    'One sentence with a gateway running',
    'One sentence with no gateway running',
    '200 small pages',
    'An unchanged folder of 2,000 pages, run again',
  ].map((figure, index) =>
    row(`${figure}, against 0.1.0`, 'ms', now[index], before[index], { atMost: index < 2 ? 0.5 : 0.2 }),
  );
}
