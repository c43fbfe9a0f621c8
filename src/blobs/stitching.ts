import type { ByteRange, ByteSource } from '../core/byte-source.js';

/** How a result is made, in order: a number of its own bytes, or a range of its source. */
export type Layout = (number | [start: number, end: number])[];

/** Reading past this much costs less than starting another read. */
const MAX_SKIPPED_BYTES = 256 * 1024;

/** Gives a result's own bytes, and notes in `layout` where they and the ranges of the source go. */
export async function* separate(
  output: AsyncIterable<Uint8Array | ByteRange>,
  sourceSize: number,
  layout: Layout,
): AsyncGenerator<Uint8Array> {
  for await (const piece of output) {
    const last = layout.at(-1);
    if (!('start' in piece)) {
      if (typeof last === 'number') layout[layout.length - 1] = last + piece.length;
      else layout.push(piece.length);
      yield piece;
      continue;
    }
    const { start, end } = piece;
    if (!(start >= 0 && start <= end && end <= sourceSize)) throw new RangeError('A range lies outside the source.');
    if (Array.isArray(last) && last[1] === start) last[1] = end;
    else layout.push([start, end]);
  }
}

export function sizeOfLayout(layout: Layout): number {
  return layout.reduce<number>((sum, step) => sum + (typeof step === 'number' ? step : step[1] - step[0]), 0);
}

/** The result that `separate` took apart. */
export async function* stitch(layout: Layout, own: ByteSource, source: ByteSource): AsyncGenerator<Uint8Array> {
  const ownCursor = new Cursor(own);
  const sourceCursor = new Cursor(source);
  let position = 0;
  try {
    for (const step of layout) {
      if (typeof step === 'number') yield* ownCursor.read(position, (position += step));
      else yield* sourceCursor.read(...step);
    }
  } finally {
    await Promise.all([ownCursor.close(), sourceCursor.close()]);
  }
}

/** Serves ranges that follow one another closely from one read. A zip may have thousands. */
class Cursor {
  private chunks: AsyncIterator<Uint8Array> | undefined;
  private chunk: Uint8Array = new Uint8Array();
  private chunkStart = 0;

  constructor(private readonly source: ByteSource) {}

  async *read(start: number, end: number): AsyncGenerator<Uint8Array> {
    if (!this.chunks || start < this.chunkStart || start > this.chunkStart + this.chunk.length + MAX_SKIPPED_BYTES) {
      await this.close();
      this.chunks = this.source.stream(start)[Symbol.asyncIterator]();
      this.chunk = new Uint8Array();
      this.chunkStart = start;
    }
    for (let position = start; position < end;) {
      const wanted = this.chunk.subarray(position - this.chunkStart, end - this.chunkStart);
      if (wanted.length > 0) {
        position += wanted.length;
        yield wanted;
        continue;
      }
      const next = await this.chunks.next();
      if (next.done) throw new RangeError('A range lies outside its blob.');
      this.chunkStart += this.chunk.length;
      this.chunk = next.value;
    }
  }

  async close(): Promise<void> {
    await this.chunks?.return?.();
  }
}
