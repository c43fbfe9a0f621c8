import yauzl, { type Entry, type ZipFile } from 'yauzl';
import type { ByteRange } from '../../core/byte-source.js';
import { GatewayError } from '../../core/errors.js';
import { damaged, LIMITS, passwordProtected, shortName, tooLarge, tooManyEntries } from './refusals.js';
import type { WindowedSource } from './windowed-source.js';

export const LOCAL_HEADER_BYTES = 30;
export const CENTRAL_HEADER_BYTES = 46;

/** Its range has the local header, the data and any data descriptor: all up to the next entry. */
export interface ZipEntry extends ByteRange {
  name: string;
  header: Entry;
  /** Its record in the central directory. */
  record: Buffer;
}

export interface Directory {
  /** In the directory's order, which need not be that of their data. */
  entries: ZipEntry[];
  comment: Buffer;
}

class Reader extends yauzl.RandomAccessReader {
  /** The source's own failure, which says nothing about the file. */
  failure: Error | undefined;

  constructor(private readonly source: WindowedSource) {
    super();
  }

  override read(
    buffer: Buffer,
    offset: number,
    length: number,
    position: number,
    done: (error: Error | null, bytesRead?: number) => void,
  ): void {
    this.source.read(position, position + length).then(
      (bytes) => done(null, bytes.copy(buffer, offset)),
      (error: Error) => done((this.failure = error)),
    );
  }
}

/** Lists an archive, and refuses one that is damaged or past the limits before anything is unpacked. */
export async function readDirectory(source: WindowedSource, size: number): Promise<Directory> {
  const reader = new Reader(source);
  try {
    return await list(await yauzl.fromRandomAccessReaderPromise(reader, size, { decodeStrings: false }), source);
  } catch (cause) {
    if (reader.failure ?? cause instanceof GatewayError) throw cause;
    if (String(cause).includes('encryption')) throw passwordProtected();
    throw damaged('it is cut off, or the list of its entries cannot be read', undefined, cause);
  }
}

async function list(zip: ZipFile, source: WindowedSource): Promise<Directory> {
  if (zip.entryCount > LIMITS.entries) throw tooManyEntries();
  // The types of yauzl call this offset a boolean.
  const cursor = (): number => Number(zip.readEntryCursor);
  const directoryStart = cursor();
  const entries: ZipEntry[] = [];
  let [recordStart, totalBytes] = [directoryStart, 0];
  for await (const header of zip.eachEntry()) {
    const name = yauzl.getFileNameLowLevel(header.generalPurposeBitFlag, header.fileNameRaw, header.extraFields, false);
    if (cursor() - directoryStart > LIMITS.directoryBytes) throw tooManyEntries();
    if (header.isEncrypted()) throw passwordProtected();
    if (yauzl.validateFileName(name)) throw damaged(`the name ${shortName(name)} leads out of the archive`, name);
    if (header.uncompressedSize > LIMITS.entryBytes) throw tooLarge(shortName(name), LIMITS.entryBytes, name);
    totalBytes += header.uncompressedSize;
    if (Math.max(totalBytes, zip.fileSize) > LIMITS.totalBytes) throw tooLarge('The file', LIMITS.totalBytes);
    const record = Buffer.from(await source.read(recordStart, cursor()));
    entries.push({ name, header, record, start: header.relativeOffsetOfLocalHeader, end: directoryStart });
    recordStart = cursor();
  }
  settleEnds(entries);
  // It is a Buffer where strings are not decoded.
  return { entries, comment: Buffer.from(zip.comment) };
}

function settleEnds(entries: readonly ZipEntry[]): void {
  const ordered = entries.toSorted((one, other) => one.start - other.start);
  ordered.forEach((entry, index) => {
    entry.end = Math.min(entry.end, ordered[index + 1]?.start ?? Infinity);
    const { fileNameLength, compressedSize } = entry.header;
    if (entry.start + LOCAL_HEADER_BYTES + fileNameLength + compressedSize > entry.end) {
      throw damaged(`${shortName(entry.name)} overlaps another entry`, entry.name);
    }
  });
}
