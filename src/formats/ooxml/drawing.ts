import { isRightToLeft } from '../../core/languages.js';
import { WORD } from '../kit/standing.js';
import { wordSet } from '../kit/tags.js';
import { officeLanguage } from './languages.js';
import type { About, PartReading } from './part-reading.js';
import { copyOf, type Inline, type Style } from './runs.js';
import { escapeXml, type XmlElement } from './xml-tree.js';

/** Lists of a chart's labels. Its numbers are in other elements. */
const LABEL_LISTS = wordSet('c:strCache c:strLit c:multiLvlStrCache cx:strDim cx:txData');
const LABELS = wordSet('c:v cx:pt cx:v');
const RUN_PROPERTIES = wordSet('a:rPr a:endParaRPr a:defRPr');
const PARAGRAPH_DEFAULTS = /^a:(?:lvl\d|def)[pP]Pr$/;
/** The state of proofing and editing, which splits runs that look the same. */
const UNSEEN = /\s(?:lang|altLang|dirty|err|noProof|smtClean|smtId|bmk)\s*=\s*(?:"[^"]*"|'[^']*')/g;
const SHOWS_ON_SPACE = /\s(?:u="(?!none)|strike="(?!no))|[<:](?:highlight|hlinkClick)\b/;
const ROLES = new Map(Object.entries({ 'c:title': 'title', 'cx:title': 'title', 'a:tc': 'cell' }));
const MIRRORED: Record<string, string> = { l: 'r', r: 'l' };

/** Their letters are pictures. */
export const SYMBOL_FONT = /^(?:Symbol|Webdings|Wingdings(?: [23])?|MT Extra|ZapfDingbats)$/i;

/** Lets a format read its own elements. It gives `false` for one that it has read or leaves, or what to say of its text. */
export type Visitor = (element: XmlElement, about: About) => About | false | undefined;

/** Reads all the DrawingML in and below an element: shapes, tables, charts, SmartArt and alt text. */
export function readDrawing(reading: PartReading, element: XmlElement, about: About = {}, visit?: Visitor): void {
  const visited = visit?.(element, about);
  if (visited === false) return;
  const { name } = element;
  const role = ROLES.get(name);
  about = visited ?? (role ? { ...about, role } : about);
  if (name === 'a:p') {
    readParagraph(reading, element, about);
  } else if (LABEL_LISTS.has(name) || (name === 'c:tx' && element.child('c:v'))) {
    return readLabels(reading, element, { ...about, role: about.role ?? 'label' });
  } else if (name === 'c:trendline' && element.child('c:name')) {
    reading.addText(element.child('c:name')!, { ...about, role: 'label' });
  } else if (name === 'wp:docPr' || name.endsWith(':cNvPr')) {
    for (const attribute of ['title', 'descr']) reading.addAttribute(element, attribute, { ...about, role: 'alt' });
  } else if (name === 'a:hlinkClick') {
    reading.addAttribute(element, 'tooltip', { ...about, role: 'tooltip' });
  } else if (RUN_PROPERTIES.has(name) && element.attribute('lang')) {
    reading.followInAttributes(element, (target) => ({ lang: officeLanguage(target) }));
  } else if (name === 'a:tblPr' || (PARAGRAPH_DEFAULTS.test(name) && element.attribute('algn'))) {
    reading.followInAttributes(element, (target) => turned(reading, element, target));
  }
  for (const child of element.children) readDrawing(reading, child, about, visit);
}

function readLabels(reading: PartReading, element: XmlElement, about: About): void {
  if (LABELS.has(element.name)) reading.addText(element, about);
  for (const child of element.children) readLabels(reading, child, about);
}

/** The attributes that make something run the target's way. DrawingML's `l` and `r` are the sides of the page. */
function turned(
  reading: PartReading,
  properties: XmlElement | undefined,
  target: string,
  inheritsAlignment = true,
): Record<string, string | undefined> {
  const stated = properties?.attribute('rtl');
  const before = stated === undefined ? reading.isRightToLeft : stated === '1' || stated === 'true';
  const after = isRightToLeft(target);
  if (before === after) return after && stated === undefined ? { rtl: '1' } : {};
  const alignment = properties?.attribute('algn') ?? (after && !inheritsAlignment ? 'l' : '');
  return { rtl: after ? '1' : '0', algn: MIRRORED[alignment] };
}

export function readParagraph(
  reading: PartReading,
  paragraph: XmlElement,
  about: About,
  inheritsAlignment?: () => boolean,
): void {
  const content = paragraph.children.filter(({ name }) => name !== 'a:pPr' && name !== 'a:endParaRPr');
  if (content.length === 0) return;
  reading.addParagraph({ start: content[0]!.start, end: content.at(-1)!.end }, content.map(inlineOf), about);

  const properties = paragraph.child('a:pPr');
  const valuesFor = (target: string): Record<string, string | undefined> =>
    turned(reading, properties, target, inheritsAlignment?.());
  if (properties) return reading.followInAttributes(properties, valuesFor);
  reading.followTarget({ start: paragraph.start, end: paragraph.contentStart }, ({ target }) => {
    const { rtl, algn } = valuesFor(target);
    return rtl && `${paragraph.startTag}<${paragraph.prefix}pPr${algn ? ` algn="${algn}"` : ''} rtl="${rtl}"/>`;
  });
}

function inlineOf(element: XmlElement): Inline {
  if (element.name === 'a:br') return { kind: 'break', write: copyOf(element) };
  const text = element.name === 'a:r' && element.child('a:t');
  const properties = element.child('a:rPr');
  if (!text || SYMBOL_FONT.test(properties?.child('a:latin')?.attribute('typeface') ?? '')) {
    return { kind: 'opaque', standing: WORD, write: copyOf(element) };
  }
  return { kind: 'text', text: text.text, style: styleOf(element, properties, text) };
}

function styleOf(run: XmlElement, properties: XmlElement | undefined, text: XmlElement): Style {
  const key = properties?.markup.replace(UNSEEN, '').replace(/^<[^\s>]+\s*(?:\/>|><\/[^>]+>)$/, '') ?? '';
  return {
    key,
    showsOnSpace: SHOWS_ON_SPACE.test(key),
    write: (words, output) =>
      output.copy(run.start, text.contentStart) + escapeXml(words) + output.copy(text.contentEnd, run.end),
  };
}
