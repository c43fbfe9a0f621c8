import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { type Engine, onText } from '../formats/engines.js';
import { seenInWorkbook } from '../formats/xlsx/seen-in-workbook.js';
import { backwards, merging, translateBook } from '../formats/xlsx/setup.js';
import { TRICKY_WORKBOOKS } from '../formats/xlsx/tricky-workbooks.js';
import { entriesOf } from '../formats/xlsx/workbooks.js';
import { zip } from '../support/zip.js';
import { convert } from './libreoffice.js';
import type { Finding, Judge, Sample } from './samples.js';

/** Otherwise LibreOffice trusts the results that a file has stored. */
const ALWAYS_RECALCULATE = `<oor:items xmlns:oor="http://openoffice.org/2001/registry"><item oor:path="/org.openoffice.Office.Calc/Formula/Load"><prop oor:name="OOXMLRecalcMode" oor:op="fuse"><value>0</value></prop></item></oor:items>`;

const ENGINES: Record<string, Engine> = {
  backwards,
  merging,
  syntax: onText((text) => `${text}, "l'a" [#@]`),
  patterns: onText((text) => ['*', '>a', '1', 'Plum', 'Apple'][text.length % 5]),
};

/** Its stored result is wrong, and so shows whether anything was computed. */
const STALE = { sheets: { Sheet1: { rows: [[2, { xml: '><f>A1*2</f><v>7</v>' }]] } } };

/** What each formula gives, or only that it gives text. */
async function resultsOf(file: string) {
  const { cells } = seenInWorkbook(await readFile(file));
  const formulas = [...cells].filter(([, { formula }]) => formula !== undefined);
  return new Map(formulas.map(([place, { type, text }]) => [place, type === 'str' ? 'text' : text]));
}

/** Every workbook, and the suite's tricky ones, computes the same after engines that change texts and that merge them. */
export const recalculatesToTheSameNumbers: Judge = async (samples, parent) => {
  const workbooks = samples
    .filter(({ format }) => format === 'xlsx')
    .map((sample) => ({ ...sample, results: [...sample.results] }));
  if (workbooks.length === 0) return [];
  const folder = join(parent, 'recalculation');
  await mkdir(join(folder, 'profile', 'user'), { recursive: true });
  await writeFile(join(folder, 'profile', 'user', 'registrymodifications.xcu'), ALWAYS_RECALCULATE);
  const save = async (name: string, file: Buffer) => {
    await writeFile(join(folder, `${name}.xlsx`), file);
    return join(folder, `${name}.xlsx`);
  };
  for (const { title, book } of TRICKY_WORKBOOKS) {
    const original = await save(title.replaceAll(' ', '-'), zip(entriesOf(book)));
    workbooks.push({ format: 'xlsx', original, results: [] } satisfies Sample);
  }
  for (const { original, results } of workbooks) {
    for (const [name, engine] of Object.entries(ENGINES)) {
      const { file } = await translateBook(await readFile(original), engine);
      results.push(await save(`${basename(original, '.xlsx')}.${name}`, file));
    }
  }

  const stale = await save('stale', zip(entriesOf(STALE)));
  const files = [stale, ...workbooks.flatMap(({ original, results }) => [original, ...results])];
  // LibreOffice may cut a longer list of files short.
  let computed = (file: string) => file;
  for (let at = 0; at < files.length; at += 200) computed = await convert(files.slice(at, at + 200), 'xlsx', folder);
  if ((await resultsOf(computed(stale))).get('1!B1') !== '4') throw new Error('LibreOffice did not recalculate.');

  const findings: Finding[] = files
    .filter((file) => !existsSync(computed(file)))
    .map((file) => ({ file, problem: 'was not recalculated' }));
  if (findings.length > 0) return findings;
  for (const { original, results } of workbooks) {
    const expected = await resultsOf(computed(original));
    for (const file of results) {
      const found = await resultsOf(computed(file));
      for (const [place, value] of expected) {
        if (found.get(place) !== value)
          findings.push({ file, problem: `gives ${found.get(place)} in ${place}, not ${value}` });
      }
    }
  }
  return findings;
};
