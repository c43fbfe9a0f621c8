import { takeAccessKey } from '../../../core/access-keys.js';
import { hasLetters, tokenize, writeTokens } from '../../../core/marks.js';
import { holdsBranch } from '../code/branch-markup.js';
import { quoteAsMessage } from '../code/choices.js';
import { checkRunLength } from '../limits.js';
import type { FindPlaceholders } from '../placeholders.js';
import { ASIDE, CONTROL, type MessagePart, type Placeholder, type Standing } from '../standing.js';
import { decode, type Decoded, firstMatch, HARD_BREAKS, type Syntax } from '../syntax.js';
import { type Draft, draftSegment } from './draft-segment.js';
import { findSegments } from './find-segments.js';
import { fold } from './folding.js';
import { judgeLetterless, mergeBetweenSpaces, partsWords } from './letterless.js';
import { nextSibling, type PairKind, type Step } from './run.js';
import { endOfStretch } from './wrapping.js';

/** What a reader reads, and where its findings go. */
export interface Reading {
  readonly source: string;
  readonly options?: { splitLines?: boolean };
  readonly findPlaceholders: FindPlaceholders;
  addSegment(draft: Draft): void;
}

const BREAKS = {
  folded: new RegExp(`[${HARD_BREAKS}]`, 'g'),
  plain: new RegExp(`[${HARD_BREAKS}\\t\\f]`, 'g'),
  lines: new RegExp(`[${HARD_BREAKS}\\t\\f\\r\\n]`, 'g'),
  preserved: new RegExp(`[${HARD_BREAKS}\\t\\f\\r\\n]| {2,}`, 'g'),
};

/** Gathers text and inline markup into runs, and turns each run into segments. It knows no format. */
export class Segmenter {
  private steps: Step[] = [];
  /** The open pairs of tags. `letteredBefore` is `lettered` at the start tag. Only tags found in text have a `name`. */
  private opened: { index: number; kind: PairKind; letteredBefore: number; name?: string }[] = [];
  /** How many texts of the run have letters. */
  private lettered = 0;
  /** The last text that held the syntax of an ICU message, and where in the message the run stands. */
  private message: { start: number; end: number; part: MessagePart } | undefined;

  constructor(
    private readonly reading: Reading,
    /** The syntax of the text that comes next. */
    public syntax: Syntax,
  ) {}

  /** With `preserve`, any white space but a single space ends the segment, and so stays exactly as it is. */
  text(start: number, end: number, preserve = false): void {
    const { source } = this.reading;
    // Most texts of a page are the indentation between two blocks.
    if (this.steps.length === 0) while (start < end && isBlank(source.charCodeAt(start))) start++;
    if (start >= end) return;
    const decoded = decode(source, start, end, this.syntax);
    const usual = this.syntax.plain ? BREAKS.plain : BREAKS.folded;
    const breaks = preserve ? BREAKS.preserved : this.reading.options?.splitLines ? BREAKS.lines : usual;
    let position = 0;
    const placeholders = this.reading.findPlaceholders(source, decoded, this.syntax);
    if (placeholders.some(({ leadsTo }) => leadsTo))
      this.message = { start, end, part: this.message?.part ?? 'outside' };
    for (const placeholder of placeholders) {
      this.lines(decoded, position, placeholder.start, breaks);
      this.placeholder(decoded.sourceOffset(placeholder.start), decoded.sourceOffset(placeholder.end), placeholder);
      position = placeholder.end;
    }
    this.lines(decoded, position, decoded.text.length, breaks);
  }

  opaque(start: number, end: number, standing: Standing): void {
    if (standing.divides || holdsBranch(this.reading.source, start, end)) this.boundary();
    else this.push('opaque', start, end, standing);
  }

  open(start: number, end: number, kind: PairKind, name?: string): void {
    this.opened.push({ index: this.steps.length, kind, letteredBefore: this.lettered, name });
    this.push('open', start, end, CONTROL);
  }

  close(start: number, end: number, name?: string): void {
    if (!name) this.abandonWrittenTags();
    const opened = this.opened.pop();
    if (!opened) {
      this.push('opaque', start, end, CONTROL).spans = true;
      return;
    }
    const { steps } = this;
    const { index, kind } = opened;
    const open = steps[index]!;
    open.letters = this.lettered > opened.letteredBefore;
    open.label = kind === 'label' || (open.letters && holdsOnlyLabels(steps, index));
    open.ordered = false;
    if (!open.letters) {
      judgeLetterless(steps, index, kind);
      if (!partsWords(steps, index, this.reading.source[end])) {
        steps.length = index;
        return this.opaque(open.start, end, open);
      }
      mergeBetweenSpaces(steps, index);
    }
    open.partner = steps.length;
    this.push('close', start, end, ASIDE).partner = index;
  }

