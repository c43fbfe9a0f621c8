import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';

/** In UTF-16 units. No stored value is much larger, so none holds up Redis or the event loop. */
export const CHUNK_LENGTH = 1 << 20;

/** Below this, setting the compressor up takes longer than all the rest of a step, and saves next to nothing. */
const MIN_COMPRESSED_LENGTH = 400;
/** A job's work is read once and is gone when the job ends, so for a few kilobytes the time matters more. */
const MIN_COMPRESSED_WORK_LENGTH = 8192;
/** Marks a value that is not compressed. No Brotli stream begins with this byte (RFC 7932, section 9.1). */
const AS_IT_IS = 0x11;

function compress(text: string, minLength = MIN_COMPRESSED_LENGTH): Buffer {
  if (text.length < minLength) return Buffer.from(String.fromCharCode(AS_IT_IS) + text);
  // On prose this is twice as fast as deflate's quick levels, for about the same size.
  return brotliCompressSync(text, { params: { [constants.BROTLI_PARAM_QUALITY]: 1 } });
}

/** Gives UTF-8. */
export function expand(bytes: Buffer): Buffer {
  return bytes[0] === AS_IT_IS ? bytes.subarray(1) : brotliDecompressSync(bytes);
}

/** For parts and outcomes. */
export function compressJson(value: unknown): Buffer {
  return compress(JSON.stringify(value), MIN_COMPRESSED_WORK_LENGTH);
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
