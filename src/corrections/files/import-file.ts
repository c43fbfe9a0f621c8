import { buffer } from 'node:stream/consumers';
import { GatewayError } from '../../core/errors.js';
import { parseLanguage } from '../../core/languages.js';
import { Pacer, pacedSlices } from '../../core/paced.js';
import { decoderFor } from '../../formats/decode-document.js';
import { isSmall } from '../../runtime/threads/thread-calls.js';
import type { Threads } from '../../runtime/threads/threads.js';
import { WRITES_PER_CALL, type CorrectionStore } from '../correction-store.js';
import type { CorrectionImport } from '../correction.js';
import type { NewCorrection } from '../stored-correction.js';
import { readTmx } from './read-tmx.js';
import { readXliff, type XliffTask } from './read-xliff.js';
import type { ImportOptions, UnitReading } from './reading.js';

const XLIFF_READER = new URL('./read-xliff.js', import.meta.url);
/** The root element is within this much, after any comment and doctype. */
const OPENING_BYTES = 64 * 1024;
const SLICE_BYTES = 16 * 1024;
const MAX_LISTED_PROBLEMS = 1000;

const OUTDATED = 'A newer correction of this text is stored, and was kept.';
const CONFLICTS = {
  tmx: 'It is an alternative translation for one place. The usual one is stored, and was kept.',
  xliff: 'This text has had another correction since the file was exported, which was kept.',
};

export interface Upload {
  chunks: AsyncIterable<Buffer>;
  /** Called if the file must be held whole. */
  willHold: () => void;
}

/** Stores the corrections of a TMX or XLIFF file. A TMX file is stored as it arrives, so it may be of any size. */
export async function importFile(
  store: CorrectionStore,
  upload: Upload,
  given: ImportOptions,
  onThread: (task: Omit<Parameters<Threads['run']>[0], 'tenant'>) => Promise<unknown>,
): Promise<CorrectionImport> {
  const [from, to] = (['from', 'to'] as const).map((field) =>
    given[field] === undefined ? undefined : parseLanguage(given[field], field),
  );
  const options = { ...given, from, to };
  const { opening, chunks } = await peek(upload.chunks);
  const format = formatOf(decoderFor(opening, 'xml', options.charset).decode(opening));
  const writer = new ImportWriter(store, format);
  if (format === 'tmx') {
    for await (const readings of readTmx(decode(opening, chunks, options.charset), options)) await writer.add(readings);
  } else {
    upload.willHold();
    const task: XliffTask = { bytes: await buffer(chunks), options };
    const { bytes } = task;
    await writer.add(
      isSmall(bytes.length)
        ? readXliff(task)
        : ((await onThread({ module: XLIFF_READER, input: task, work: bytes.length, bytes })) as UnitReading[]),
    );
  }
  return writer.end();
}

/** `chunks` begins with `opening`. */
async function peek(arriving: AsyncIterable<Buffer>): Promise<{ opening: Buffer; chunks: AsyncIterable<Buffer> }> {
  const rest = arriving[Symbol.asyncIterator]();
  let start = Buffer.alloc(0);
  while (start.length < OPENING_BYTES) {
    const next = await rest.next();
    if (next.done) break;
    start = Buffer.concat([start, next.value]);
  }
  async function* chunks(): AsyncGenerator<Buffer> {
    yield start;
    yield* { [Symbol.asyncIterator]: () => rest };
  }
  return { opening: start.subarray(0, OPENING_BYTES), chunks: chunks() };
}

function formatOf(opening: string): CorrectionImport['format'] {
  const root = /<(?:[\w.-]+:)?([A-Za-z][\w.-]*)/.exec(opening.replace(/<!--[^]*?(?:-->|$)/g, ''))?.[1];
  if (root === 'tmx' || root === 'xliff') return root;
  const cause = opening.includes('<\0')
    ? ' It seems to be UTF-16 without a byte order mark: save it with one, or as UTF-8.'
    : '';
  throw new GatewayError('unsupported_format', `This is neither a TMX file nor an XLIFF file.${cause}`, {
    field: 'body',
  });
}

async function* decode(opening: Buffer, chunks: AsyncIterable<Buffer>, charset?: string): AsyncGenerator<string> {
  const decoder = decoderFor(opening, 'xml', charset);
  for await (const chunk of chunks) {
    for await (const slice of pacedSlices(chunk, SLICE_BYTES)) yield decoder.decode(slice, { stream: true });
  }
}

/** Stores corrections some at a time, and keeps count. */
class ImportWriter {
  private readonly report: CorrectionImport;
  private readonly pending: { line: number; correction: NewCorrection }[] = [];
  private readonly pacer = new Pacer();

  constructor(
    private readonly store: CorrectionStore,
    format: CorrectionImport['format'],
  ) {
    this.report = { format, units: 0, added: 0, changed: 0, unchanged: 0, unreviewed: 0, refused: 0, problems: [] };
  }

  async add(readings: readonly UnitReading[]): Promise<void> {
    for (const { line, corrections, problems, isUnreviewed } of readings) {
      this.report.units++;
      if (isUnreviewed) this.report.unreviewed++;
      for (const problem of problems) this.refuse(line, problem);
      for (const correction of corrections) {
        if (this.pending.push({ line, correction }) === WRITES_PER_CALL) await this.flush();
      }
    }
    await this.pacer.breathe();
  }

  async end(): Promise<CorrectionImport> {
    await this.flush();
    this.report.problems.sort((one, other) => one.line - other.line);
    return this.report;
  }

  private async flush(): Promise<void> {
    const some = this.pending.splice(0);
    if (some.length === 0) return;
    for (const [index, outcome] of (await this.store.writeEach(some.map(({ correction }) => correction))).entries()) {
      const { line } = some[index]!;
      if (outcome === 'outdated') this.refuse(line, OUTDATED);
      else if (outcome === 'conflict') this.refuse(line, CONFLICTS[this.report.format]);
      else this.report[outcome]++;
    }
  }

  private refuse(line: number, message: string): void {
    if (++this.report.refused <= MAX_LISTED_PROBLEMS) this.report.problems.push({ line, message });
  }
}
