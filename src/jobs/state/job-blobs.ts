import type { Redis } from 'ioredis';
import { fileMissing } from '../../blobs/blobs.js';
import { holdIfSmall, inChunksOf } from '../../blobs/chunks.js';
import type { Bytes, ByteSource } from '../../core/byte-source.js';
import { GatewayError } from '../../core/errors.js';
import type { StoredBlob } from '../model/record.js';
import type { JobRef } from '../model/spec.js';
import { compress, expand } from './compression.js';
import type { JobFiles } from './job-files.js';
import { jobKey } from './keys.js';

/** Up to here a blob travels with the script that creates or ends its job, which is quicker than a file's two syncs. */
export const MAX_SMALL_BYTES = 128 * 1024;
/** No value in Redis is much larger, so none holds up Redis or the event loop. */
const CHUNK_BYTES = 1 << 20;

/** A compressed piece of a blob, and its field in the job's hash of blobs. */
export type Chunk = [field: string, bytes: Uint8Array];

/** A buffer that has come from a thread is only a Uint8Array, which ioredis would send as digits. */
export function chunkArguments(chunks: readonly Chunk[]): (string | Buffer)[] {
  return chunks.flatMap(([field, bytes]) => [field, Buffer.from(bytes)]);
}

/** A job's sources and results as bytes. Small ones are in Redis, and so are all where the gateway keeps no files. */
export class JobBlobs {
  constructor(
    private readonly redis: Redis,
    readonly files: JobFiles | undefined,
  ) {}

  /** What belongs in Redis is handed to `keep`, for the caller to store along with its own change to the job. */
  async put(job: JobRef, name: string, bytes: Bytes, keep: (chunk: Chunk) => unknown): Promise<StoredBlob> {
    const held = await holdIfSmall(bytes, MAX_SMALL_BYTES);
    const isSmall = held instanceof Uint8Array;
    if (!isSmall && this.files) return { name, ...(await this.files.put(job, name, inChunksOf(CHUNK_BYTES, held))) };
    const chunkEnds: number[] = [];
    let size = 0;
    for await (const chunk of isSmall ? [held] : inChunksOf(CHUNK_BYTES, held)) {
      await keep([`${name}:${chunkEnds.length}`, compress(chunk)]);
      chunkEnds.push((size += chunk.length));
    }
    return { name, size, chunkEnds };
  }

  /** Throws `file_missing`. `firstChunk` spares a round trip to a caller who has read it already. */
  async open(job: JobRef, { name, size, chunkEnds }: StoredBlob, firstChunk?: Buffer | null): Promise<ByteSource> {
    if (chunkEnds) return this.openChunks(job, name, chunkEnds, firstChunk);
    const file = await this.files?.blobs.open({ tenant: job.tenant, id: job.id, name });
    if (file?.size !== size) throw fileMissing();
    return file;
  }

  private openChunks(job: JobRef, name: string, ends: number[], firstChunk?: Buffer | null): ByteSource {
    // A reader of a zip asks for many small ranges that lie together.
    let last = firstChunk && { index: 0, bytes: expand(firstChunk) };
    const readChunk = async (index: number): Promise<Buffer> => {
      if (last?.index === index) return last.bytes;
      const stored = await this.redis.hgetBuffer(jobKey(job, 'blobs'), `${name}:${index}`);
      if (!stored) throw new GatewayError('not_found', 'The job was erased while it was being read.');
      last = { index, bytes: expand(stored) };
      return last.bytes;
    };
    return {
      size: ends.at(-1) ?? 0,
      async *stream(start = 0, end = Infinity) {
        for (const [index, chunkEnd] of ends.entries()) {
          const chunkStart = ends[index - 1] ?? 0;
          if (chunkEnd <= start || chunkStart >= end) continue;
          yield (await readChunk(index)).subarray(Math.max(0, start - chunkStart), end - chunkStart);
        }
      },
    };
  }
}
