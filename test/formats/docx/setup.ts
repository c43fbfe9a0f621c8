import { read } from '../../../src/formats/docx/reader.js';
import type { DocumentOptions } from '../../../src/formats/document.js';
import { wordFile } from '../../support/word.js';
import { unzip } from '../../support/zip.js';
import { archivesFor } from '../archives.js';

export const { open, translateFile } = archivesFor(read);

export const STYLES = `<w:docDefaults><w:rPrDefault><w:rPr><w:sz w:val="22"/><w:lang w:val="en-US" w:eastAsia="en-US"/></w:rPr></w:rPrDefault></w:docDefaults>
<w:style w:styleId="Titel1"><w:name w:val="heading 1"/><w:rPr><w:b/></w:rPr></w:style>`;

export const segmentsOf = async (body: string, options?: DocumentOptions) =>
  (await open(wordFile(body), options)).segments;

export const entryOf = (file: Buffer, name: string) => String(unzip(file).get(`word/${name}.xml`));
export const bodyOf = (file: Buffer) => /<w:body>(.*)<\/w:body>/s.exec(entryOf(file, 'document'))![1];
