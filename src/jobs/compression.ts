import { deflateRawSync, inflateRawSync } from 'node:zlib';

/** In UTF-16 units. No stored value is much larger, so none holds up Redis or the event loop. */
export const CHUNK_LENGTH = 1 << 20;

export function compress(text: string): Buffer {
  // Level 3 is twice as fast as the default, for a tenth more bytes.
  return deflateRawSync(text, { level: 3 });
}

export function expand(bytes: Buffer): string {
  return inflateRawSync(bytes).toString();
}

export function compressJson(value: unknown): Buffer {
  return compress(JSON.stringify(value));
}

export function expandJson<Value>(bytes: Buffer): Value {
  return JSON.parse(expand(bytes)) as Value;
}

/** Text that arrives in slices of any length, as compressed chunks that each hold whole characters. */
export function* compressInChunks(slices: Iterable<string>): Generator<Buffer> {
  let pending = '';
  for (const slice of slices) {
    pending += slice;
    while (pending.length > CHUNK_LENGTH) {
      const end = pending.codePointAt(CHUNK_LENGTH - 1)! > 0xffff ? CHUNK_LENGTH - 1 : CHUNK_LENGTH;
      yield compress(pending.slice(0, end));
      pending = pending.slice(end);
    }
  }
  yield compress(pending);
}
