/** Bytes that may be too many to hold. It keeps nothing open between reads, so there is nothing to close. */
export interface ByteSource {
  readonly size: number;
  /** The bytes from `start` up to, but not including, `end`. By default all of them. A range may reach past `size`. */
  stream(start?: number, end?: number): AsyncIterable<Uint8Array>;
}

/** From `start` up to, but not including, `end`. */
export interface ByteRange {
  start: number;
  end: number;
}

export type Bytes = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

export function sourceOfBytes(bytes: Uint8Array): ByteSource {
  return {
    size: bytes.length,
    // eslint-disable-next-line @typescript-eslint/require-await
    async *stream(start, end) {
      yield bytes.subarray(start, end);
    },
  };
}

/** A range in one piece. It is shorter than was asked for only where the source ends. */
export async function readBytes(source: ByteSource, start = 0, end = source.size): Promise<Buffer> {
  const bytes = Buffer.allocUnsafe(Math.max(0, Math.min(end, source.size) - start));
  let length = 0;
  for await (const chunk of source.stream(start, start + bytes.length)) {
    bytes.set(chunk, length);
    length += chunk.length;
  }
  return bytes.subarray(0, length);
}
