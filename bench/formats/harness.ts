import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { decodeDocument } from '../../src/formats/decode-document.js';
import { formatById, type FormatId } from '../../src/formats/registry.js';
import { shout } from '../../test/support/engine.js';
import { readDocument } from '../../test/support/read-document.js';
import type { Writer } from '../documents.js';
import { median, MEGABYTE, row, timeOf, type Row } from '../figures.js';

/** Each `NAME.bench.ts` in this folder has a list of these as its default export. */
export interface FormatBench {
  format: FormatId;
  /** A document of about so many bytes, whose texts are all distinct. */
  write(writer: Writer, bytes: number): string;
  /** Another program that reads and writes the format. We aim to take at most half its time. */
  peer?: {
    name: string;
    /** Run in turn, in an empty folder that holds the document as `file`. */
    commands(file: string): [program: string, ...args: string[]][];
  };
}

/** A benchmark that takes its own figures, as that of a binary format does. */
export interface OwnBench {
  format: FormatId;
  measure(writer: Writer): Promise<Row[]>;
}

const ROUNDS = 5;
const TARGET = 'es';

/** Blocks, each given its number, until there are about so many bytes. */
export function repeatTo(bytes: number, block: (index: number) => string): string {
  const blocks: string[] = [];
  for (let length = 0; length < bytes; length += Buffer.byteLength(blocks.at(-1)!)) blocks.push(block(blocks.length));
  return blocks.join('');
}

export async function medianTime(work: () => unknown): Promise<number> {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) times.push(await timeOf(work));
  return median(times);
}

/** From bytes to bytes, with every segment changed. */
function ourTime(format: FormatId, source: string): Promise<number> {
  const bytes = Buffer.from(source);
  const read = () => {
    const document = readDocument(decodeDocument(bytes, formatById(format).decoding), format, { from: 'en' });
    return document.forTarget?.(TARGET) ?? document;
  };
  const translations = read().segments.map((segment) => shout(segment, { markup: true }));
  if (translations.length === 0) throw new Error(`The ${format} document has nothing to translate.`);
  return medianTime(() => Buffer.from([...read().assemble(translations, TARGET)].join('')));
}

async function peerTime({ format, peer }: FormatBench, source: string): Promise<number> {
  const file = `document${formatById(format).extensions[0]}`;
  return medianTime(() => {
    const cwd = mkdtempSync(join(tmpdir(), 'format-bench-'));
    try {
      writeFileSync(join(cwd, file), source);
      for (const [program, ...args] of peer!.commands(file)) execFileSync(program, args, { cwd, stdio: 'pipe' });
    } finally {
      rmSync(cwd, { recursive: true });
    }
  });
}

async function measure(bench: FormatBench, writer: Writer): Promise<Row[]> {
  const { format, peer } = bench;
  const { name } = formatById(format);
  const source = bench.write(writer, MEGABYTE);
  const time = await ourTime(format, source);
  const tenfold = await ourTime(format, bench.write(writer, 10 * MEGABYTE));
  const growth = row(`Read and write 10 MB of ${name}, against 1 MB`, 'ms', tenfold, time, { atMost: 12 });
  if (!peer) return [growth];
  // Our time has no start-up in it, so the peer's time for a tiny document is taken off its own.
  const theirs = (await peerTime(bench, source)) - (await peerTime(bench, bench.write(writer, 1000)));
  return [row(`Read and write 1 MB of ${name}, against ${peer.name}`, 'ms', time, theirs, { atMost: 0.5 }), growth];
}

/** `FORMATS=po,xliff` in the environment measures only those. */
export async function formats(writer: Writer): Promise<Row[]> {
  const only = process.env.FORMATS?.split(',');
  const files = readdirSync(new URL('.', import.meta.url)).filter((name) => name.endsWith('.bench.ts'));
  const rows: Row[] = [];
  for (const file of files.sort()) {
    const benches: (FormatBench | OwnBench)[] = (await import(`./${file}`)).default;
    for (const bench of benches.filter(({ format }) => only?.includes(format) ?? true)) {
      rows.push(...(await ('measure' in bench ? bench.measure(writer) : measure(bench, writer))));
    }
  }
  return rows;
}
