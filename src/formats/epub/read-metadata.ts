import { isRightToLeft, matchLanguage } from '../../core/languages.js';
import type { Document, DocumentOptions } from '../document.js';
import { languageOf } from '../html/language/source-language.js';
import { walkHtml } from '../html/read-html.js';
import { Contexts } from '../kit/contexts.js';
import { embed } from '../kit/embedding.js';
import { markupReading } from '../kit/markup-reading.js';
import { Segmenter } from '../kit/segments/segmenter.js';
import { readSpliced, type SplicedDocument } from '../kit/spliced-document.js';
import type { Rewrite } from '../kit/splices.js';
import type { Syntax } from '../kit/syntax.js';
import { offsetForAttribute, type StartTag } from '../kit/tags.js';
import { CDATA_CLOSE, CDATA_OPEN } from '../kit/walker.js';
import { WithheldText } from '../kit/withheld-text.js';
import { type ListedElement, listElements } from '../xml/list-elements.js';
import { looksLikeHtml } from '../xml/looks-like-html.js';
import { scanXml } from '../xml/scan-xml.js';
import { AROUND_HTML, XHTML } from '../xml/syntaxes.js';
import type { Publication } from './publication.js';
import { mayRunVertically } from './style-sheets.js';

const PROGRESSION = 'page-progression-direction';
/** EPUB 2 has no place for these, so books keep them as calibre does. */
const CALIBRE_TITLES = ['calibre:title_sort', 'calibre:series'];
const ROLES = new Map([
  ['title', 'title'],
  ['description', 'description'],
  ['subject', 'keyword'],
  ['belongs-to-collection', 'title'],
  ['schema:accessibilitySummary', 'description'],
]);

/** The package document. Its identifier, its dates and the names of people stay. */
export function readPackage({ source, elements, language }: Publication, options: DocumentOptions): Document {
  const from = options.from ?? language;
  const idsOf = (wanted: string): Set<string> =>
    new Set(elements.filter(({ name }) => name === wanted).map(({ attribute }) => `#${attribute('id')}`));
  const titles = idsOf('title');
  // A subject with an authority is a heading in somebody's scheme.
  const fromSchemes = new Set(
    elements.filter(({ attribute }) => attribute('property') === 'authority').map((each) => each.attribute('refines')),
  );

  function roleOf({ name, tag, attribute }: ListedElement): string | undefined {
    const own = languageOf(tag);
    if (own && from && !matchLanguage(own, [from])) return undefined;
    if (attribute('opf:authority') ?? fromSchemes.has(`#${attribute('id')}`)) return undefined;
    if (name !== 'meta') return ROLES.get(name.toLowerCase());
    const property = attribute('property') ?? '';
    const restatesTitle = ['alternate-script', 'file-as'].includes(property) && titles.has(attribute('refines') ?? '');
    return restatesTitle ? 'title' : ROLES.get(property);
  }

  return readListed(source, elements, options, roleOf, (document, readValue) => {
    for (const { name, tag, attribute } of elements) {
      if (name === 'reference') readValue(tag, 'title');
      if (name === 'meta' && CALIBRE_TITLES.includes(attribute('name') ?? '')) readValue(tag, 'content');
    }
    if (options.updateLang === false) return;
    document.splices.rewrites.push(...languageRewrites(source, elements), ...spineRewrites(source, elements, from));
  });
}

/** The table of contents of EPUB 2. The author's name and the numbers of pages stay. */
export function readNcx(source: string, options: DocumentOptions): Document {
  return readListed(source, listElements(source), options, ({ name, parent }) => {
    if (name !== 'text' || parent?.name === 'docAuthor' || parent?.parent?.name === 'pageTarget') return undefined;
    return parent?.name === 'docTitle' ? 'title' : 'heading';
  });
}

type ReadValue = (tag: StartTag, attribute: string) => void;

