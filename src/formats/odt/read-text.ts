import { translateFlagOf } from '../html/vocabulary.js';
import type { Contexts } from '../kit/contexts.js';
import type { Reading } from '../kit/segments/segmenter.js';
import { attributeOf, type StartTag } from '../kit/tags.js';
import { type Treatment, Walker } from '../kit/walker.js';
import { XHTML } from '../xml/syntaxes.js';
import { scanOdf } from './scan-odf.js';
import {
  ASIDES,
  isMarker,
  isUnread,
  LABELS,
  PAIRS,
  PARAGRAPHS,
  PROSE_ATTRIBUTES,
  RANGE_IDS,
  RANGE_MARK,
  showsProse,
} from './vocabulary.js';

const ENDS_SENTENCE = /[.!?:]["'”’)]?(?:<\/text:span>)? $/;
const PLACE_ROLES = new Map([
  ['text:h', 'heading'],
  ['text:index-title', 'heading'],
  ['table:table-header-rows', 'heading'],
  ['text:note-body', 'footnote'],
  ['office:annotation', 'comment'],
  ['style:header', 'header'],
  ['style:footer', 'footer'],
  ['chart:title', 'title'],
  ['chart:subtitle', 'title'],
]);
const STYLE_ROLES = new Map([
  ['Title', 'title'],
  ['Subtitle', 'title'],
  ['Table_20_Heading', 'heading'],
  ...['Caption', 'Figure', 'Illustration', 'Table', 'Drawing'].map((name): [string, string] => [name, 'caption']),
]);

interface Element {
  name: string;
  /** Its text is prose. */
  prose: boolean;
  hasRole: boolean;
  /** What is left to do at its end tag. */
  ending: 'leave' | 'nothing' | 'markup';
  start: number;
}

/** Finds the prose of one entry: the body, the headers in styles.xml, the properties or a chart. */
export function readText(reading: Reading, contexts: Contexts): void {
  const walker = new OdfWalker(reading, contexts, pairedMarks(reading.source));
  scanOdf(reading.source, {
    enter: (tag) => walker.enterElement(tag),
    leave: (start, end) => walker.leaveElement(start, end),
    text: (start, end) => walker.inProse && walker.text(start, end, XHTML.text),
    cdata: (start, end) => walker.inProse && walker.cdata(start, end, XHTML.cdata, XHTML.text),
    markup: (start, end) => walker.inProse && walker.markup(start, end),
  });
}

/** The offsets of the start and end marks that nest as tags would. As a pair, an insertion moves with its words. */
function pairedMarks(source: string): Set<number> {
  const paired = new Set<number>();
  const started: { key: string; start: number }[][] = [];
  scanOdf(source, {
    enter(tag) {
      const [, kind, edge] = RANGE_MARK.exec(tag.name) ?? [];
      const siblings = started.at(-1);
      started.push([]);
      if (!kind || !siblings || source[tag.end - 2] !== '/') return;
      const key = `${kind} ${RANGE_IDS.map((name) => attributeOf(tag, name)).join()}`;
      if (edge === 'start') siblings.push({ key, start: tag.start });
      else if (siblings.at(-1)?.key === key) paired.add(siblings.pop()!.start).add(tag.start);
    },
    leave: () => started.pop(),
  });
  return paired;
}

class OdfWalker extends Walker {
  private readonly open: Element[] = [];
  private readonly source: string;

  constructor(
    reading: Reading,
    private readonly contexts: Contexts,
    private readonly paired: ReadonlySet<number>,
  ) {
    super(reading, XHTML.text);
    this.source = reading.source;
  }

  get inProse(): boolean {
    return this.open.at(-1)?.prose ?? false;
  }

  enterElement(tag: StartTag): void {
    const { name, start, end } = tag;
    const element: Element = { name, prose: false, hasRole: false, ending: 'leave', start };
    if (this.inProse && isMarker(name)) {
      element.ending = this.paired.has(start) ? 'nothing' : 'markup';
      if (element.ending === 'nothing' && name.endsWith('-start')) this.enter(start, end, { layout: 'inline' });
      else if (element.ending === 'nothing') this.leave(start, end);
    } else {
      const { prose, ...treatment } = this.treatmentOf(tag);
      element.prose = prose ?? false;
      this.enter(start, end, { ...treatment, translate: translateFlagOf(tag) });
    }
    for (const attribute of this.translating ? (PROSE_ATTRIBUTES.get(name) ?? []) : []) {
      const value = tag.locate(attribute);
      if (value) this.attributeValue(value.start, value.end, value.syntax);
    }
    const role = LABELS.get(name) ?? PLACE_ROLES.get(name) ?? styleRoleOf(tag);
    if (role) this.contexts.open(end, { role });
    element.hasRole = role !== undefined;
    this.open.push(element);
  }

  leaveElement(start: number, end: number): void {
    const element = this.open.pop()!;
    if (element.hasRole) this.contexts.close(start);
    if (element.ending === 'leave') this.leave(start, end);
    if (element.ending === 'markup') this.markup(element.start, end);
  }

  private treatmentOf(tag: StartTag): Treatment & { prose?: boolean } {
    const { name } = tag;
    const inSentence = this.inProse;
    // In a chart's table, this describes the range that the values came from.
    const isRange = name === 'draw:g' && this.open.at(-1)?.name === 'table:table-cell';
    if (isUnread(tag) || isRange) return { layout: inSentence ? 'aside' : 'block', content: 'skipped' };
    const prose = PARAGRAPHS.has(name) || LABELS.has(name);
    if (!inSentence) return { layout: 'block', prose };
    if (PAIRS.has(name)) return { layout: 'inline', prose: true };
    if (ASIDES.has(name) || /^(?:draw|dr3d):/.test(name)) return { layout: 'aside', prose };
    if (name === 'text:line-break') return { layout: 'lineBreak' };
    if (name === 'text:s') return { layout: this.isDoubledSpace(tag) ? 'aside' : 'block' };
    if (name === 'text:soft-page-break') return { layout: 'aside' };
    if (name === 'text:tab' || prose) return { layout: 'block', prose };
    // All else is a field. It is a word of its sentence, and its text is not.
    return showsProse(tag) ? { layout: 'word', prose: true } : { layout: 'word', content: 'skipped' };
  }

  /** A slip within a sentence. Any wider gap lays text out, and parts it. */
  private isDoubledSpace(tag: StartTag): boolean {
    const before = this.source.slice(Math.max(0, tag.start - 30), tag.start);
    const isSingle = (attributeOf(tag, 'text:c') ?? '1') === '1';
    return isSingle && / (?:<[^<>]*>)?$/.test(before) && !ENDS_SENTENCE.test(before);
  }
}

function styleRoleOf(tag: StartTag): string | undefined {
  return tag.name === 'text:p' ? STYLE_ROLES.get(attributeOf(tag, 'text:style-name') ?? '') : undefined;
}
