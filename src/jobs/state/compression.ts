import { transcode } from 'node:buffer';
import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';

/** In UTF-16 units. No stored value is much larger, so none holds up Redis or the event loop. */
export const CHUNK_LENGTH = 1 << 20;

/** Below this, setting the compressor up takes longer than all the rest of a step, and saves next to nothing. */
const MIN_COMPRESSED_LENGTH = 400;
/** A job's work is read once and is gone when the job ends, so for a few kilobytes the time matters more. */
const MIN_COMPRESSED_WORK_LENGTH = 8192;
/** Marks a value that is not compressed. No Brotli stream begins with this byte (RFC 7932, section 9.1). */
const AS_IT_IS = Uint8Array.of(0x11);

export function compress(bytes: Uint8Array, minLength = MIN_COMPRESSED_LENGTH): Buffer {
  if (bytes.length < minLength) return Buffer.concat([AS_IT_IS, bytes]);
  // On prose this is several times as fast as deflate's quick levels, for about the same size.
  return brotliCompressSync(bytes, { params: { [constants.BROTLI_PARAM_QUALITY]: 0 } });
}

export function expand(bytes: Buffer): Buffer {
  return bytes[0] === AS_IT_IS[0] ? bytes.subarray(1) : brotliDecompressSync(bytes);
}

/** For parts and outcomes. */
export function compressJson(value: unknown): Buffer {
  return compress(Buffer.from(JSON.stringify(value)), MIN_COMPRESSED_WORK_LENGTH);
}

export function expandJson<Value>(bytes: Buffer): Value {
  // Node decodes UTF-8 five times as fast by way of UTF-16.
  return JSON.parse(transcode(expand(bytes), 'utf8', 'utf16le').toString('utf16le')) as Value;
}

/** Text that arrives in slices of any length, as chunks of UTF-8. */
export function* encodeInChunks(slices: Iterable<string>): Generator<Buffer> {
  let pending = '';
  for (const slice of slices) {
    let start = 0;
    // A long slice is never added to `pending` whole, which would copy all of it.
    while (pending.length + slice.length - start > CHUNK_LENGTH) {
      let end = start + CHUNK_LENGTH - pending.length;
      if (end > start && slice.codePointAt(end - 1)! > 0xffff) end--;
      yield Buffer.from(pending + slice.slice(start, end));
      pending = '';
      start = end;
    }
    pending += slice.slice(start);
  }
  yield Buffer.from(pending);
}
