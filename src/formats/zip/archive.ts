import { crc32, inflateRawSync } from 'node:zlib';
import type { ByteRange, ByteSource } from '../../core/byte-source.js';
import { XML_ENCODING } from '../../core/encodings.js';
import { GatewayError } from '../../core/errors.js';
import { decodeDocument } from '../decode-document.js';
import { type Directory, LOCAL_HEADER_BYTES, readDirectory, type ZipEntry } from './directory.js';
import { damaged, inEntry, LIMITS, refuseOtherDocument, shortName, tooLarge } from './refusals.js';
import { WindowedSource } from './windowed-source.js';
import { METHODS, packEntry, type PackedEntry, writeArchive } from './write-archive.js';

const BYTE_ORDER_MARK = '\uFEFF';
/** How much of what is only copied is unpacked as well, to find damage. A large file's pictures are not worth it. */
const CHECKED_BYTES = 32 * 1024 * 1024;

export type ChangedEntry = readonly [name: string, text: string];

/** A zip archive. Names are matched whatever their case, as Office matches them. */
export class Archive {
  private readonly byName = new Map<string, ZipEntry>();
  private readonly alreadyRead = new Set<ZipEntry>();
  private readonly withByteOrderMark = new Set<ZipEntry>();
  private bytesRead = 0;

  private constructor(
    private readonly source: WindowedSource,
    private readonly size: number,
    private readonly directory: Directory,
  ) {
    for (const entry of directory.entries) {
      const key = entry.name.toLowerCase();
      if (this.byName.has(key)) throw damaged(`it has ${shortName(entry.name)} twice`, entry.name);
      this.byName.set(key, entry);
    }
  }

  /** `expected` completes "This is not …", as "a Word document" does. */
  static async open(bytes: ByteSource, expected: string): Promise<Archive> {
    const source = new WindowedSource(bytes);
    const opening = (await source.read(0, 1024)).toString('latin1');
    if (!opening.startsWith('PK')) {
      refuseOtherDocument(opening);
      throw notOfFormat(expected, bytes.size === 0 ? 'it is empty' : 'it is no zip archive');
    }
    return new Archive(source, bytes.size, await readDirectory(source, bytes.size));
  }

  get names(): string[] {
    return this.directory.entries.map(({ name }) => name);
  }

  has(name: string): boolean {
    return this.byName.has(name.toLowerCase());
  }

  async read(name: string): Promise<Buffer> {
    const entry = this.entry(name);
    const size = entry.header.uncompressedSize;
    if (size > LIMITS.readEntryBytes) throw tooLarge(shortName(name), LIMITS.readEntryBytes, name);
    if (!this.alreadyRead.has(entry)) this.bytesRead += size;
    if (this.bytesRead > LIMITS.readTotalBytes) throw tooLarge("The file's text and markup", LIMITS.readTotalBytes);
    this.alreadyRead.add(entry);
    return this.unpack(entry);
  }

  /** The text has no byte order mark and declares UTF-8 or nothing, since that is how it is written if it changes. */
  async readXml(name: string): Promise<string> {
    const bytes = await this.read(name);
    let text = inEntry(name, () => decodeDocument(bytes, 'xml'));
    if (text.startsWith(BYTE_ORDER_MARK)) {
      this.withByteOrderMark.add(this.entry(name));
      text = text.slice(1);
    }
    const declared = XML_ENCODING.exec(text);
    if (!declared || /^utf-8$/i.test(declared[1]!)) return text;
    const [start, end] = declared.indices![1]!;
    return `${text.slice(0, start)}UTF-8${text.slice(end)}`;
  }

  async checkUnreadEntries(): Promise<void> {
    let room = CHECKED_BYTES;
    for (const entry of this.directory.entries) {
      const size = Math.max(entry.header.uncompressedSize, entry.header.compressedSize);
      if (this.alreadyRead.has(entry) || size > room / 4) continue;
      room -= size;
      await this.unpack(entry);
    }
  }

  /** The archive with these entries changed. Each is packed as it comes, so only one need be held as text. */
  *write(changes: Iterable<ChangedEntry>): Generator<Uint8Array | ByteRange> {
    const packed = new Map<ZipEntry, PackedEntry>();
    for (const [name, text] of changes) {
      const entry = this.entry(name);
      const content = Buffer.from(this.withByteOrderMark.has(entry) ? BYTE_ORDER_MARK + text : text);
      packed.set(entry, packEntry(entry, content));
    }
    if (packed.size === 0) yield { start: 0, end: this.size };
    else yield* writeArchive(this.directory, packed);
  }

  private entry(name: string): ZipEntry {
    const entry = this.byName.get(name.toLowerCase());
    if (!entry) throw damaged(`${shortName(name)} is missing`, name);
    return entry;
  }

  private async unpack({ name, header, start, end }: ZipEntry): Promise<Buffer> {
    const unreadable = (cause?: unknown): GatewayError => damaged(`${shortName(name)} cannot be unpacked`, name, cause);
    const local = await this.source.read(start, start + LOCAL_HEADER_BYTES);
    const dataStart = start + LOCAL_HEADER_BYTES + local.readUInt16LE(26) + local.readUInt16LE(28);
    const { compressedSize, uncompressedSize, compressionMethod } = header;
    const isPlausible = dataStart + compressedSize <= end && compressedSize <= 2 * uncompressedSize + 1024;
    if (local.toString('latin1', 0, 4) !== 'PK\x03\x04' || !isPlausible) throw unreadable();
    let content = await this.source.read(dataStart, dataStart + compressedSize);
    if (compressionMethod !== METHODS.stored && compressedSize > 0) {
      try {
        // An entry that understates its size is stopped at that size.
        content = inflateRawSync(content, { maxOutputLength: uncompressedSize + 1, chunkSize: uncompressedSize + 64 });
      } catch (cause) {
        throw unreadable(cause);
      }
    }
    if (content.length !== uncompressedSize || crc32(content) !== header.crc32) throw unreadable();
    return content;
  }
}

/** For a file that is whole, but not what its name or stated format says. */
export function notOfFormat(expected: string, reason: string): GatewayError {
  const message = `This is not ${expected}: ${reason}. Check the file, its name and any stated format.`;
  return new GatewayError('malformed_document', message);
}
