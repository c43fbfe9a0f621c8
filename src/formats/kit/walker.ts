import { opensBranch } from './code/branch-markup.js';
import { checkDepth } from './limits.js';
import type { Draft } from './segments/draft-segment.js';
import type { PairKind } from './segments/run.js';
import { type Reading, Segmenter } from './segments/segmenter.js';
import { LONGEST_STRETCH } from './segments/wrapping.js';
import { ASIDE, CONTROL, WORD } from './standing.js';
import { dropForbidden, firstMatch, HARD_BREAKS, type Syntax } from './syntax.js';
import type { Withheld } from './withheld-text.js';

/**
 * How an element sits in the text around it. A `block` separates segments and a pair stays inside its sentence. An
 * `aside` or a `word` is one opaque mark to the sentence, and any text in it makes segments of its own.
 */
export type Layout = 'block' | PairKind | 'aside' | 'word' | 'lineBreak';

export interface Treatment {
  layout: Layout;
  /** `code` is left alone unless the document opts it in; `skipped` is left alone whatever it says. */
  content?: 'code' | 'skipped';
  /** What the element itself says, with `translate` or the like. */
  translate?: boolean;
  /** Why its text is not sent even where translation is on. `false` lifts a reason that holds around it. */
  withheld?: Withheld | false;
  preserveSpace?: boolean;
}

interface Frame {
  layout: Layout;
  start: number;
  /** The document allows translation here. */
  allowed: boolean;
  withheld: Withheld | false;
  translated: boolean;
  skipped: boolean;
  /** Inside code that has been opted in, where further code needs no opting in. */
  inCode: boolean;
  preserveSpace: boolean;
  /** For an opaque element, the segmenter of the sentence around it. */
  outer: Segmenter | undefined;
}

export const CDATA: Syntax = {
  // A section cannot hold its own terminator, so that is written across two. Brackets may precede the text.
  escape: (text) => dropForbidden(text).replace(/(^\]?|\]\])>/g, '$1]]><![CDATA[>'),
};
export const CDATA_OPEN = '<![CDATA[';
export const CDATA_CLOSE = ']]>';

const ANY_HARD_BREAK = new RegExp(`[${HARD_BREAKS}]`);
/** Assembly recurses into opaque elements, so those nested deeper than this are read as blocks. */
const DEEPEST_OPAQUE = 32;
const SENTENCE_GOES_ON = /\s{0,200}(?:<(?!br)[a-zA-Z][^<>]{0,200}>\s{0,200}){0,3}\p{Ll}/uy;

/** Follows the elements of HTML or XML depth first, and hands the segmenter what is to be translated. */
export class Walker {
  private readonly frames: Frame[] = [];
  private frame: Frame = {
    layout: 'block',
    start: 0,
    allowed: true,
    withheld: false,
    translated: true,
    skipped: false,
    inCode: false,
    preserveSpace: false,
    outer: undefined,
  };
  private segmenter: Segmenter;
  private opaqueDepth = 0;

  constructor(
    private readonly reading: Reading,
    syntax: Syntax,
  ) {
    this.segmenter = new Segmenter(reading, syntax);
  }

  /** Whether text at this point is translated. */
  get translating(): boolean {
    return this.frame.translated;
  }

  /** Why text at this point is not translated, although the document allows it. */
  get withheld(): Withheld | false {
    return this.frame.allowed && this.frame.withheld;
  }

  protected get skipping(): boolean {
    return this.frame.skipped;
  }

  protected get depth(): number {
    return this.frames.length;
  }

  /** Sets the syntax of the text that comes next. */
  use(syntax: Syntax): void {
    this.segmenter.syntax = syntax;
  }

