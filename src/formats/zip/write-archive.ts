import { constants, crc32, deflateRawSync } from 'node:zlib';
import type { ByteRange } from '../../core/byte-source.js';
import { CENTRAL_HEADER_BYTES, type Directory, LOCAL_HEADER_BYTES, type ZipEntry } from './directory.js';

// The layouts are those of https://pkware.cachefly.net/webdocs/casestudies/APPNOTE.TXT, section 4.3.
const SIGNATURES = { local: 0x04034b50, end: 0x06054b50 };
const OFFSET_FIELD = 42;
const IN_ZIP64_FIELD = 0xffffffff;
const ZIP64_FIELD_ID = 1;
const UTF8_NAME_FLAG = 0x800;
const VERSION_WITH_DEFLATE = 20;
export const METHODS = { stored: 0, deflated: 8 };

/** An entry with new content. */
export interface PackedEntry {
  /** Its local header and data. */
  bytes: Buffer;
  record: Buffer;
}

/** It keeps the entry's name, time and attributes. Its sizes are known, so it needs no data descriptor. */
export function packEntry({ name, header, record: oldRecord }: ZipEntry, content: Buffer): PackedEntry {
  // The fastest level, which Office uses too.
  const data = deflateRawSync(content, { level: constants.Z_BEST_SPEED });
  const fileName = Buffer.from(name);
  const local = Buffer.alloc(LOCAL_HEADER_BYTES);
  local.writeUInt32LE(SIGNATURES.local, 0);
  local.writeUInt16LE(VERSION_WITH_DEFLATE, 4);
  local.writeUInt16LE(fileName.length === name.length ? 0 : UTF8_NAME_FLAG, 6);
  local.writeUInt16LE(METHODS.deflated, 8);
  local.writeUInt16LE(header.lastModFileTime, 10);
  local.writeUInt16LE(header.lastModFileDate, 12);
  local.writeUInt32LE(crc32(content), 14);
  local.writeUInt32LE(data.length, 18);
  local.writeUInt32LE(content.length, 22);
  local.writeUInt16LE(fileName.length, 26);

  const record = Buffer.concat([oldRecord.subarray(0, CENTRAL_HEADER_BYTES), fileName]);
  // The record repeats the local header's fields, and then has no comment, disk number or offset as yet.
  local.copy(record, 6, 4);
  record.writeUInt32LE(0, 32);
  record.writeUInt32LE(0, OFFSET_FIELD);
  return { bytes: Buffer.concat([local, fileName, data]), record };
}

/** The entries in the source's order, so that a `mimetype` stays first. Those that are not `packed` are its ranges. */
export function* writeArchive(
  { entries, comment }: Directory,
  packed: ReadonlyMap<ZipEntry, PackedEntry>,
): Generator<Uint8Array | ByteRange> {
  const offsets = new Map<ZipEntry, number>();
  let offset = 0;
  let range: ByteRange | undefined;
  for (const entry of entries.toSorted((one, other) => one.start - other.start)) {
    offsets.set(entry, offset);
    const bytes = packed.get(entry)?.bytes;
    offset += bytes?.length ?? entry.end - entry.start;
    if (bytes) {
      if (range) yield range;
      range = undefined;
      yield bytes;
    } else {
      range = { start: range?.start ?? entry.start, end: entry.end };
    }
  }
  if (range) yield range;

  const records = Buffer.concat(
    entries.map((entry) => withOffset(packed.get(entry)?.record ?? entry.record, offsets.get(entry)!)),
  );
  const end = Buffer.alloc(22);
  end.writeUInt32LE(SIGNATURES.end, 0);
  end.writeUInt16LE(entries.length, 8);
  end.writeUInt16LE(entries.length, 10);
  end.writeUInt32LE(records.length, 12);
  end.writeUInt32LE(offset, 16);
  end.writeUInt16LE(comment.length, 20);
  yield Buffer.concat([records, end, comment]);
}

function withOffset(oldRecord: Buffer, offset: number): Buffer {
  const record = Buffer.from(oldRecord);
  const field = record.readUInt32LE(OFFSET_FIELD) === IN_ZIP64_FIELD ? zip64OffsetField(record) : undefined;
  if (field === undefined) record.writeUInt32LE(offset, OFFSET_FIELD);
  else record.writeBigUInt64LE(BigInt(offset), field);
  return record;
}

/** The ZIP64 field has only the numbers that the record leaves to it: the two sizes, then the offset. */
function zip64OffsetField(record: Buffer): number {
  let at = CENTRAL_HEADER_BYTES + record.readUInt16LE(28);
  while (record.readUInt16LE(at) !== ZIP64_FIELD_ID) at += 4 + record.readUInt16LE(at + 2);
  const sizes = [20, 24].filter((field) => record.readUInt32LE(field) === IN_ZIP64_FIELD);
  return at + 4 + 8 * sizes.length;
}
