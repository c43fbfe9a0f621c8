import { type ByteSource, readBytes } from '../../core/byte-source.js';

const WINDOW_BYTES = 256 * 1024;

/** Reads ahead, since an archive is read in many small steps and each read of the source may be a request to S3. */
export class WindowedSource {
  private window: { start: number; bytes: Buffer } = { start: 0, bytes: Buffer.alloc(0) };

  constructor(private readonly source: ByteSource) {}

  /** Shorter than was asked for only where the source ends. */
  async read(start: number, end: number): Promise<Buffer> {
    const { size } = this.source;
    if (end - start > WINDOW_BYTES) return readBytes(this.source, start, end);
    let { window } = this;
    if (start < window.start || Math.min(end, size) > window.start + window.bytes.length) {
      const from = Math.max(0, Math.min(start, size - WINDOW_BYTES));
      window = this.window = { start: from, bytes: await readBytes(this.source, from, from + WINDOW_BYTES) };
    }
    return window.bytes.subarray(start - window.start, end - window.start);
  }
}