  /** The innermost open tag will have no partner. */
  abandon(): void {
    this.abandonWrittenTags();
    this.opened.pop();
  }

  /** Whether the run so far stops in the middle of a sentence. */
  get unfinished(): boolean {
    const last = this.steps.slice(-4).findLast((step) => step.kind === 'text' || step.word);
    return last !== undefined && !/[.!?:…]["'”’)]?$/.test(last.text.slice(-2));
  }

  /** Ends the run. */
  boundary(): void {
    const { steps } = this;
    if (steps.length === 0) return;
    for (const { index } of this.opened) steps[index]!.spans = true;
    if (this.lettered > 0) for (const range of findSegments(steps)) this.addSegment(draftSegment(steps, range));
    this.steps = [];
    this.opened = [];
    this.lettered = 0;
  }

  private addSegment(draft: Draft): void {
    const { message } = this;
    const labelled = draft.syntax.accessKeys && takeAccessKey(tokenize(draft.text));
    if (labelled) Object.assign(draft, { text: writeTokens(labelled.label), accessKey: labelled.key });
    if (message && (message.part !== 'outside' || (draft.end > message.start && draft.start < message.end))) {
      quoteAsMessage(draft, message.part);
    }
    this.reading.addSegment(draft);
  }

  private placeholder(start: number, end: number, { standing, pair, leadsTo }: Placeholder): void {
    if (pair && !pair.closes) this.open(start, end, pair.isLabel ? 'label' : 'inline', pair.name);
    else if (pair && this.opened.at(-1)?.name === pair.name) this.close(start, end, pair.name);
    else if (pair) this.push('opaque', start, end, CONTROL).spans = this.opened.length === 0;
    else this.opaque(start, end, standing);
    if (leadsTo) this.message!.part = leadsTo;
  }

  /** A shortcode that is still open when its element ends has no partner within it. */
  private abandonWrittenTags(): void {
    while (this.opened.at(-1)?.name) this.opened.pop();
  }

  private lines(decoded: Decoded, from: number, to: number, breaks: RegExp): void {
    const text = decoded.text.slice(from, to);
    let position = 0;
    for (let match = firstMatch(breaks, text); match; match = firstMatch(breaks, text, position)) {
      this.line(decoded, from + position, text.slice(position, match.index));
      this.boundary();
      position = match.index + match[0].length;
    }
    this.line(decoded, from + position, text.slice(position));
  }

  private line(decoded: Decoded, from: number, text: string): void {
    for (let end = endOfStretch(text); end > 0; end = endOfStretch(text)) {
      this.stretch(decoded, from, text.slice(0, end));
      this.boundary();
      from += end;
      text = text.slice(end);
    }
    this.stretch(decoded, from, text);
  }

  private stretch(decoded: Decoded, from: number, text: string): void {
    const words = text.trim();
    const leading = words ? text.length - text.trimStart().length : text.length;
    if (leading > 0 && this.steps.length > 0) this.characters('space', decoded, from, text.slice(0, leading));
    if (!words) return;
    const step = this.characters('text', decoded, from + leading, words);
    step.letters = hasLetters(words);
    if (step.letters) this.lettered++;
    const wordsEnd = leading + words.length;
    if (wordsEnd < text.length) this.characters('space', decoded, from + wordsEnd, text.slice(wordsEnd));
  }

  private characters(kind: 'text' | 'space', decoded: Decoded, from: number, text: string): Step {
    const step = this.push(kind, decoded.sourceOffset(from), decoded.sourceOffset(from + text.length), ASIDE);
    step.text = text;
    if (text !== ' ') fold(step, decoded, from);
    return step;
  }

  private push(kind: Step['kind'], start: number, end: number, { word, ordered }: Standing): Step {
    const { syntax } = this;
    const step: Step = {
      kind,
      start,
      end,
      word,
      ordered,
      syntax,
      text: '',
      wraps: undefined,
      partner: -1,
      letters: false,
      label: false,
      spans: false,
    };
    checkRunLength(this.steps.push(step));
    return step;
  }
}

function isBlank(code: number): boolean {
  return code === 0x20 || code === 0x0a || code === 0x09;
}

/** Whether all the letters after an open tag are within labels, as in `<span>[<a>edit</a>]</span>`. */
function holdsOnlyLabels(steps: readonly Step[], open: number): boolean {
  for (let index = open + 1; index < steps.length; index = nextSibling(steps, index)) {
    if (steps[index]!.letters && !steps[index]!.label) return false;
  }
  return true;
}
