import { SaxesParser } from 'saxes';
import { unzip, zip } from './zip.js';

const SCHEMAS = 'http://schemas.openxmlformats.org';
export const WORD_TYPE = 'application/vnd.openxmlformats-officedocument.wordprocessingml.document';
export const NAMESPACES = Object.entries({
  w: `${SCHEMAS}/wordprocessingml/2006/main`,
  a: `${SCHEMAS}/drawingml/2006/main`,
  c: `${SCHEMAS}/drawingml/2006/chart`,
  wp: `${SCHEMAS}/drawingml/2006/wordprocessingDrawing`,
  m: `${SCHEMAS}/officeDocument/2006/math`,
  mc: `${SCHEMAS}/markup-compatibility/2006`,
  v: 'urn:schemas-microsoft-com:vml',
  dc: 'http://purl.org/dc/elements/1.1/',
})
  .map(([prefix, uri]) => `xmlns:${prefix}="${uri}"`)
  .join(' ');

export const xml = (root: string, content: string) =>
  `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\r\n<${root} ${NAMESPACES}>${content}</${root}>`;
export const run = (text: string, properties = '') =>
  `<w:r>${properties && `<w:rPr>${properties}</w:rPr>`}<w:t xml:space="preserve">${text}</w:t></w:r>`;
export const paragraph = (...content: string[]) => `<w:p>${content.join('')}</w:p>`;
export const say = (text: string) => paragraph(run(text));

export function relationships(related: [type: string, target: string][]) {
  const all = related.map(([type, target], index) => {
    const family =
      type === 'core-properties' ? 'package/2006/relationships/metadata' : 'officeDocument/2006/relationships';
    return `<Relationship Id="rId${index + 1}" Type="${SCHEMAS}/${family}/${type}" Target="${target}"/>`;
  });
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${all.join('')}</Relationships>`;
}

/** Each of `related` is a part in `word/` that is named for its type of relationship. */
export function wordEntries(body: string, related: Record<string, string> = {}, mainType = `${WORD_TYPE}.main+xml`) {
  const types = Object.keys(related);
  const ofFile = types.filter((type) => type === 'core-properties');
  const link = (type: string): [string, string] => [type, `/word/${type}.xml`];
  return {
    '[Content_Types].xml': `<Types xmlns="${SCHEMAS}/package/2006/content-types"><Default Extension="xml" ContentType="application/xml"/><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Override PartName="/word/document.xml" ContentType="${mainType}"/></Types>`,
    '_rels/.rels': relationships([['officeDocument', 'word/document.xml'], ...ofFile.map(link)]),
    'word/document.xml': xml('w:document', `<w:body>${body}</w:body>`),
    'word/_rels/document.xml.rels': relationships(types.filter((type) => !ofFile.includes(type)).map(link)),
    ...Object.fromEntries(types.map((type) => [`word/${type}.xml`, related[type]])),
  };
}

export const wordFile = (...parts: Parameters<typeof wordEntries>) => zip(wordEntries(...parts));

export interface Seen {
  /** The text of each paragraph, label and alt text. */
  texts: string[];
  /** Each stretch of letters with what formats or holds it. */
  formatted: [letters: string, format: string][];
  /** What must never change: field codes, deleted text and formulas. */
  code: string[];
  /** The elements that a reader would miss, in order. */
  objects: string[];
}

const HOLDERS = /^w:(?:hyperlink|ins|moveTo|sdt|fldSimple|txbxContent)$/;
const OBJECTS =
  /^w:(?:p|tbl|tc|br|drawing|pict|sym|fldChar|fldSimple|hyperlink|ins|del|moveFrom|moveTo|sdt|ruby|bookmark.*|commentRange.*|.*Reference)$/;
const UNSEEN_PROPERTIES = /^w:(?:lang|noProof|rtl|cs|bCs|iCs|szCs)$/;
const ALT_TEXT = /(?:docPr|cNvPr) (?:descr|title)$|^v:\w+ alt$/;

/** What a reader sees in each XML entry of a Word file. It shares nothing with the product, and needs the usual prefixes. */
export function seenInWord(file: Buffer): Map<string, Seen> {
  const entries = [...unzip(file)].filter(([name]) => name.endsWith('.xml'));
  return new Map(entries.map(([name, content]) => [name, seenIn(String(content))]));
}

function seenIn(source: string): Seen {
  const seen: Seen = { texts: [], formatted: [], code: [], objects: [] };
  const [path, paragraphs]: [string[], number[]] = [[], []];
  let format = '';
  const parser = new SaxesParser();
  parser.on('opentag', ({ name, attributes }) => {
    if (name === 'w:r' || name === 'a:r') format = '';
    if (name === 'w:p' || name === 'a:p') paragraphs.push(seen.texts.push('') - 1);
    if (OBJECTS.test(name) || (name === 'w:tab' && path.at(-1) === 'w:r')) seen.objects.push(name);
    const values = Object.entries(attributes).filter(([key]) => key !== 'w:hint' && key !== 'w:id');
    const isProperty = path.at(-1) === 'w:rPr' && !UNSEEN_PROPERTIES.test(name);
    if (isProperty && (name !== 'w:rFonts' || values.length > 0)) format += `${name}(${values.join(' ')})`;
    for (const [key, value] of values) if (value && ALT_TEXT.test(`${name} ${key}`)) seen.texts.push(value);
    path.push(name);
  });
  parser.on('closetag', () => {
    if (/^[wa]:p$/.test(path.pop()!)) paragraphs.pop();
  });
  parser.on('text', (text) => {
    const name = path.at(-1) ?? '';
    if (
      /^(?:w:instrText|w:delText|w:delInstrText|m:t|c:f)$/.test(name) ||
      (name === 'w:t' && path.includes('w:moveFrom'))
    ) {
      seen.code.push(text);
    } else if (name === 'dc:title' || (name === 'c:v' && path.includes('c:strCache'))) {
      seen.texts.push(text);
    } else if (name === 'w:t' || name === 'a:t') {
      seen.texts[paragraphs.at(-1)!] += text;
      const [letters, last] = [text.replace(/\s/g, ''), seen.formatted.at(-1)];
      const around = format + path.filter((each) => HOLDERS.test(each)).join();
      if (last?.[1] === around) last[0] += letters;
      else if (letters) seen.formatted.push([letters, around]);
    }
  });
  parser.write(source).close();
  return seen;
}
