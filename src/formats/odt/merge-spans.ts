import { applyEdits, type Edit } from '../kit/edits/edited-document.js';
import { attributeOf, type StartTag, wordSet } from '../kit/tags.js';
import { type OdfListener, scanOdf } from './scan-odf.js';
import { type Formatting, NAMED_STYLE, type Styles } from './styles.js';
import { ASIDES, isMarker, isUnread, PAIRS, PARAGRAPHS } from './vocabulary.js';

const UNKNOWN: Formatting = new Map();
const MOST_RESUMABLE = 8;
const GAPS = wordSet('text:s text:tab text:line-break');

/** A span that has ended, and that a later one may continue. */
interface Ended {
  /** What it changes, as one string. */
  look: string;
  changed: readonly string[];
  endTag: Edit;
}

interface Element {
  name: string;
  /** What text has here, as far as that is certain. */
  formatting: Formatting;
  /** The spans among its children that the next child could continue, the latest last. */
  resumable: Ended[];
  /** Within a shape or a comment, where text also takes formatting from the drawing. */
  drawn: boolean;
  unread: boolean;
  /** What follows it comes after a word, as it does after a field. */
  endsWord?: boolean;
  span?: Omit<Ended, 'endTag'> | 'dropped';
}

/**
 * The same text with the same look, in as few pieces as it takes, so that an engine gets whole words and only the marks
 * that matter. It also fills `styles`.
 */
export function mergeSpans(source: string, styles: Styles): string {
  const merger = new SpanMerger(source, styles);
  scanOdf(source, merger);
  return merger.edits.length === 0 ? source : [...applyEdits(source, merger.edits)].join('');
}

class SpanMerger implements OdfListener {
  readonly edits: Edit[] = [];
  private readonly open: Element[] = [];
  private afterWord = false;
  /** A `text:s` after a word. If a word follows as well, it is an ordinary space. */
  private loneSpace: Edit | undefined;

  constructor(
    private readonly source: string,
    private readonly styles: Styles,
  ) {}

  enter(tag: StartTag): void {
    const { name } = tag;
    const parent = this.open.at(-1);
    this.styles.notice(tag, parent?.name);
    const drawn =
      name === 'office:annotation' || (name.startsWith('draw:') && name !== 'draw:frame' && name !== 'draw:text-box');
    const element: Element = {
      name,
      formatting: UNKNOWN,
      resumable: [],
      drawn: drawn || (parent?.drawn ?? false),
      unread: (parent?.unread ?? false) || isUnread(tag),
    };
    this.open.push(element);
    if (!parent || element.unread) return;
    if (name === 'text:span') return this.enterSpan(tag, element, parent);
    // It only records where a page ended when the file was saved.
    if (name === 'text:soft-page-break' && this.isEmpty(tag) && parent.formatting !== UNKNOWN) return this.remove(tag);
    // A span that ran across one end of a tracked insertion would keep it from moving with its words.
    if (name.startsWith('text:change-')) parent.resumable.length = 0;
    if (isMarker(name) || isMarker(parent.name)) return;

    parent.resumable.length = 0;
    if (PAIRS.has(name)) return;
    if (!GAPS.has(name) && !PARAGRAPHS.has(name)) {
      const isWord = standsAsWord(tag);
      if (isWord && this.loneSpace) this.edits.push(this.loneSpace);
      element.endsWord = isWord || this.afterWord;
    }
    const isLone = name === 'text:s' && this.afterWord && (attributeOf(tag, 'text:c') ?? '1') === '1';
    this.loneSpace = isLone && this.isEmpty(tag) ? { start: tag.start, end: tag.end, text: ' ' } : undefined;
    this.afterWord = false;
    if (!PARAGRAPHS.has(name)) return;
    const isCertain = !element.drawn && attributeOf(tag, 'text:cond-style-name') === undefined;
    element.formatting = isCertain ? this.styles.ofParagraph(attributeOf(tag, 'text:style-name')) : new Map();
  }

  leave(start: number, end: number): void {
    const { name, span, endsWord } = this.open.pop()!;
    const endTag = { start, end, text: '' };
    if (span === 'dropped') this.edits.push(endTag);
    else if (span) this.open.at(-1)!.resumable.push({ ...span, endTag });
    if (PARAGRAPHS.has(name)) [this.afterWord, this.loneSpace] = [false, undefined];
    if (endsWord !== undefined) [this.afterWord, this.loneSpace] = [endsWord, undefined];
  }

  text(start: number, end: number): void {
    if (start === end) return;
    this.open.at(-1)!.resumable.length = 0;
    if (this.loneSpace && /\S/.test(this.source[start]!)) this.edits.push(this.loneSpace);
    this.loneSpace = undefined;
    this.afterWord = /\S/.test(this.source[end - 1]!);
  }

  private enterSpan(tag: StartTag, element: Element, parent: Element): void {
    const { resumable, formatting: around } = parent;
    if (tag.attributes.some(({ name }) => name !== 'text:style-name')) {
      resumable.length = 0;
      return;
    }
    const own = this.styles.ofSpan(attributeOf(tag, 'text:style-name'));
    const changes = [...own].filter(([name, value]) => isRelative(name, value) || around.get(name) !== value);
    if (changes.length === 0 || this.isEmpty(tag)) {
      Object.assign(element, { span: 'dropped', formatting: around, resumable });
      return this.remove(tag);
    }

    const look = JSON.stringify(changes.sort());
    element.span = { look, changed: changes.map(([name]) => name) };
    element.formatting = new Map(own.has(NAMED_STYLE) ? own : [...around, ...own]);
    const resumed = resumable.findIndex((ended) => ended.look === look);
    if (resumed >= 0) {
      this.edits.push(resumable.splice(resumed)[0]!.endTag);
      return this.remove(tag);
    }
    // An earlier span may go on around this one, if this one overrides all that it changes.
    const overrides = (name: string): boolean => own.has(name) && !isRelative(name, own.get(name)!);
    const surrounding = resumable.filter(({ changed }) => changed.every(overrides)).slice(-MOST_RESUMABLE);
    resumable.splice(0, Infinity, ...surrounding);
  }

  private remove({ start, end }: StartTag): void {
    this.edits.push({ start, end, text: '' });
  }

  private isEmpty(tag: StartTag): boolean {
    return this.source[tag.end - 2] === '/';
  }
}

/** A field, a note's number, or a picture that is set in the line. */
function standsAsWord(tag: StartTag): boolean {
  if (/^(?:draw|dr3d):/.test(tag.name)) return attributeOf(tag, 'text:anchor-type') === 'as-char';
  // LibreOffice drops a plain space after this kind of form field if there is one before it.
  if (tag.name === 'field:fieldmark') return false;
  return tag.name === 'text:note' || !ASIDES.has(tag.name);
}

/** Such a value builds on what is around it, so it neither repeats nor overrides that. */
function isRelative(name: string, value: string): boolean {
  return name === NAMED_STYLE || (name.includes('font-size') && (value.endsWith('%') || name.includes('-rel')));
}
