import { ASIDE, BRANCH, type Standing, WORD } from '../kit/standing.js';
import { wordSet } from '../kit/tags.js';
import { SYMBOL_FONT } from '../ooxml/drawing.js';
import { copyOf, type Write } from '../ooxml/runs.js';
import type { XmlElement } from '../ooxml/xml-tree.js';
import { isFilledIn } from './bindings.js';
import { Fields, hasProseResult, type WordInline } from './fields.js';
import { CHARACTERS, type RunStyles } from './run-style.js';

/** What proofing and page layout have left behind, and Word works out again. */
const LEFTOVERS = wordSet('w:proofErr w:lastRenderedPageBreak');
const PROPERTIES = wordSet('w:pPr w:rPr w:smartTagPr w:customXmlPr w:fldData');
const HOLD_RUNS = wordSet('w:hyperlink w:ins w:moveTo w:smartTag w:customXml w:fldSimple w:dir w:bdo');
export const DELETED = wordSet('w:del w:moveFrom');
const STANDINGS: Record<string, Standing> = {
  'w:tab': BRANCH,
  'w:ptab': BRANCH,
  'm:oMathPara': BRANCH,
  'm:oMath': WORD,
  'w:sym': WORD,
  'w:pgNum': WORD,
  'w:object': WORD,
  'w:fldSimple': WORD,
  'w:sdt': WORD,
};
/** Kana or bopomofo above a word say how to pronounce it, which is of no use above its translation. */
const PRONUNCIATION = /^[\u3040-\u30FF\u3100-\u312F\u02C7-\u02D9\s]*$/;

export function contentOf({ children }: XmlElement): XmlElement[] {
  return children.filter(({ name }) => !PROPERTIES.has(name));
}

/** Reads the content of one paragraph. */
export class InlineReader {
  readonly inlines: WordInline[] = [];

  /** `taken` gathers the elements whose runs have become part of a sentence. */
  constructor(
    private readonly styles: RunStyles,
    private readonly taken: Set<XmlElement>,
  ) {}

  read(holder: XmlElement): void {
    const fields = new Fields(this.inlines);
    for (const element of contentOf(holder)) {
      if (element.name === 'w:r') this.readRun(element, fields);
      else if (!LEFTOVERS.has(element.name)) this.readBetweenRuns(element);
    }
  }

  private readBetweenRuns(element: XmlElement): void {
    const { name } = element;
    const holder = holderOfRuns(element);
    const write = copyOf(element);
    if (holder && contentOf(holder).length > 0) {
      this.readPair(element, holder);
    } else if (DELETED.has(name) || name.endsWith('Start')) {
      this.inlines.push({ kind: 'anchor', side: 'start', write });
    } else if (name.endsWith('End')) {
      this.inlines.push({ kind: 'anchor', side: 'end', write });
    } else {
      this.inlines.push({ kind: 'opaque', standing: standingOf(element), write });
    }
  }

  /** The tags are all of `element` that lies around the content of `holder`. */
  private readPair(element: XmlElement, holder: XmlElement, run?: XmlElement): void {
    const content = contentOf(holder);
    const opening = copyOf({ start: element.start, end: content[0]!.start });
    const closing = copyOf({ start: content.at(-1)!.end, end: element.end });
    const pair = element.name === 'w:hyperlink' ? 'label' : element.name === 'w:fldSimple' ? 'reference' : 'inline';
    this.inlines.push({ kind: 'open', pair, write: run ? (output) => headOf(run)(output) + opening(output) : opening });
    this.takeIn(holder);
    this.inlines.push({ kind: 'close', write: run ? (output) => closing(output) + tailOf(run) : closing });
  }

  private readRun(run: XmlElement, fields: Fields): void {
    const font = run.child('w:rPr')?.child('w:rFonts')?.attribute('w:ascii');
    for (const element of run.children) {
      const { name } = element;
      if (name === 'w:rPr' || LEFTOVERS.has(name)) continue;
      const write: Write = (output) => headOf(run)(output) + output.copy(element.start, element.end) + tailOf(run);
      const base = name === 'w:ruby' && element.child('w:rubyBase');
      if (font && name === 'w:t' && SYMBOL_FONT.test(font)) {
        this.inlines.push({ kind: 'opaque', standing: WORD, write });
      } else if (name === 'w:t' || Object.hasOwn(CHARACTERS, name)) {
        const text = CHARACTERS[name] ?? textOf(element);
        this.inlines.push({ kind: 'text', text, style: this.styles.of(run, text), write });
      } else if (name === 'w:fldChar') {
        fields.character(element.attribute('w:fldCharType'), write);
      } else if (name === 'w:instrText') {
        fields.instruction(element.text, write);
      } else if (name === 'w:cr' || (name === 'w:br' && !/page|column/.test(element.startTag))) {
        this.inlines.push({ kind: 'break', write });
      } else if (base && contentOf(base).length > 0) {
        this.readRuby(element, base, run);
      } else {
        this.inlines.push({ kind: 'opaque', standing: name === 'w:br' ? BRANCH : standingOf(element), write });
      }
    }
  }

  private readRuby(ruby: XmlElement, base: XmlElement, run: XmlElement): void {
    const guide = ruby.child('w:rt');
    if (guide?.descendants('w:t').some(({ text }) => !PRONUNCIATION.test(text))) return this.readPair(ruby, base, run);
    if (guide) this.taken.add(guide);
    this.takeIn(base);
  }

  private takeIn(holder: XmlElement): void {
    this.taken.add(holder);
    this.read(holder);
  }
}

/** Undefined for an element that is one object in its sentence. */
function holderOfRuns(element: XmlElement): XmlElement | undefined {
  if (element.name === 'w:sdt') return isFilledIn(element) ? undefined : element.child('w:sdtContent');
  return HOLD_RUNS.has(element.name) && !isLeftField(element) ? element : undefined;
}

export function isLeftField(element: XmlElement): boolean {
  return element.name === 'w:fldSimple' && !hasProseResult(element.attribute('w:instr') ?? '');
}

function standingOf({ name }: XmlElement): Standing {
  return Object.hasOwn(STANDINGS, name) ? STANDINGS[name]! : ASIDE;
}

/** A line feed is no line break here, but a space. */
function textOf(element: XmlElement): string {
  return element.text.replaceAll('\n', ' ');
}

function headOf(run: XmlElement): Write {
  return copyOf({ start: run.start, end: run.children[0]!.name === 'w:rPr' ? run.children[0]!.end : run.contentStart });
}

function tailOf(run: XmlElement): string {
  return run.source.slice(run.contentEnd, run.end);
}
