import { deflateRawSync, inflateRawSync } from 'node:zlib';

/** In UTF-16 units. No stored value is much larger, so none holds up Redis or the event loop. */
export const CHUNK_LENGTH = 1 << 20;

/** Below this, setting zlib up takes longer than all the rest of a step, and saves next to nothing. */
const MIN_DEFLATED_LENGTH = 400;
/** No deflate stream begins with this byte: it names a block type that does not exist. */
const AS_IT_IS = 0x07;

function compress(text: string): Buffer {
  if (text.length < MIN_DEFLATED_LENGTH) return Buffer.from(String.fromCharCode(AS_IT_IS) + text);
  // Level 3 is twice as fast as the default, for a tenth more bytes.
  return deflateRawSync(text, { level: 3 });
}

/** Gives UTF-8. */
export function expand(bytes: Buffer): Buffer {
  return bytes[0] === AS_IT_IS ? bytes.subarray(1) : inflateRawSync(bytes);
}

export function compressJson(value: unknown): Buffer {
  return compress(JSON.stringify(value));
}

export function expandJson<Value>(bytes: Buffer): Value {
  return JSON.parse(expand(bytes).toString()) as Value;
}

/** Text that arrives in slices of any length, as compressed chunks that each hold whole characters. */
export function* compressInChunks(slices: Iterable<string>): Generator<Buffer> {
  let pending = '';
  for (const slice of slices) {
    let start = 0;
    // A long slice is never added to `pending` whole, which would copy all of it.
    while (pending.length + slice.length - start > CHUNK_LENGTH) {
      let end = start + CHUNK_LENGTH - pending.length;
      if (end > start && slice.codePointAt(end - 1)! > 0xffff) end--;
      yield compress(pending + slice.slice(start, end));
      pending = '';
      start = end;
    }
    pending += slice.slice(start);
  }
  yield compress(pending);
}
