import type { MarkedText } from '../../core/marks.js';
import type { About } from '../briefs/about.js';
import { add, type RequestSizer, type Size } from './request-sizer.js';

/** A segment, or a slice of one. */
export interface Piece {
  /** The index of the first item that has it. */
  item: number;
  text: MarkedText;
  /** It came back damaged, and goes again whole in a safer form. */
  damaged?: boolean;
  /** It is one of several samples of an item whose language is not known, and its own language has this weight. */
  vote?: number;
  about?: About;
  /** It is asked again because other texts got the same answer: the signatures of its answers since, all in vain. */
  earlier?: string[];
  /** The signature of an answer that other jobs' texts got too. */
  suspect?: string;
}

/** The pieces of one request, grouped by the array element that carries them. */
export type Packed = Piece[][];

interface Element {
  pieces: Piece[];
  size: Size;
}

/**
 * Packs pieces that each fit a request, in order, under all four limits. With `bundles`, neighbours from the same item
 * share an element, but only as many as the array limit forces to: sharing costs characters.
 */
export function pack(pieces: readonly Piece[], sizer: RequestSizer, bundles: boolean): Packed[] {
  const packWith = (reserve: number): Packed[] => {
    const packer = new Packer(sizer, bundles, reserve);
    for (const piece of pieces) packer.add({ pieces: [piece], size: sizer.sizeOfPiece(piece) });
    return packer.finish();
  };
  const hasNeighbours = sizer.reserve > 0 && pieces.some(({ about }) => about && about.at > 0);
  const requests = packWith(hasNeighbours ? sizer.reserve : 0);
  if (!hasNeighbours || requests.length < 2 || requests.length > 3) return requests;
  // What fits one request goes in one. With the reserve, that is at most three.
  const whole = packWith(0);
  return whole.length === 1 ? whole : requests;
}

/** Packs groups of pieces that must each stay one element. */
export function packElements(groups: readonly Piece[][], sizer: RequestSizer): Packed[] {
  const packer = new Packer(sizer, false);
  for (const pieces of groups) packer.add(fillElement(pieces, sizer));
  return packer.finish();
}

/** How many of the first pieces can share one element. */
export function countSharing(pieces: readonly Piece[], sizer: RequestSizer): number {
  return pieces.length === 1 ? 1 : fillElement(pieces, sizer).pieces.length;
}

function fillElement(pieces: readonly Piece[], sizer: RequestSizer): Element {
  let size = sizer.sizeOfPiece(pieces[0]!);
  let count = 1;
  for (; count < pieces.length; count++) {
    const grown = add(add(size, sizer.sizeOfPiece(pieces[count]!)), sizer.bundlingCost(count));
    if (!sizer.fitsAlone(grown) || !canShare(pieces[count - 1]!, pieces[count]!)) break;
    size = grown;
  }
  return { pieces: pieces.slice(0, count), size };
}

/** A brief says what it knows of each element, not of what is within one. */
function canShare(one: Piece, next: Piece): boolean {
  if (one.item !== next.item) return false;
  return !one.about || [one.about, next.about].every((about) => !about?.key && !about?.role && !about?.note);
}

class Packer {
  private readonly requests: Packed[] = [];
  /** Those before `growing` are final, those from `next` on are still single, and those between are merged away. */
  private elements: Element[] = [];
  private growing = 0;
  private next = 1;
  private count = 0;
  private total = 0;
  private bytes: number;

  constructor(
    private readonly sizer: RequestSizer,
    private readonly bundles: boolean,
    /** What a request of several pieces leaves free. */
    private readonly reserve = 0,
  ) {
    this.bytes = sizer.envelopeBytes;
  }

  add(element: Element): void {
    if (this.tryAdd(element)) return;
    this.closeRequest();
    if (!this.tryAdd(element)) throw new Error('A piece that fits no request was not cut.');
  }

  finish(): Packed[] {
    this.closeRequest();
    return this.requests;
  }

  private tryAdd(element: Element): boolean {
    this.elements.push(element);
    const total = this.total + element.size.total;
    const bytes = this.bytes + element.size.bytes;
    const added =
      this.count < this.sizer.limits.maxArrayLength.max
        ? this.tryGrow(this.count + 1, total, bytes + this.sizer.elementBytes)
        : this.bundles && this.tryMerge(total, bytes);
    if (!added) this.elements.pop();
    return added;
  }

  /** Makes room in a full array by merging the first two neighbours that can share an element. */
  private tryMerge(total: number, bytes: number): boolean {
    for (; this.next < this.elements.length; this.growing = this.next++) {
      const growing = this.elements[this.growing]!;
      const next = this.elements[this.next]!;
      const cost = this.sizer.bundlingCost(growing.pieces.length);
      const size = add(add(growing.size, next.size), cost);
      if (!canShare(growing.pieces[0]!, next.pieces[0]!) || size.item > this.sizer.limits.maxItemLength.max) continue;
      if (!this.tryGrow(this.count, total + cost.total, bytes + cost.bytes)) return false;
      growing.size = size;
      growing.pieces.push(next.pieces.pop()!);
      this.next++;
      return true;
    }
    return false;
  }

  private tryGrow(count: number, total: number, bytes: number): boolean {
    const reserve = this.count > 0 ? this.reserve : 0;
    if (!this.sizer.fitsRequest(total + reserve, bytes + reserve)) return false;
    this.count = count;
    this.total = total;
    this.bytes = bytes;
    return true;
  }

  private closeRequest(): void {
    if (this.count > 0)
      this.requests.push(this.elements.map(({ pieces }) => pieces).filter((pieces) => pieces.length > 0));
    this.elements = [];
    this.growing = this.count = this.total = 0;
    this.next = 1;
    this.bytes = this.sizer.envelopeBytes;
  }
}
