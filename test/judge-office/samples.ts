import { createWriteStream } from 'node:fs';
import { copyFile, readdir, readFile } from 'node:fs/promises';
import { basename, extname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { TranspliceClient } from '../../src/client/index.js';
import { changeProse, shout, startEngine } from '../support/engine.js';
import { startGateway } from '../support/gateway.js';

export interface Sample {
  /** The extension, without its dot. */
  format: string;
  /** A copy in the working folder, beside its results. */
  original: string;
  results: string[];
}

export interface Finding {
  file: string;
  problem: string;
}

/** It may write below `folder`. */
export type Judge = (samples: Sample[], folder: string) => Promise<Finding[]>;

/** Capitals, real Spanish, and Hebrew letters in the place of Latin ones. */
const VARIANTS = [
  { name: 'upper', provider: 'engine', to: 'de' },
  { name: 'es', provider: 'apertium', to: 'es' },
  { name: 'rtl', provider: 'engine', to: 'he' },
];

function inHebrewLetters(prose: string) {
  return prose.replace(/[a-z]/gi, (letter) => String.fromCharCode(0x5d0 + parseInt(letter, 36) - 10));
}

export async function findSamples(folder: string, formats: string[]) {
  const names = await readdir(folder, { recursive: true });
  return names.filter((name) => formats.includes(extname(name).slice(1))).map((name) => join(folder, name));
}

/** Translates each file with the built gateway, as if from English, and writes the results to `out`. */
export async function translateSamples(paths: string[], out: string) {
  const engine = await startEngine({
    record: false,
    translate: (text, request) =>
      request.to === 'he' ? changeProse(text, request, inHebrewLetters) : shout(text, request),
  });
  const providers = { engine: engine.provider(), apertium: { type: 'apertium' } };
  const samples: Sample[] = [];
  const findings: Finding[] = [];
  const gateway = await startGateway({ config: { providers, defaultProvider: 'engine' } }).catch(async (error) => {
    await engine.close();
    throw error;
  });
  try {
    const { jobs } = new TranspliceClient({ url: gateway.url });
    for (const [index, path] of paths.entries()) {
      const format = extname(path).slice(1);
      // LibreOffice names its output by the stem alone.
      const stem = join(out, `${index + 1}-${basename(path, extname(path))}`);
      const sample: Sample = { format, original: `${stem}.${format}`, results: [] };
      samples.push(sample);
      await copyFile(path, sample.original);
      const document = await readFile(path);
      for (const { name, provider, to } of VARIANTS) {
        const file = `${stem}.${name}.${format}`;
        try {
          const job = await jobs.run({ document, filename: basename(path), from: 'en', to, provider });
          await pipeline(jobs.streamResult(job.id, { to }), createWriteStream(file));
          sample.results.push(file);
        } catch (error) {
          findings.push({ file, problem: `was not translated: ${(error as Error).message}` });
        }
      }
    }
  } finally {
    await gateway.stop();
    await engine.close();
  }
  return { samples, findings };
}
