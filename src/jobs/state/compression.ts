import { transcode } from 'node:buffer';
import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';

/** In UTF-16 units. No stored value is much larger, so none holds up Redis or the event loop. */
export const CHUNK_LENGTH = 1 << 20;

/** Below `minLength`, setting the compressor up takes longer than it is worth. */
const FOR_BLOBS = { minLength: 400, quality: 1 };
/** Parts and outcomes are written by the thread that answers HTTP. This level is twice as fast, and on prose as good. */
const FOR_WORK = { minLength: 8192, quality: 0 };
/** Marks a value that is not compressed. No Brotli stream begins with this byte (RFC 7932, section 9.1). */
const AS_IT_IS = Uint8Array.of(0x11);

export function compress(bytes: Uint8Array, { minLength, quality } = FOR_BLOBS): Buffer {
  if (bytes.length < minLength) return Buffer.concat([AS_IT_IS, bytes]);
  // On prose this is at least twice as fast as deflate's quick levels, for about the same size.
  return brotliCompressSync(bytes, { params: { [constants.BROTLI_PARAM_QUALITY]: quality } });
}

export function expand(bytes: Buffer): Buffer {
  return bytes[0] === AS_IT_IS[0] ? bytes.subarray(1) : brotliDecompressSync(bytes);
}

/** For parts and outcomes. */
export function compressJson(value: unknown): Buffer {
  return compress(Buffer.from(JSON.stringify(value)), FOR_WORK);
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
