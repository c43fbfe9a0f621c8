import { sourceOfBytes } from '../../../src/core/byte-source.js';
import { read } from '../../../src/formats/docx/reader.js';
import type { DocumentOptions } from '../../../src/formats/document.js';
import { wordFile } from '../../support/word.js';
import { unzip } from '../../support/zip.js';
import { type Engine, shout } from '../engines.js';

export const open = (file: Buffer, options: DocumentOptions = {}) => read(sourceOfBytes(file), options);

export async function translateFile(file: Buffer, engine: Engine = shout, target = 'es', options?: DocumentOptions) {
  const document = await open(file, options);
  const pieces: Uint8Array[] = [];
  for await (const piece of document.assemble(document.segments.map(engine), target)) {
    pieces.push(piece instanceof Uint8Array ? piece : file.subarray(piece.start, piece.end));
  }
  return Buffer.concat(pieces);
}

export const STYLES = `<w:docDefaults><w:rPrDefault><w:rPr><w:sz w:val="22"/><w:lang w:val="en-US" w:eastAsia="en-US"/></w:rPr></w:rPrDefault></w:docDefaults>
<w:style w:styleId="Titel1"><w:name w:val="heading 1"/><w:rPr><w:b/></w:rPr></w:style>`;

export const segmentsOf = async (body: string, options?: DocumentOptions) =>
  (await open(wordFile(body), options)).segments;

export const entryOf = (file: Buffer, name: string) => String(unzip(file).get(`word/${name}.xml`));
export const bodyOf = (file: Buffer) => /<w:body>(.*)<\/w:body>/s.exec(entryOf(file, 'document'))![1];
