import { fileMissing } from '../../blobs/blobs.js';
import { readBytes, type ByteSource } from '../../core/byte-source.js';
import type { Decoding } from '../../core/encodings.js';
import { decodeDocument } from '../../formats/decode-document.js';
import type { JobRecord, StoredBlob } from '../model/record.js';
import type { JobRef, JobSource } from '../model/spec.js';
import { encodeInChunks } from './compression.js';
import type { Chunk, JobBlobs } from './job-blobs.js';

export const SOURCE_BLOB = 'source';
export const UPLOAD_BLOB = 'upload';

/** The file that a job came as, where that is kept instead of its text. */
export interface SourceFile {
  bytes: ByteSource;
  /** Present if it was stored as it arrived. */
  stored?: StoredBlob;
  /** How its bytes become text. Absent for a binary format. */
  text?: { decoding: Decoding; charset?: string };
}

/** The first line of a source. The items follow it one after another, so that no copy of them is made. */
interface Header extends Pick<JobSource, 'reading' | 'itemFormats' | 'glossary' | 'notes'> {
  lengths: number[];
  text?: SourceFile['text'];
}

/** A job's items and how to read them, which are kept for as long as the job is. */
export class JobSources {
  constructor(private readonly blobs: JobBlobs) {}

  /** Gives the blobs for the job's record. */
  async put(
    job: JobRef,
    { items, reading, itemFormats, glossary, notes }: JobSource,
    file: SourceFile | undefined,
    keep: (chunk: Chunk) => void,
  ): Promise<{ source: StoredBlob; upload?: StoredBlob }> {
    const texts = file ? [] : items;
    const lengths = texts.map((item) => item.length);
    const header: Header = { reading, itemFormats, glossary, notes, lengths, text: file?.text };
    const slices = [`${JSON.stringify(header)}\n`, ...texts];
    return {
      source: await this.blobs.put(job, SOURCE_BLOB, encodeInChunks(slices), keep),
      upload: file && (file.stored ?? (await this.blobs.put(job, UPLOAD_BLOB, file.bytes.stream(), keep))),
    };
  }

  /** See `JobBlobs.open` for `firstChunk`. */
  async read(job: JobRef, record: JobRecord, firstChunk?: Buffer | null): Promise<JobSource> {
    const { source, upload } = record;
    if (!source) throw fileMissing();
    const stored = (await readBytes(await this.blobs.open(job, source, firstChunk))).toString();
    let position = stored.indexOf('\n') + 1;
    const { lengths, text, ...options } = JSON.parse(stored.slice(0, position)) as Header;
    if (!upload) return { ...options, items: lengths.map((length) => stored.slice(position, (position += length))) };
    const file = await this.blobs.open(job, upload);
    if (!text) return { ...options, items: [], file };
    return { ...options, items: [decodeDocument(await readBytes(file), text.decoding, text.charset)] };
  }
}
