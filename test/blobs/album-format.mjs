// A tiny binary format, which a gateway gains when it is started with --import of this file.
// An album is a row of entries: a letter (C for a caption, P for a picture), a length in four bytes, and the content.
import { isMainThread } from 'node:worker_threads';
import { readBytes } from '../../dist/src/core/byte-source.js';
import { GatewayError } from '../../dist/src/core/errors.js';
import { FORMAT_IDS, FORMATS } from '../../dist/src/formats/registry.js';

async function read(source) {
  if (isMainThread) throw new Error('A binary format was read on the main thread.');
  const entries = [];
  for (let start = 0; start < source.size; start = entries.at(-1).end) {
    const head = await readBytes(source, start, start + 5);
    const kind = head.toString('latin1', 0, 1);
    if (!'CP'.includes(kind)) {
      throw new GatewayError('malformed_document', 'This is no album.', { section: `entry ${entries.length + 1}` });
    }
    const end = start + 5 + head.readUInt32BE(1);
    entries.push({ start, end, caption: kind === 'C' && String(await readBytes(source, start + 5, end)) });
  }
  const captions = entries.filter(({ caption }) => caption);
  return {
    segments: captions.map(({ caption }) => caption),
    warnings: [],
    placeOf: (segment) => ({ section: `entry ${entries.indexOf(captions[segment]) + 1}` }),
    contextOf: () => ({}),
    async *assemble(translations) {
      let segment = 0;
      for (const { start, end, caption } of entries) {
        if (!caption) {
          yield { start, end };
          continue;
        }
        const entry = Buffer.from(`C____${translations[segment++]}`);
        entry.writeUInt32BE(entry.length - 5, 1);
        yield entry;
      }
    },
  };
}

FORMAT_IDS.push('album');
FORMATS.push({
  id: 'album',
  name: 'Album',
  extensions: ['.album'],
  mediaTypes: ['application/x-album'],
  options: [],
  binary: true,
  load: async () => read,
});
