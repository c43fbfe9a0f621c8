import { crc32, deflateRawSync, inflateRawSync } from 'node:zlib';

export interface TestEntry {
  name: string;
  content: string | Buffer;
  stored?: boolean;
  /** Its sizes follow its data, as a streaming writer puts them. */
  descriptor?: boolean;
  /** Its sizes and offset are in a ZIP64 field. */
  zip64?: boolean;
  /** What the directory says of it, whatever is true. */
  claims?: { size?: number; crc?: number; offset?: number; flags?: number };
}

/** Little-endian numbers, each with its width in bytes. */
function numbers(...fields: [width: number, value: number][]) {
  return Buffer.concat(
    fields.map(([width, value]) => {
      const bytes = Buffer.alloc(width);
      bytes.writeUIntLE(value, 0, Math.min(width, 6));
      return bytes;
    }),
  );
}

export function zip(entries: TestEntry[] | Record<string, string | Buffer>): Buffer {
  const list: TestEntry[] = Array.isArray(entries)
    ? entries
    : Object.entries(entries).map(([name, content]) => ({ name, content }));
  const [locals, records]: Buffer[][] = [[], []];
  let offset = 0;
  for (const { name, content, stored, descriptor, zip64, claims = {} } of list) {
    const [bytes, fileName] = [Buffer.from(content), Buffer.from(name)];
    const data = stored ? bytes : deflateRawSync(bytes);
    const { size = bytes.length, crc = crc32(bytes), offset: at = offset, flags = descriptor ? 0x808 : 0x800 } = claims;
    const head = numbers([2, zip64 ? 45 : 20], [2, flags], [2, stored ? 0 : 8], [2, 0], [2, 0x21]);
    const sizes = numbers([4, crc], [4, data.length], [4, size]);
    const local = Buffer.concat([
      ...[Buffer.from('PK\x03\x04'), head, descriptor ? Buffer.alloc(12) : sizes],
      ...[numbers([2, fileName.length], [2, 0]), fileName, data],
      ...(descriptor ? [Buffer.from('PK\x07\x08'), sizes] : []),
    ]);
    const extra = zip64 ? numbers([2, 1], [2, 24], [8, size], [8, data.length], [8, at]) : Buffer.alloc(0);
    records.push(
      ...[Buffer.from('PK\x01\x02\x14\0'), head, zip64 ? numbers([4, crc], [4, 2 ** 32 - 1], [4, 2 ** 32 - 1]) : sizes],
      ...[numbers([2, fileName.length], [2, extra.length], [10, 0], [4, zip64 ? 2 ** 32 - 1 : at]), fileName, extra],
    );
    locals.push(local);
    offset += local.length;
  }
  const directory = Buffer.concat(records);
  const end = numbers([4, 0], [2, list.length], [2, list.length], [4, directory.length], [4, offset], [2, 0]);
  return Buffer.concat([...locals, directory, Buffer.from('PK\x05\x06'), end]);
}

/** Reads an archive without the product's code, in the directory's order, and tests each checksum. */
export function unzip(archive: Buffer): Map<string, Buffer> {
  const entries = new Map<string, Buffer>();
  const end = archive.lastIndexOf('PK\x05\x06');
  let at = archive.readUInt32LE(end + 16);
  for (let left = archive.readUInt16LE(end + 10); left > 0; left--) {
    const extra = at + 46 + archive.readUInt16LE(at + 28);
    const name = archive.toString('utf8', at + 46, extra);
    const isZip64 = archive.readUInt32LE(at + 42) === 2 ** 32 - 1;
    const length = archive.readUInt32LE(isZip64 ? extra + 12 : at + 20);
    const local = archive.readUInt32LE(isZip64 ? extra + 20 : at + 42);
    const start = local + 30 + archive.readUInt16LE(local + 26) + archive.readUInt16LE(local + 28);
    const data = archive.subarray(start, start + length);
    const content = archive.readUInt16LE(at + 10) === 0 ? data : inflateRawSync(data);
    if (crc32(content) !== archive.readUInt32LE(at + 16)) throw new Error(`${name} fails its checksum.`);
    entries.set(name, content);
    at = extra + archive.readUInt16LE(at + 30) + archive.readUInt16LE(at + 32);
  }
  return entries;
}
