import { setImmediate as nextTurn } from 'node:timers/promises';

const LONGEST_STRETCH_MS = 20;

/** Lets the process answer other requests during a long loop. It goes by time, as one item may cost a thousand others. */
export class Pacer {
  private busySince = performance.now();

  get isDue(): boolean {
    return performance.now() - this.busySince >= LONGEST_STRETCH_MS;
  }

  async breathe(): Promise<void> {
    if (!this.isDue) return;
    await nextTurn();
    this.busySince = performance.now();
  }
}

/** The items of a long loop, with breaks. */
export async function* paced<Item>(items: Iterable<Item>): AsyncGenerator<Item> {
  const pacer = new Pacer();
  for (const item of items) {
    if (pacer.isDue) await pacer.breathe();
    yield item;
  }
}

/** A long text as bytes, with the same breaks. */
export async function pacedBytes(slices: Iterable<string>): Promise<Buffer> {
  const pacer = new Pacer();
  const chunks: Buffer[] = [];
  let text = '';
  for (const slice of slices) {
    text += slice;
    if (!pacer.isDue) continue;
    chunks.push(Buffer.from(text));
    text = '';
    await pacer.breathe();
  }
  return Buffer.concat([...chunks, Buffer.from(text)]);
}

/** Bytes in slices for a parser, with the same breaks. */
export async function* pacedSlices(bytes: Buffer, size: number): AsyncGenerator<Buffer> {
  const pacer = new Pacer();
  for (let start = 0; start < bytes.length; start += size) {
    await pacer.breathe();
    yield bytes.subarray(start, start + size);
  }
}
