import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import type { Judge } from './samples.js';

const run = promisify(execFile);

/**
 * Converts all the files in one start of LibreOffice, into `folder/<extension>`. `filter` is as `--convert-to` takes it.
 * Gives each file's output, which does not exist if LibreOffice could not open the file.
 */
export async function convert(files: string[], filter: string, folder: string) {
  const extension = filter.split(':')[0];
  const out = join(folder, extension);
  const profile = `-env:UserInstallation=${pathToFileURL(join(folder, 'profile'))}`;
  if (files.length > 0)
    await run('soffice', [profile, '--headless', '--convert-to', filter, '--outdir', out, ...files]);
  return (file: string) => join(out, `${parse(file).name}.${extension}`);
}

/** It loads a presentation whole, but may take a minute to draw one slide of a real talk. */
const FIRST_SLIDES = 'pdf:impress_pdf_Export:{"PageRange":{"type":"string","value":"1-5"}}';

/** LibreOffice opens every result and lays it out. It reads no EPUB. */
export const opensInLibreOffice: Judge = async (samples, folder) => {
  const filesOf = (...formats: string[]) =>
    samples.filter(({ format }) => formats.includes(format)).flatMap(({ original, results }) => [original, ...results]);
  const [documents, presentations] = [filesOf('docx', 'xlsx', 'odt'), filesOf('pptx')];
  await convert(presentations, FIRST_SLIDES, folder);
  const pdfOf = await convert(documents, 'pdf', folder);
  return [...documents, ...presentations]
    .filter((file) => !existsSync(pdfOf(file)))
    .map((file) => ({ file, problem: 'does not open in LibreOffice' }));
};

/** Draws the first pages of what `opensInLibreOffice` laid out, for a person to look at. */
export async function drawPictures(files: string[], folder: string, pages: number) {
  await mkdir(join(folder, 'pictures'));
  for (const { name } of files.map((file) => parse(file))) {
    const pdf = join(folder, 'pdf', `${name}.pdf`);
    if (!existsSync(pdf)) continue;
    await run('pdftoppm', ['-png', '-scale-to', '900', '-l', String(pages), pdf, join(folder, 'pictures', name)]);
  }
}
