import type { Bytes } from '../core/byte-source.js';

/** All the bytes if there are at most `maxBytes`. Else all of them still, as a stream of which little has been read. */
export async function holdIfSmall(bytes: Bytes, maxBytes: number): Promise<Buffer | AsyncIterable<Uint8Array>> {
  const iterator = Symbol.asyncIterator in bytes ? bytes[Symbol.asyncIterator]() : bytes[Symbol.iterator]();
  const held: Uint8Array[] = [];
  let size = 0;
  while (size <= maxBytes) {
    const next = await iterator.next();
    if (next.done) return Buffer.concat(held);
    held.push(next.value);
    size += next.value.length;
  }
  return (async function* () {
    try {
      yield* held.splice(0);
      for (let next = await iterator.next(); !next.done; next = await iterator.next()) yield next.value;
    } finally {
      await iterator.return?.();
    }
  })();
}

/** The same bytes in chunks of `size`, but for the last. */
export async function* inChunksOf(size: number, bytes: Bytes): AsyncGenerator<Buffer> {
  const held: Uint8Array[] = [];
  let heldBytes = 0;
  for await (let rest of bytes) {
    while (heldBytes + rest.length >= size) {
      const taken = size - heldBytes;
      yield Buffer.concat([...held.splice(0), rest.subarray(0, taken)]);
      rest = rest.subarray(taken);
      heldBytes = 0;
    }
    held.push(rest);
    heldBytes += rest.length;
  }
  if (heldBytes > 0) yield Buffer.concat(held);
}
