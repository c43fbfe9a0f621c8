import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { writeAtomically } from '../../client/write-atomically.js';
import { reasonOf, UsageError } from '../errors.js';
import { realLocation } from '../files.js';
import { CLEAR_LINE, printable } from '../terminal.js';
import type { Document, Found } from './find-documents.js';

export type Output = (document: Document, language: string, translation: AsyncIterable<Uint8Array>) => Promise<void>;

/** Settles where translations go before anything is paid for. */
export async function prepareOutput(found: Found, languages: string[], out: string | undefined): Promise<Output> {
  if (out !== undefined) return prepareFolder(found.documents, languages, out);
  if (found.isSingle && languages.length === 1)
    return (_document, _language, translation) => writeToStdout(translation);
  throw new UsageError('Several files or languages need --out DIR. Each goes to DIR/<language>/<relative path>.');
}

async function prepareFolder(documents: Document[], languages: string[], out: string): Promise<Output> {
  const destination = (document: Document, language: string): string => join(out, language, document.relativePath);
  const inputs = new Set(documents.map(({ realPath }) => realPath));
  for (const language of languages) {
    for (const document of documents) {
      const path = destination(document, language);
      if (inputs.has(await realLocation(path))) {
        throw new UsageError(`${path} is one of the inputs, and would be overwritten. Name another folder with --out.`);
      }
    }
  }
  await mkdir(out, { recursive: true }).catch((error) => {
    throw new UsageError(`--out ${out} cannot be made a folder: ${reasonOf(error)}.`);
  });
  return async (document, language, translation) => writeAtomically(destination(document, language), translation);
}

/** A file or a pipe gets the exact bytes. */
async function writeToStdout(translation: AsyncIterable<Uint8Array>): Promise<void> {
  const write = (content: Uint8Array | string): Promise<unknown> =>
    new Promise((resolve) => process.stdout.write(content, resolve));
  if (!process.stdout.isTTY) {
    for await (const chunk of translation) await write(chunk);
    return;
  }
  await write(CLEAR_LINE + printable(new TextDecoder().decode(await buffer(translation))).replace(/\n?$/, '\n'));
}
