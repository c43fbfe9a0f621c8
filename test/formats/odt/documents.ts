import { unzip, zip } from '../../support/zip.js';
import { type Element, Seen, walk } from '../archives.js';

const OASIS = {
  office: 0,
  style: 0,
  text: 0,
  table: 0,
  chart: 0,
  draw: 'drawing',
  fo: 'xsl-fo-compatible',
  svg: 'svg-compatible',
};
const NAMESPACES = `${Object.entries(OASIS)
  .map(([prefix, name]) => `xmlns:${prefix}="urn:oasis:names:tc:opendocument:xmlns:${name || prefix}:1.0"`)
  .join(' ')} xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:officeooo="http://openoffice.org/2009/office"`;
export const TYPE = 'application/vnd.oasis.opendocument';

export const xml = (root: string, content: string) =>
  `<?xml version="1.0" encoding="UTF-8"?>\n<office:${root} ${NAMESPACES} office:version="1.2">${content}</office:${root}>`;
export const p = (content: string) => `<text:p>${content}</text:p>`;
export const span = (style: string, content: string) => `<text:span text:style-name="${style}">${content}</text:span>`;

const AUTOMATIC = Object.entries({
  typed: 'officeooo:rsid="01"',
  plain: 'fo:font-weight="normal" fo:language="en" fo:country="GB"',
  bold: 'fo:font-weight="bold"',
  boldLater: 'fo:font-weight="bold" officeooo:rsid="02"',
  serif: 'fo:font-family="Serif"',
  serifBold: 'fo:font-family="Serif" fo:font-weight="bold"',
}).map(
  ([name, set]) =>
    `<style:style style:name="${name}" style:family="text"><style:text-properties ${set}/></style:style>`,
);

export const manifest = (entries: string) =>
  `<manifest:manifest xmlns:manifest="urn:oasis:names:tc:opendocument:xmlns:manifest:1.0">${entries}</manifest:manifest>`;
export const listed = (path: string, type: string, content = '') =>
  `<manifest:file-entry manifest:full-path="${path}" manifest:media-type="${type}">${content}</manifest:file-entry>`;

export function odtEntries(body: string, styles = '') {
  const page = '<style:page-layout style:name="page"><style:page-layout-properties/></style:page-layout>';
  return {
    mimetype: `${TYPE}.text`,
    'META-INF/manifest.xml': manifest(listed('/', `${TYPE}.text`)),
    'content.xml': xml(
      'document-content',
      `<office:automatic-styles>${AUTOMATIC.join('')}</office:automatic-styles><office:body><office:text>${body}</office:text></office:body>`,
    ),
    'styles.xml': xml(
      'document-styles',
      styles || `<office:styles/><office:automatic-styles>${page}</office:automatic-styles>`,
    ),
  };
}

export const odtFile = (...parts: Parameters<typeof odtEntries>) => zip(odtEntries(...parts));

const SHOWN =
  /^(?:text:(?:[ph]|span|a|index-title-template|title|subject|description|keywords|bookmark-ref)|svg:(?:title|desc)|dc:(?:title|subject|description)|meta:keyword)$/;
const LOOKS = {
  'fo:font-weight': 'normal',
  'fo:font-style': 'normal',
  'fo:font-family': '',
  'fo:background-color': '',
};
const REARRANGED = /^(?:text:(?:span|s|soft-page-break)|style:.*)$/;

/** What a reader sees in each entry. It shares nothing with the product, and needs the usual prefixes. */
export function seenInOdt(file: Buffer) {
  const entries = [...unzip(file)].filter(([name]) => /(?:content|styles|meta)\.xml$/.test(name));
  return new Map(entries.map(([name, content]) => [name, seenIn(String(content))]));
}

function seenIn(source: string) {
  const seen = new Seen();
  const styles = new Map<string, Record<string, string>>();
  const insertions = new Set<string>();
  let spaces = 0;
  function lookOf(path: Element[]) {
    const inParagraph = path.slice(path.findLastIndex(({ name }) => /^text:[ph]$/.test(name)));
    const set = Object.assign(
      {},
      LOOKS,
      ...inParagraph.map(({ attributes }) => styles.get(attributes['text:style-name'])),
    );
    const holders = path.map(({ name }) => name).filter((name) => name !== 'text:span');
    return [...Object.keys(LOOKS).map((name) => set[name]), ...holders, ...insertions].join();
  }
  walk(
    source,
    (path) => {
      const { name, attributes } = path.at(-1)!;
      if (name === 'style:text-properties') styles.set(path.at(-2)!.attributes['style:name'] ?? 'default', attributes);
      if (name === 'text:change-start') insertions.add(attributes['text:change-id']);
      if (name === 'text:change-end') insertions.delete(attributes['text:change-id']);
      if (/^text:(?:[phs]|tab|line-break)$/.test(name)) seen.show(' ');
      if (name === 'text:s') spaces += Number(attributes['text:c'] ?? 1) - 1;
      if (!REARRANGED.test(name)) seen.kept.push(name);
    },
    (text, path) => {
      const flag = path.findLast(({ attributes }) => attributes['its:translate'])?.attributes['its:translate'];
      const isUnread = path.some(
        ({ name, attributes }) =>
          name === 'text:tracked-changes' || name === 'draw:g' || attributes['office:value-type'] === 'float',
      );
      const { name } = path.at(-1)!;
      if (SHOWN.test(name) && flag !== 'no' && !isUnread) seen.show(text, lookOf(path));
      else if (text.trim() && name !== 'dc:language') seen.kept.push(text);
    },
  );
  seen.kept.push(`${spaces} further spaces`);
  return seen;
}
