import { closeSync, fdatasyncSync, mkdtempSync, openSync, rmSync, writeSync } from 'node:fs';
import { cpus, tmpdir, totalmem } from 'node:os';
import { join } from 'node:path';
import { capacity } from './capacity.js';
import { catalogs } from './catalogs.js';
import { commands } from './commands.js';
import { checks } from './checks/cost.js';
import { corrections } from './corrections.js';
import { cost } from './cost.js';
import { documentWriter, readPages } from './documents.js';
import { median, timeOf, type Row } from './figures.js';
import { formats } from './formats/harness.js';
import { interfaces } from './interfaces.js';
import { latency, providerBound, throughput } from './queueing.js';
import { review } from './review.js';
import { removeRelease } from './rig.js';
import { fairness, payOnce, sharing } from './scheduling.js';
import { growth, pauses, storage } from './size.js';
import { splitting } from './splitting.js';

const ON_PAGES = { cost, splitting, commands };
const ON_WRITTEN_DOCUMENTS = {
  payOnce,
  sharing,
  fairness,
  providerBound,
  throughput,
  latency,
  interfaces,
  capacity,
  checks,
  growth,
  pauses,
  storage,
  catalogs,
  corrections,
  review,
  formats,
};
const NAMES = Object.keys({ ...ON_PAGES, ...ON_WRITTEN_DOCUMENTS });

/** In the folder where the benchmarks' Redis keeps its log. */
async function fsyncMs(): Promise<number> {
  const folder = mkdtempSync(join(tmpdir(), 'fsync-'));
  const file = openSync(join(folder, 'log'), 'a');
  const times = [];
  for (let round = 0; round < 200; round++)
    times.push(await timeOf(() => (writeSync(file, Buffer.alloc(512)), fdatasyncSync(file))));
  closeSync(file);
  rmSync(folder, { recursive: true });
  return median(times);
}

function print({ figure, measured, baseline, ratio, target }: Row): void {
  const met = target && ('atMost' in target ? ratio <= target.atMost : ratio >= target.atLeast);
  const aim = !target
    ? ''
    : 'atMost' in target
      ? `at most ${Number(target.atMost.toPrecision(3))}`
      : `at least ${target.atLeast}`;
  console.log(
    `| ${figure} | ${measured} | ${baseline} | ${ratio.toPrecision(3)} | ${aim}${met === false ? ', **missed**' : ''} |`,
  );
}

const [folder, ...only] = process.argv.slice(2);
if (!folder || only.some((name) => !NAMES.includes(name))) {
  console.error(`Usage: npm run bench -- FOLDER [${NAMES.join('|')}]...\nFOLDER holds real .html pages, at any depth.`);
  process.exit(2);
}
const pages = readPages(folder);
const machine = `${cpus().length} cores (${cpus()[0].model}), ${Math.round(totalmem() / 2 ** 30)} GiB`;
console.log(`${machine}, Node ${process.versions.node}, fsync ${(await fsyncMs()).toFixed(2)} ms`);
for (const name of only.length > 0 ? only : NAMES) {
  const rows: Row[] = await (name in ON_PAGES
    ? ON_PAGES[name](pages)
    : ON_WRITTEN_DOCUMENTS[name](documentWriter(pages)));
  console.log(`\n## ${name}\n\n| Figure | Measured | Baseline | Ratio | Target |\n|---|--:|--:|--:|---|`);
  rows.forEach(print);
}
await removeRelease();
