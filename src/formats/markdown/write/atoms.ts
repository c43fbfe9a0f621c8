import { countBelow } from '../../kit/places.js';
import type { Part } from '../../kit/syntax.js';

/** Markup whose meaning depends on its neighbours. A `label` is a link such as `[1]`, whose text is its label. */
export type Fragile = 'open' | 'close' | 'address' | 'break' | 'label';

/** A piece of a translated segment, as it will be written. `space` may hold a line wrap. */
export interface Atom {
  kind: Fragile | 'text' | 'space' | 'markup';
  text: string;
  /** Where it was in the source, or -1 for the engine's own. */
  start: number;
}

/** Keeps two things apart, or something off the start of a line, and shows nothing. */
export const ZERO_WIDTH_SPACE = '&#8203;';

const WRAP = /([ \t]*[\r\n][\s>]*)/;

/** The fragile markup of a document, added in the order of the source. */
export class FragileMarkup {
  private readonly kinds: Fragile[] = [];
  private readonly starts: number[] = [];
  private readonly ends: number[] = [];
  /** The start of the innermost segment that each is in, or -1. */
  private readonly owners: number[] = [];
  /** The starts and ends of emphasis that is within no other. */
  private readonly outerStarts: number[] = [];
  private readonly outerEnds: number[] = [];
  private depth = 0;

  add(kind: Fragile, start: number, end: number): void {
    if (kind === 'open' && this.depth++ === 0) this.outerStarts.push(start);
    if (kind === 'close' && --this.depth === 0) this.outerEnds.push(end);
    this.kinds.push(kind);
    this.starts.push(start);
    this.ends.push(end);
    this.owners.push(-1);
  }

  /** A segment within a mark, such as an image's description, is noted before the one around it. */
  noteSegment(start: number, end: number): void {
    const { starts, owners } = this;
    for (let at = countBelow(start, starts.length, (index) => starts[index]!); starts[at]! < end; at++) {
      if (owners[at]! < 0) owners[at] = start;
    }
  }

  /** The outermost emphasis that a stretch is within, or else the stretch itself. */
  emphasisAround(start: number, end: number): [start: number, end: number] {
    const { outerStarts, outerEnds } = this;
    const index = countBelow(start, outerStarts.length, (at) => outerStarts[at]!) - 1;
    return outerEnds[index]! > end ? [outerStarts[index]!, outerEnds[index]!] : [start, end];
  }

  /**
   * One mark may stand for several things, such as `**[`, so it is taken apart. A segment within it can only be copied
   * whole, unless `copy` gives the untranslated source.
   */
  atomsOf(parts: readonly Part[], copy: (start: number, end: number) => string, isSource = false): Atom[] {
    const { kinds, starts, ends, owners } = this;
    const atoms: Atom[] = [];
    const addMarkup = (kind: Atom['kind'], start: number, end: number): void => {
      if (start < end) atoms.push({ kind, text: copy(start, end), start });
    };
    for (const part of parts) {
      if (typeof part === 'string') {
        addText(atoms, part);
        continue;
      }
      let [position] = part;
      for (let at = countBelow(position, starts.length, (index) => starts[index]!); ends[at]! <= part[1]; at++) {
        if (!isSource && owners[at]! > part[0]) continue;
        addMarkup('markup', position, starts[at]!);
        addMarkup(kinds[at]!, starts[at]!, ends[at]!);
        position = ends[at]!;
      }
      addMarkup('markup', position, part[1]);
    }
    return atoms;
  }
}

function addText(atoms: Atom[], escaped: string): void {
  const add = (kind: 'text' | 'space', text: string): void => {
    if (text) atoms.push({ kind, text, start: -1 });
  };
  escaped.split(WRAP).forEach((line, index) => {
    const words = index % 2 ? '' : line.trim();
    const leading = words ? line.length - line.trimStart().length : line.length;
    add('space', line.slice(0, leading));
    add('text', words);
    add('space', line.slice(leading + words.length));
  });
}
