// Translates real Office files and books with the built gateway, and has the programs that read them judge the results.
import { mkdir, mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { epubcheckFindsNothingNew } from './epubcheck.js';
import { drawPictures, opensInLibreOffice } from './libreoffice.js';
import { recalculatesToTheSameNumbers } from './recalculation.js';
import { findSamples, type Judge, translateSamples } from './samples.js';

const JUDGES: Judge[] = [opensInLibreOffice, recalculatesToTheSameNumbers, epubcheckFindsNothingNew];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    formats: { type: 'string', default: 'docx,pptx,xlsx,odt,epub' },
    out: { type: 'string', default: tmpdir() },
    pictures: { type: 'string', default: '0' },
  },
});
const paths = positionals.length === 1 ? await findSamples(positionals[0], values.formats.split(',')) : [];
if (paths.length === 0) {
  console.error('Usage: npm run judge-office -- FOLDER [--formats odt,epub] [--pictures PAGES] [--out FOLDER]');
  console.error('The folder must hold a file of one of the formats.');
  process.exit(2);
}

await mkdir(values.out, { recursive: true });
const folder = await mkdtemp(join(resolve(values.out), 'judge-office-'));
const { samples, findings } = await translateSamples(paths, folder);
for (const judge of JUDGES) findings.push(...(await judge(samples, folder)));
const files = samples.flatMap(({ original, results }) => [original, ...results]);
if (Number(values.pictures) > 0) await drawPictures(files, folder, Number(values.pictures));

for (const { file, problem } of findings) console.log(`${basename(file)} ${problem}`);
console.log(
  `${samples.length} samples, ${files.length - samples.length} results, ${findings.length} findings: ${folder}`,
);
process.exitCode = findings.length > 0 ? 1 : 0;
