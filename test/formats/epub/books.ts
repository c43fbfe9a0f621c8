import { unzip, zip } from '../../support/zip.js';
import { Seen, walk } from '../archives.js';

export const page = (body: string, head = '') =>
  `<?xml version="1.0" encoding="UTF-8"?>\n<html xmlns="http://www.w3.org/1999/xhtml" xml:lang="en"><head><title>A page</title>${head}</head><body>${body}</body></html>`;

interface Book {
  version?: '2.0' | '3.0';
  language?: string;
  chapter?: string;
  metadata?: string;
  spine?: string;
  css?: string;
  /** Further entries, or others in the place of these. */
  entries?: Record<string, string | Buffer>;
}

const CHAPTER = `<h1 id="top">The first night</h1><p>It was a <em>dark</em> night, and <code>rain()</code> fell.</p>
<p><img src="map.svg" alt="A small map"/></p>`;
const NAV = `<nav xmlns:epub="http://www.idpf.org/2007/ops" epub:type="toc"><ol><li><a href="text/one%20night.xhtml">The first
  night</a></li></ol></nav>`;
const NCX = `<ncx xmlns="http://www.daisy.org/z3986/2005/ncx/" version="2005-1" xml:lang="en"><head><meta name="dtb:uid" content="my book"/></head>
<docTitle><text>Dark nights</text></docTitle><docAuthor><text>Rose White</text></docAuthor><navMap><navPoint id="a" playOrder="1">
<navLabel><text>The first night</text></navLabel><content src="text/one%20night.xhtml"/></navPoint></navMap></ncx>`;

export function book({ version = '3.0', language = 'en', metadata = '', spine = '', ...more }: Book = {}) {
  const item = (id: string, href: string, type: string, rest = '') =>
    `<item id="${id}" href="${href}" media-type="${type}"${rest}/>`;
  const isThird = version === '3.0';
  const entries = {
    'META-INF/container.xml': `<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container" version="1.0"><rootfiles><rootfile full-path="book/package.opf" media-type="application/oebps-package+xml"/></rootfiles></container>`,
    'book/package.opf': `<package xmlns="http://www.idpf.org/2007/opf" version="${version}" unique-identifier="id"><metadata xmlns:dc="http://purl.org/dc/elements/1.1/">
      <dc:identifier id="id">my book</dc:identifier><dc:title>Dark nights</dc:title><dc:creator>Rose White</dc:creator><dc:language>${language}</dc:language>
      ${isThird ? '<meta property="dcterms:modified">2020-01-01T00:00:00Z</meta>' : ''}${metadata}</metadata><manifest>
      ${item('ncx', 'toc.ncx', 'application/x-dtbncx+xml')}${item('map', 'text/map.svg', 'image/svg+xml')}${item('css', 'style.css', 'text/css')}
      ${isThird ? item('nav', 'nav.xhtml', 'application/xhtml+xml', ' properties="nav"') : ''}
      ${item('one', 'text/one%20night.xhtml', 'application/xhtml+xml')}</manifest><spine toc="ncx"${spine}><itemref idref="one"/></spine></package>`,
    'book/toc.ncx': NCX,
    ...(isThird && { 'book/nav.xhtml': page(NAV) }),
    'book/style.css': more.css ?? 'p { margin: 0 }',
    'book/text/one night.xhtml': page(more.chapter ?? CHAPTER),
    'book/text/map.svg': `<svg xmlns="http://www.w3.org/2000/svg" version="1.1" width="90" height="20"><text y="15">The <tspan font-weight="bold">old</tspan> mill</text></svg>`,
    ...more.entries,
  };
  return zip([
    { name: 'mimetype', content: 'application/epub+zip', stored: true },
    ...Object.entries(entries).map(([name, content]) => ({ name, content })),
  ]);
}

const UNREAD = /^(?:code|pre|style|script|rp|docAuthor|pageTarget)$/;

/** What a reader sees in each entry of a book. It shares nothing with the product. */
export function seenInBook(file: Buffer) {
  const entries = [...unzip(file)].filter(([name]) => /\.(?:xhtml|svg|ncx|opf)$/.test(name));
  return new Map(entries.map(([name, content]) => [name, seenIn(String(content), name.endsWith('.opf'))]));
}

function seenIn(source: string, isPackage: boolean) {
  const seen = new Seen();
  walk(
    source,
    (path) => {
      const { name, attributes } = path.at(-1)!;
      seen.kept.push(`${name} ${attributes.id} ${attributes.href ?? attributes.src}`);
      for (const text of [attributes.alt, attributes.title]) if (text) seen.show(` ${text} `, 'attribute');
    },
    (text, path) => {
      const names = path.map(({ name }) => name);
      const isShown = isPackage
        ? /^dc:(?:title|description|subject)$/.test(names.at(-1)!) || /[\u0600-\u06FF]/.test(text)
        : !names.some((name) => UNREAD.test(name)) &&
          !path.slice(2).some(({ attributes }) => attributes.lang === 'fr' || attributes['xml:lang'] === 'fr');
      if (isShown) seen.show(text, names.join());
      else if (text.trim() && names.at(-1) !== 'dc:language') seen.kept.push(text);
    },
  );
  return seen;
}