/** Sends the text of the elements that have a role, which may be HTML, and lets their language follow the target. */
function readListed(
  source: string,
  elements: readonly ListedElement[],
  options: DocumentOptions,
  roleOf: (element: ListedElement) => string | undefined,
  readMore?: (document: SplicedDocument, readValue: ReadValue) => void,
): Document {
  const contexts = new Contexts();
  function read(document: SplicedDocument): void {
    const reading = markupReading(document, new WithheldText());
    const readText = (start: number, end: number, syntax: Syntax): void => {
      const segmenter = new Segmenter(document, syntax);
      segmenter.text(start, end);
      segmenter.boundary();
    };
    const open: (string | undefined)[] = [];
    const readContent = (start: number, end: number, kind: 'text' | 'cdata'): void => {
      if (!open.at(-1)) return;
      if (!looksLikeHtml(source.slice(start, end), kind)) readText(start, end, XHTML[kind]);
      else walkHtml(embed(reading, [start, end], AROUND_HTML[kind]), options.from);
    };
    let index = 0;
    scanXml(source, {
      enter(tag) {
        const own = roleOf(elements[index++]!);
        const role = own ?? open.at(-1);
        if (role) contexts.open(tag.end, { role });
        const follows = own ?? (open.length === 0 || elements[index - 1]!.name === 'navLabel');
        if (follows && options.updateLang !== false) document.splices.rewrites.push(...followTarget(tag));
        open.push(role);
      },
      leave: (start) => open.pop() && contexts.close(start),
      text: (start, end) => readContent(start, end, 'text'),
      cdata: (start, end) => readContent(start + CDATA_OPEN.length, end - CDATA_CLOSE.length, 'cdata'),
      markup() {},
    });
    readMore?.(document, (tag, attribute) => {
      const value = tag.locate(attribute);
      if (value) readText(value.start, value.end, value.syntax);
    });
  }
  return readSpliced(source, options, { read, findContexts: () => contexts });
}

function directionOf(target: string): string {
  return isRightToLeft(target) ? 'rtl' : 'ltr';
}

function followTarget(tag: StartTag): Rewrite[] {
  const [language, direction] = [tag.locate('xml:lang'), tag.locate('dir')];
  return [
    ...(language ? [{ start: language.start, end: language.end, write: (target: string) => target }] : []),
    ...(direction ? [{ start: direction.start, end: direction.end, write: directionOf }] : []),
  ];
}

/** The first language is the book's. Any others are those of passages, which stay as they are. */
function languageRewrites(source: string, elements: readonly ListedElement[]): Rewrite[] {
  const stated = elements.find(({ name }) => name.toLowerCase() === 'language');
  if (!stated || source[stated.tag.end - 2] === '/') return [];
  return [{ start: stated.tag.end, end: stated.contentEnd, write: (target) => target }];
}

function spineRewrites(source: string, elements: readonly ListedElement[], from: string | undefined): Rewrite[] {
  const textOf = ({ tag, contentEnd }: ListedElement): string => source.slice(tag.end, contentEnd).trim();
  const spine = elements.find(({ name }) => name === 'spine');
  // In a fixed layout one picture may lie across two pages, and its halves must not change places.
  const isFixed = elements.some(
    (each) => each.attribute('property') === 'rendition:layout' && textOf(each) === 'pre-paginated',
  );
  if (!spine || isFixed) return [];
  const stated = spine.tag.locate(PROGRESSION);
  if (stated) {
    const write = (target: string): string | undefined =>
      from && mayRunVertically(from) && mayRunVertically(target) ? undefined : directionOf(target);
    return [{ start: stated.start, end: stated.end, write }];
  }
  // EPUB 2 has no such attribute.
  if (!elements[0]!.attribute('version')?.startsWith('3')) return [];
  const offset = offsetForAttribute(source, spine.tag);
  const write = (target: string): string | undefined => (isRightToLeft(target) ? ` ${PROGRESSION}="rtl"` : undefined);
  return [{ start: offset, end: offset, write }];
}
