import { isRightToLeft } from '../../core/languages.js';
import { hasLetters, type MarkedText } from '../../core/marks.js';
import type { Document, DocumentOptions, SegmentContext } from '../document.js';
import { checkPieceCount } from '../kit/limits.js';
import { countBelow } from '../kit/places.js';
import { Segmenter } from '../kit/segments/segmenter.js';
import { SplicedDocument } from '../kit/spliced-document.js';
import { dropForbidden, type Syntax } from '../kit/syntax.js';
import { Flow } from './flow.js';
import { RIGHT_TO_LEFT_LETTERS } from './languages.js';
import type { Inline, Output, Style } from './runs.js';
import { escapeAttribute, escapeXml, withAttribute, type XmlElement } from './xml-tree.js';

/** Between the paragraphs in what the kit reads. XML cannot hold the first character. */
const SEPARATOR = '\uFFFE\n\n';
const CHARACTERS: Syntax = { escape: dropForbidden, plain: true };
const RIGHT_TO_LEFT_LETTER = new RegExp(`[${RIGHT_TO_LEFT_LETTERS}]`, 'g');
const SAMPLE_LENGTH = 20_000;

export interface Stretch {
  start: number;
  end: number;
}

/** What is said of a paragraph's segments. */
export interface About extends SegmentContext {
  /** Where it is, if the part's name is too coarse: `Sheet1!B4`. */
  section?: string;
}

interface Writing extends Output {
  /** Each paragraph's text with its translations. */
  texts: readonly string[];
}

/** Changes may lie within one another, but do not otherwise overlap. One that gives undefined is not made. */
interface Change extends Stretch {
  write(writing: Writing): string | undefined;
}

type AttributeValues = (target: string, element: XmlElement) => Record<string, string | undefined>;

/** Most runs state a language, so this is a class: closures would take several times the memory. */
class AttributeChange implements Change {
  readonly start: number;
  readonly end: number;

  constructor(
    private readonly element: XmlElement,
    private readonly values: AttributeValues,
  ) {
    this.start = element.start;
    this.end = element.contentStart;
  }

  write({ target }: Output): string {
    const { element } = this;
    let tag = element.startTag;
    for (const [name, value] of Object.entries(this.values(target, element))) {
      if (value !== undefined && value !== element.attribute(name)) tag = withAttribute(tag, name, value);
    }
    return tag;
  }
}

/** Gathers the text of one XML part, and whatever else in it changes with the target. */
export class PartReading {
  private readonly paragraphs: { flow: Flow; about: About }[] = [];
  private readonly changes: Change[] = [];
  private sample = '';
  private rightToLeft: boolean | undefined;

  constructor(
    readonly source: string,
    readonly options: DocumentOptions,
    /** Counts what the parts of one file hold, for a format that has no limit of its own. */
    private readonly held?: { pieces: number },
  ) {}

  /** Final only once the part has been read. */
  get isRightToLeft(): boolean {
    const { from } = this.options;
    return (this.rightToLeft ??= from
      ? isRightToLeft(from)
      : (this.sample.match(RIGHT_TO_LEFT_LETTER)?.length ?? 0) * 2 > this.sample.length);
  }

  /** The stretch holds `inlines` and nothing else. It keeps its bytes unless a word of it changes. */
  addParagraph({ start, end }: Stretch, inlines: readonly Inline[], about: About = {}): void {
    if (!inlines.some((inline) => inline.kind === 'text' && hasLetters(inline.text))) return;
    this.hold(1 + inlines.length);
    const flow = new Flow(inlines);
    const index = this.paragraphs.push({ flow, about }) - 1;
    if (!this.options.from && this.sample.length < SAMPLE_LENGTH)
      this.sample += flow.text.slice(0, SAMPLE_LENGTH).replace(/\P{L}+/gu, '');
    this.changes.push({
      start,
      end,
      write: (writing) => (writing.texts[index] === flow.text ? undefined : flow.write(writing.texts[index]!, writing)),
    });
  }

  /** Text without formatting. `write` spells its translation for the stretch. */
  addString(stretch: Stretch, text: string, write: Style['write'], about?: About): void {
    this.addParagraph(stretch, [{ kind: 'text', text, style: { key: '', write } }], about);
  }

  addText(element: XmlElement, about?: About): void {
    this.addString({ start: element.contentStart, end: element.contentEnd }, element.text, escapeXml, about);
  }

  addAttribute(element: XmlElement, name: string, about?: About): void {
    const value = element.locate(name);
    if (!value) return;
    const write = (text: string): string => `"${escapeAttribute(text)}"`;
    this.addString(value, element.attribute(name)!, write, about);
  }

  /** A change outside the words. The stretch is not empty. */
  rewrite({ start, end }: Stretch, write: (output: Output) => string | undefined): void {
    this.hold(1);
    this.changes.push({ start, end, write });
  }

  /** A change of language or direction, which the job may have turned off. */
  followTarget(stretch: Stretch, write: (output: Output) => string | undefined): void {
    if (this.options.updateLang !== false) this.rewrite(stretch, write);
  }

  /** `followTarget` for attributes. One whose value is undefined is left as it is. */
  followInAttributes(element: XmlElement, values: AttributeValues): void {
    if (this.options.updateLang === false) return;
    this.hold(1);
    this.changes.push(new AttributeChange(element, values));
  }

  finish(): Document {
    const { paragraphs, changes, source } = this;
    const text = paragraphs.map(({ flow }) => flow.text).join(SEPARATOR);
    // A line break that is typed into a cell or an alt text is meant.
    const document = new SplicedDocument(text, { ...this.options, splitLines: true }, '');
    const segmenter = new Segmenter(document, CHARACTERS);
    let offset = 0;
    const firsts = paragraphs.map(({ flow }) => {
      const first = document.segments.length;
      flow.segment(segmenter, offset);
      this.hold(document.segments.length - first);
      offset += flow.text.length + SEPARATOR.length;
      return first;
    });
    changes.sort((one, other) => one.start - other.start || other.end - one.end);
    const aboutOf = (segment: number): About =>
      paragraphs[countBelow(segment + 1, firsts.length, (index) => firsts[index]!) - 1]!.about;
    return {
      segments: document.segments,
      warnings: [],
      placeOf(segment) {
        const { section } = aboutOf(segment);
        return section === undefined ? {} : { section };
      },
      contextOf(segment) {
        const context = { ...aboutOf(segment) };
        delete context.section;
        return context;
      },
      assemble(translations: readonly MarkedText[], target) {
        const texts = [...document.assemble(translations, target)].join('').split(SEPARATOR);
        return [new PartWriting(source, changes, texts, target).copy(0, source.length)];
      },
    };
  }

  private hold(pieces: number): void {
    if (this.held) checkPieceCount((this.held.pieces += pieces));
  }
}

class PartWriting implements Writing {
  /** A paragraph may copy all of its own stretch, and is then not to be written again. */
  private readonly underWay = new Set<Change>();

  constructor(
    private readonly source: string,
    private readonly changes: readonly Change[],
    readonly texts: readonly string[],
    readonly target: string,
  ) {}

  copy(start: number, end: number): string {
    const { changes, source } = this;
    let written = '';
    let index = countBelow(start, changes.length, (at) => changes[at]!.start);
    for (let change = changes[index]; change && change.start < end; change = changes[++index]) {
      if (change.start < start || change.end > end || this.underWay.has(change)) continue;
      this.underWay.add(change);
      const text = change.write(this);
      this.underWay.delete(change);
      if (text === undefined) continue;
      written += source.slice(start, change.start) + text;
      start = change.end;
    }
    return written + source.slice(start, end);
  }
}
