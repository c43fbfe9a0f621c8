import type { Segmenter } from '../kit/segments/segmenter.js';
import { ASIDE, BRANCH, CONTROL } from '../kit/standing.js';
import { type Inline, mergeRuns, type Output, type Style, type Write } from './runs.js';

/** XML cannot hold this character, so it can fence the number of a stand-in. */
const FENCE = '\uFFFF';
const GOES_ON = { before: /[\p{Ll},] ?$/u, after: /^ ?\p{Ll}/u };

/** A tag or an object, which the flow's text has a stand-in for. */
type StandIn =
  | { kind: 'open'; pair: Extract<Inline, { kind: 'open' }>['pair']; style: Style | undefined; write?: Write }
  | { kind: 'close'; write?: Write }
  | Extract<Inline, { kind: 'opaque' }>;

/**
 * A paragraph as the kit reads any text: its characters, with stand-ins for its markup. Runs cannot nest, so the style
 * that most of the text has goes unmarked, and each other one becomes a pair of tags. Runs are made anew from the result.
 */
export class Flow {
  readonly text: string;
  private readonly standIns: StandIn[] = [];
  private readonly style: Style | undefined;

  constructor(content: readonly Inline[]) {
    const inlines = mergeRuns(content);
    const usual = usualStyles(inlines);
    const scopes = [(this.style = usual.get(undefined))];
    let marked: Style | undefined;
    let text = '';
    const add = (standIn: StandIn): void => void (text += FENCE + (this.standIns.push(standIn) - 1) + FENCE);
    const mark = (style?: Style): void => {
      if (marked?.key === style?.key) return;
      if (marked) add({ kind: 'close' });
      if (style) add({ kind: 'open', pair: 'inline', style });
      marked = style;
    };
    inlines.forEach((inline, index) => {
      if (inline.kind === 'text') {
        const scope = scopes.at(-1)!;
        const isUnseen = inline.text === ' ' && !inline.style.showsOnSpace && !scope.showsOnSpace;
        mark(isUnseen || inline.style.key === scope.key ? undefined : inline.style);
        text += inline.text.replace(/[\uFFFE\uFFFF]/g, '');
        return;
      }
      const standIn = standInFor(inline, inlines[index - 1], inlines[index + 1], usual.get(inline));
      const after = inlines[index + 1];
      const isWithinStyle = after?.kind === 'text' && after.style.key === marked?.key;
      if (standIn.kind !== 'opaque' || standIn.standing.divides || !isWithinStyle) mark();
      add(standIn);
      if (standIn.kind === 'open') scopes.push(standIn.style ?? scopes.at(-1));
      if (standIn.kind === 'close') scopes.pop();
    });
    mark();
    this.text = text;
  }

  /** `offset` is where the text stands in what the segmenter reads. */
  segment(segmenter: Segmenter, offset: number): void {
    this.text.split(FENCE).forEach((piece, index) => {
      const start = offset;
      if (index % 2 === 0) return segmenter.text(start, (offset += piece.length));
      offset += piece.length + 2 * FENCE.length;
      const standIn = this.standIns[Number(piece)]!;
      if (standIn.kind === 'open') segmenter.open(start, offset, standIn.pair);
      else if (standIn.kind === 'close') segmenter.close(start, offset);
      else segmenter.opaque(start, offset, standIn.standing);
    });
    segmenter.boundary();
  }

  write(translated: string, output: Output): string {
    const styles = [this.style];
    let written = '';
    translated.split(FENCE).forEach((piece, index) => {
      if (index % 2 === 0) {
        if (piece) written += styles.at(-1)!.write(piece, output, translated);
        return;
      }
      const standIn = this.standIns[Number(piece)]!;
      written += standIn.write?.(output) ?? '';
      if (standIn.kind === 'open') styles.push(standIn.style ?? styles.at(-1));
      if (standIn.kind === 'close') styles.pop();
    });
    return written;
  }
}

function standInFor(
  inline: Exclude<Inline, { kind: 'text' }>,
  before: Inline | undefined,
  after: Inline | undefined,
  style: Style | undefined,
): StandIn {
  if (inline.kind === 'open') return { ...inline, style };
  if (inline.kind === 'anchor') return { kind: 'opaque', standing: CONTROL, write: inline.write };
  if (inline.kind !== 'break') return inline;
  const goesOn =
    before?.kind === 'text' &&
    after?.kind === 'text' &&
    GOES_ON.before.test(before.text.slice(-3)) &&
    GOES_ON.after.test(after.text);
  return { kind: 'opaque', standing: goesOn ? ASIDE : BRANCH, write: inline.write };
}

/** The style with the most text directly in each pair, and in the paragraph itself (`undefined`). */
function usualStyles(inlines: readonly Inline[]): Map<Inline | undefined, Style> {
  const usual = new Map<Inline | undefined, Style>();
  const scopes = [{ open: undefined as Inline | undefined, lengths: new Map<string, number>(), most: -1 }];
  for (const inline of inlines) {
    if (inline.kind === 'open') scopes.push({ open: inline, lengths: new Map(), most: -1 });
    if (inline.kind === 'close') scopes.pop();
    if (inline.kind !== 'text') continue;
    const scope = scopes.at(-1)!;
    const length = (scope.lengths.get(inline.style.key) ?? 0) + inline.text.trim().length;
    scope.lengths.set(inline.style.key, length);
    if (length > scope.most) usual.set(scope.open, inline.style);
    scope.most = Math.max(scope.most, length);
    // An engine may add words where the paragraph had only links.
    if (!usual.has(undefined)) usual.set(undefined, inline.style);
  }
  return usual;
}
