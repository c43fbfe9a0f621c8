import type { MarkedText } from '../../core/marks.js';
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
export function pack(pieces: Iterable<Piece>, sizer: RequestSizer, bundles: boolean): Packed[] {
  const packer = new Packer(sizer, bundles);
  for (const piece of pieces) packer.add({ pieces: [piece], size: sizer.sizeOf(piece.text) });
  return packer.finish();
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
  let size = sizer.sizeOf(pieces[0]!.text);
  let count = 1;
  for (; count < pieces.length; count++) {
    const grown = add(add(size, sizer.sizeOf(pieces[count]!.text)), sizer.bundlingCost(count));
    if (!sizer.fitsAlone(grown)) break;
    size = grown;
  }
  return { pieces: pieces.slice(0, count), size };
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
      if (growing.pieces[0]!.item !== next.pieces[0]!.item || size.item > this.sizer.limits.maxItemLength.max) continue;
      if (!this.tryGrow(this.count, total + cost.total, bytes + cost.bytes)) return false;
      growing.size = size;
      growing.pieces.push(next.pieces.pop()!);
      this.next++;
      return true;
    }
    return false;
  }

  private tryGrow(count: number, total: number, bytes: number): boolean {
    if (!this.sizer.fitsRequest(total, bytes)) return false;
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
