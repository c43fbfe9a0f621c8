import { isUtf8 } from 'node:buffer';
import type { Document, DocumentOptions } from '../document.js';
import type { BinaryReader } from '../format.js';
import { read as readHtml } from '../html/reader.js';
import { readSpliced, type SplicedDocument } from '../kit/spliced-document.js';
import { findContexts } from '../xml/find-contexts.js';
import { readXml } from '../xml/read-xml.js';
import { Archive } from '../zip/archive.js';
import { inArchive, joinParts, type Part } from '../zip/join-parts.js';
import { inEntry } from '../zip/refusals.js';
import { leaveNumerals } from './leave-numerals.js';
import { EXPECTED, readPublications, type Resource } from './publication.js';
import { readNcx, readPackage } from './read-metadata.js';
import { styleElementRewrites, styleRewrites } from './style-sheets.js';

type ReadEntry = (source: string, options: DocumentOptions, language: string | undefined) => Document;

const readPage: ReadEntry = (source, options, language) => {
  function read(document: SplicedDocument): void {
    readXml(document);
    if (options.updateLang === false) return;
    for (const rewrite of styleElementRewrites(source, language)) document.splices.rewrites.push(rewrite);
  }
  return readSpliced(source, options, { read, findContexts });
};

const readStyleSheet: ReadEntry = (source, options, language) =>
  readSpliced(source, options, {
    read({ source: css, splices }) {
      if (options.updateLang === false) return;
      for (const rewrite of styleRewrites(css, language)) splices.rewrites.push(rewrite);
    },
  });

/** Converters call XHTML "text/html". Only a page that is no XML is read as HTML, where `<title/>` would never end. */
const readHtmlPage: ReadEntry = (source, options, language) =>
  /^<\?xml\s|\sxmlns=/.test(source.slice(0, 1000)) ? readPage(source, options, language) : readHtml(source, options);

const READERS = new Map<string, ReadEntry>([
  ['application/xhtml+xml', readPage],
  ['image/svg+xml', readPage],
  ['application/x-dtbook+xml', readPage],
  ['text/x-oeb1-document', readPage],
  ['text/html', readHtmlPage],
  ['application/x-dtbncx+xml', readNcx],
  ['text/css', readStyleSheet],
]);

export const read: BinaryReader = async (bytes, options) => {
  const archive = await Archive.open(bytes, EXPECTED);
  const parts = new Map<string, Part>();
  for (const publication of await readPublications(archive)) {
    const { name, source } = publication;
    const document = inEntry(name, () => readPackage(publication, options));
    parts.set(name.toLowerCase(), { name, source, document });
    for (const resource of publication.resources) {
      if (parts.has(resource.name.toLowerCase())) continue;
      const part = await readResource(archive, resource, options, options.from ?? publication.language);
      if (part) parts.set(resource.name.toLowerCase(), part);
    }
  }
  return inArchive(archive, leaveNumerals(joinParts([...parts.values()])));
};

async function readResource(
  archive: Archive,
  { name, mediaType, inSpine }: Resource,
  options: DocumentOptions,
  language: string | undefined,
): Promise<Part | undefined> {
  const readEntry = READERS.get(mediaType) ?? (inSpine && /\.x?html?$/i.test(name) ? readHtmlPage : undefined);
  // Manifests often list files that were removed since, and readers pass over them. A missing chapter is damage.
  if (!readEntry || !(inSpine || archive.has(name))) return undefined;
  let source: string;
  if (readEntry === readStyleSheet) {
    const css = await archive.read(name);
    if (!isUtf8(css)) return undefined;
    source = css.toString();
  } else {
    source = await archive.readXml(name);
  }
  if (mediaType === 'image/svg+xml' && !/<(?:\w+:)?(?:text|title|desc|foreignObject|flowRoot)\b/.test(source)) {
    return undefined;
  }
  return { name, source, document: inEntry(name, () => readEntry(source, options, language)) };
}
