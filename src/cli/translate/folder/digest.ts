import { createHash } from 'node:crypto';
import { createReadStream, readFileSync, statSync } from 'node:fs';
import { MAX_HELD_BYTES } from '../../files.js';

const DIGEST_LENGTH = 24;

/**
 * A hash that is the same whichever line endings git checked a file out with. From the first NUL on, the bytes count as
 * they are: such a file is binary, and git leaves it alone.
 */
export class Digest {
  private readonly hash = createHash('sha256');
  private isBinary = false;
  /** A chunk's last CR, which the next chunk may pair with an LF. */
  private pending = '';

  update(chunk: Uint8Array): this {
    let bytes = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
    if (!this.isBinary) {
      const nul = bytes.indexOf(0);
      this.isBinary = nul >= 0;
      const end = this.isBinary ? nul : bytes.length;
      const text = (this.pending + bytes.toString('latin1', 0, end)).replaceAll('\r\n', '\n');
      this.pending = !this.isBinary && text.endsWith('\r') ? '\r' : '';
      this.hash.update(this.pending ? text.slice(0, -1) : text, 'latin1');
      bytes = bytes.subarray(end);
    }
    this.hash.update(bytes);
    return this;
  }

  finish(): string {
    return this.hash.update(this.pending).digest('hex').slice(0, DIGEST_LENGTH);
  }
}

export function digestOfText(text: string): string {
  return new Digest().update(Buffer.from(text)).finish();
}

export async function digestOfFile(path: string): Promise<string> {
  const digest = new Digest();
  // Thousands of small files are read several times faster without a trip to the thread pool for each step.
  if (statSync(path).size <= MAX_HELD_BYTES) return digest.update(readFileSync(path)).finish();
  for await (const chunk of createReadStream(path)) digest.update(chunk as Buffer);
  return digest.finish();
}