  /** Returns whether the document allows the element's attributes to be translated. */
  protected enter(start: number, end: number, treatment: Treatment): boolean {
    const parent = this.frame;
    const { content, translate } = treatment;
    const skipped = parent.skipped || content === 'skipped';
    const wanted = !skipped && (translate ?? parent.allowed);
    const allowed = wanted && (content !== 'code' || translate === true || parent.inCode);
    const withheld = treatment.withheld ?? parent.withheld;
    const translated = allowed && !withheld;
    const layout = this.layoutOf(treatment.layout, translated, start, end);
    const inCode = allowed && (parent.inCode || content === 'code');
    const preserveSpace = treatment.preserveSpace ?? parent.preserveSpace;
    checkDepth(this.frames.push(parent));
    this.frame = { layout, start, allowed, withheld, translated, skipped, inCode, preserveSpace, outer: undefined };

    if (layout === 'block') {
      this.segmenter.boundary();
    } else if (layout === 'aside' || layout === 'word' || layout === 'lineBreak') {
      this.frame.outer = this.segmenter;
      this.segmenter = new Segmenter(this.reading, this.segmenter.syntax);
      this.opaqueDepth++;
    } else {
      this.segmenter.open(start, end, layout);
    }
    return wanted;
  }

  /** Leaves the innermost element by its end tag, which is empty if the element needs none. */
  leave(start: number, end: number): void {
    const frame = this.pop();
    if (frame.outer) {
      this.segmenter.opaque(
        frame.start,
        end,
        frame.layout === 'word' ? WORD : frame.layout === 'aside' ? ASIDE : CONTROL,
      );
    } else if (frame.layout !== 'block') {
      this.segmenter.close(start, end);
    }
  }

  /** Leaves the innermost element, which has no end tag. Moved, it would swallow the words after it. */
  abandon(offset: number): void {
    const frame = this.pop();
    if (frame.outer) this.segmenter.opaque(frame.start, offset, CONTROL);
    else this.segmenter.abandon();
  }

  text(start: number, end: number, syntax: Syntax, preserveSpace = this.frame.preserveSpace): void {
    if (!this.frame.translated) return;
    this.use(syntax);
    this.segmenter.text(start, end, preserveSpace);
  }

  /** A whole CDATA section, with its delimiters. Within a sentence they are a pair, so no mark can cross them. */
  cdata(start: number, end: number, inner: Syntax, outer: Syntax, apart = false): void {
    if (!this.frame.translated) return;
    const { segmenter } = this;
    const [from, to] = [start + CDATA_OPEN.length, end - CDATA_CLOSE.length];
    const mayBreak =
      apart ||
      to - from > LONGEST_STRETCH ||
      this.frame.preserveSpace ||
      ANY_HARD_BREAK.test(this.reading.source.slice(from, to));
    segmenter.syntax = inner;
    if (mayBreak) segmenter.boundary();
    else segmenter.open(start, from, 'inline');
    segmenter.text(from, to, this.frame.preserveSpace);
    segmenter.syntax = outer;
    if (mayBreak) segmenter.boundary();
    else segmenter.close(to, end);
  }

  /** A comment, a processing instruction or a tag with no partner. */
  markup(start: number, end: number): void {
    if (this.frame.translated) this.segmenter.opaque(start, end, CONTROL);
  }

  boundary(): void {
    this.segmenter.boundary();
  }

  protected attributeValue(start: number, end: number, syntax: Syntax): void {
    const { source, findPlaceholders } = this.reading;
    const addSegment = (draft: Draft): void => {
      if (syntax.alone && draft.start === start && draft.end === end) draft.syntax = syntax.alone;
      this.reading.addSegment(draft);
    };
    const segmenter = new Segmenter({ source, findPlaceholders, addSegment }, syntax);
    segmenter.text(start, end);
    segmenter.boundary();
  }

  private layoutOf(layout: Layout, translated: boolean, start: number, end: number): Layout {
    if (layout === 'block' || !this.frame.translated || this.opaqueDepth >= DEEPEST_OPAQUE) return 'block';
    if (translated && opensBranch(this.reading.source.slice(start, end))) return 'block';
    if (layout === 'lineBreak') {
      const midSentence = this.segmenter.unfinished && firstMatch(SENTENCE_GOES_ON, this.reading.source, end);
      return midSentence ? layout : 'block';
    }
    if (translated || layout === 'aside') return layout;
    return layout === 'footnote' ? 'aside' : 'word';
  }

  private pop(): Frame {
    const { frame } = this;
    this.frame = this.frames.pop()!;
    if (frame.outer !== undefined || frame.layout === 'block') this.segmenter.boundary();
    if (frame.outer) {
      this.segmenter = frame.outer;
      this.opaqueDepth--;
    }
    return frame;
  }
}
