import { buffer } from 'node:stream/consumers';
import { StringDecoder } from 'node:string_decoder';
import type { Redis } from 'ioredis';
import { separate, sizeOfLayout, stitch, type Layout } from '../../blobs/stitching.js';
import { readBytes, sourceOfBytes, type Bytes, type ByteSource } from '../../core/byte-source.js';
import type { BinaryOutput } from '../../formats/document.js';
import type { JobRecord, StoredBlob, StoredResult } from '../model/record.js';
import type { JobRef } from '../model/spec.js';
import { encodeInChunks } from './compression.js';
import { chunkArguments, MAX_SMALL_BYTES, type Chunk, type JobBlobs } from './job-blobs.js';
import { scriptArguments } from './keys.js';
import { WRITE_OUTPUT } from './scripts.js';

/** One target's translation: a single item as it is, an array as JSON. It can be read once. */
export interface JobResult {
  size: number;
  bytes: AsyncIterable<Uint8Array>;
}

/** A result that is made for one download. It crosses from a thread as it is. */
export interface HeldResult {
  bytes: Uint8Array;
  /** For a binary format, as in `StoredResult`. */
  layout?: Layout;
}

const LENGTH_BYTES = 4;

/** `upload` comes with a binary output. */
export async function hold(output: Iterable<string> | BinaryOutput, upload?: StoredBlob): Promise<HeldResult> {
  if (Symbol.iterator in output) return { bytes: Buffer.concat([...encodeInChunks(output)]) };
  const layout: Layout = [];
  return { bytes: await buffer(separate(output, upload!.size, layout)), layout };
}

export async function* textOf({ bytes }: JobResult): AsyncGenerator<string> {
  const decoder = new StringDecoder();
  for await (const chunk of bytes) yield decoder.write(chunk);
}

/** A result has the same name and bytes however often its job is assembled, so a second assembly leaves nothing extra. */
export class JobResults {
  constructor(
    private readonly redis: Redis,
    private readonly blobs: JobBlobs,
  ) {}

  /** The last few chunks for Redis stay in `unwritten`, to be stored with the job's end. */
  async putText(job: JobRef, to: string, slices: Iterable<string>, unwritten: Chunk[]): Promise<StoredResult> {
    return { bytes: await this.put(job, `result-${to}`, encodeInChunks(slices), unwritten) };
  }

  /** Ranges of the upload are kept as references, so its pictures are stored once however many targets there are. */
  async putBinary(
    job: JobRef,
    to: string,
    output: BinaryOutput,
    upload: StoredBlob,
    unwritten: Chunk[],
  ): Promise<StoredResult> {
    const layout: Layout = [];
    const bytes = await this.put(job, `result-${to}`, separate(output, upload.size, layout), unwritten);
    return { bytes, layout: await this.put(job, `layout-${to}`, [Buffer.from(JSON.stringify(layout))], unwritten) };
  }

  /** Throws `file_missing` before any byte is read. */
  async open(job: JobRef, record: JobRecord, result: StoredResult): Promise<JobResult> {
    const held = record.heldChunks?.get(`${result.bytes.name}:0`);
    const own = await this.blobs.open(job, result.bytes, held && Buffer.from(held));
    const layout = result.layout && (await readBytes(await this.blobs.open(job, result.layout))).toString();
    return this.stitch(job, record, own, layout === undefined ? layout : (JSON.parse(layout) as Layout));
  }

  openHeld(job: JobRef, record: JobRecord, { bytes, layout }: HeldResult): Promise<JobResult> {
    return this.stitch(job, record, sourceOfBytes(bytes), layout);
  }

  /** Copies a target's outcomes as they are stored, each chunk after its length, since a completed job has no work. */
  keepOutcomes(job: JobRef, to: string, chunks: AsyncIterable<Buffer>, unwritten: Chunk[]): Promise<StoredBlob> {
    async function* framed(): AsyncGenerator<Buffer> {
      for await (const chunk of chunks) {
        const length = Buffer.allocUnsafe(LENGTH_BYTES);
        length.writeUInt32BE(chunk.length);
        yield* [length, chunk];
      }
    }
    return this.put(job, `outcomes-${to}`, framed(), unwritten);
  }

  async *keptOutcomes(job: JobRef, kept: StoredBlob): AsyncGenerator<Buffer> {
    const bytes = await readBytes(await this.blobs.open(job, kept));
    for (let end = 0; end < bytes.length;) {
      const start = end + LENGTH_BYTES;
      end = start + bytes.readUInt32BE(end);
      yield bytes.subarray(start, end);
    }
  }

  private async stitch(job: JobRef, record: JobRecord, own: ByteSource, layout?: Layout): Promise<JobResult> {
    if (!layout) return { size: own.size, bytes: own.stream() };
    return { size: sizeOfLayout(layout), bytes: stitch(layout, own, await this.blobs.open(job, record.upload!)) };
  }

  private put(job: JobRef, name: string, bytes: Bytes, unwritten: Chunk[]): Promise<StoredBlob> {
    return this.blobs.put(job, name, bytes, async (chunk) => {
      unwritten.push(chunk);
      if (unwritten.reduce((sum, [, { length }]) => sum + length, 0) < MAX_SMALL_BYTES) return;
      await WRITE_OUTPUT.run(this.redis, scriptArguments(job), chunkArguments(unwritten.splice(0)));
    });
  }
}
