import { createHash } from 'node:crypto';
import type { BlobKey } from '../blobs/blobs.js';
import { readBytes, type ByteSource } from '../core/byte-source.js';
import { StartupError } from '../core/errors.js';

/*
 * A backup is a first line that names it, a row of entries, and the SHA-256 of all that. An entry is two 32-bit lengths,
 * that much JSON, and that many bytes. Unlike in tar, no size need be known ahead, and a file can be given up half-way.
 */
const SIGNATURE = Buffer.from('transplice backup 1\n');
const LENGTHS_BYTES = 8;
const DIGEST_BYTES = 32;
const READ_BYTES = 2 ** 20;

/** Comes first. Its bytes are a DUMP, by which a Redis can be asked whether it reads the others. */
export interface StartEntry {
  type: 'start';
  format: number;
  createdAt: string;
}

/** Replaces any earlier entry for the key. Its bytes are a DUMP, or none if the key has gone. */
export interface KeyEntry {
  type: 'key';
  key: string;
  expiresAt?: number;
}

/** A file, its chunks, and its end. It is not whole if it was erased while it was being copied. */
type FileEntry = { type: 'file'; key: BlobKey } | { type: 'chunk' } | { type: 'end of file'; isWhole: boolean };

export type Entry = (StartEntry | KeyEntry | FileEntry) & { bytes?: Uint8Array };

/** Its message names the cure. */
export class BackupError extends StartupError {}

export async function* writeArchive(entries: AsyncIterable<Entry>): AsyncGenerator<Uint8Array> {
  const hash = createHash('sha256').update(SIGNATURE);
  yield SIGNATURE;
  for await (const { bytes = new Uint8Array(), ...fields } of entries) {
    const json = Buffer.from(JSON.stringify(fields));
    const lengths = Buffer.alloc(LENGTHS_BYTES);
    lengths.writeUInt32BE(json.length, 0);
    lengths.writeUInt32BE(bytes.length, 4);
    for (const piece of [lengths, json, bytes]) {
      hash.update(piece);
      yield piece;
    }
  }
  yield hash.digest();
}

/** Throws unless the archive is exactly as it was written. */
export async function checkArchive(source: ByteSource): Promise<void> {
  if (!SIGNATURE.equals(await readBytes(source, 0, SIGNATURE.length))) {
    throw new BackupError('This is not a file that "transplice backup" of this release or an earlier one wrote.');
  }
  const end = Math.max(0, source.size - DIGEST_BYTES);
  const hash = createHash('sha256');
  for await (const chunk of source.stream(0, end)) hash.update(chunk);
  if (!hash.digest().equals(await readBytes(source, end))) {
    throw new BackupError('The backup is damaged or cut short. Nothing was changed.');
  }
}

/** For an archive that has been checked. */
export async function* readArchive(source: ByteSource): AsyncGenerator<Entry & { bytes: Buffer }> {
  let position = SIGNATURE.length;
  let ahead: Buffer = Buffer.alloc(0);
  const take = async (length: number): Promise<Buffer> => {
    if (ahead.length < length) ahead = await readBytes(source, position, position + Math.max(length, READ_BYTES));
    const taken = ahead.subarray(0, length);
    ahead = ahead.subarray(length);
    position += length;
    return taken;
  };
  while (position < source.size - DIGEST_BYTES) {
    const lengths = await take(LENGTHS_BYTES);
    const fields = JSON.parse(String(await take(lengths.readUInt32BE(0)))) as Entry;
    yield { ...fields, bytes: await take(lengths.readUInt32BE(4)) };
  }
}
