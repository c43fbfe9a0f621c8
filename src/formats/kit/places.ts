import type { Place } from '../document.js';

/** How many of `length` ascending values are below `limit`. */
export function countBelow(limit: number, length: number, valueAt: (index: number) => number): number {
  let low = 0;
  for (let high = length; low < high;) {
    const middle = (low + high) >>> 1;
    if (valueAt(middle) < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Turns offsets into lines and columns, indexing no further than it is asked. */
export class Places {
  private readonly lineStarts = [0];
  private readonly lineEnd = /\r\n?|\n/g;
  private indexed = false;

  constructor(private readonly source: string) {}

  at(offset: number): Required<Omit<Place, 'section'>> {
    const { lineStarts, lineEnd } = this;
    while (!this.indexed && lineStarts.at(-1)! <= offset) {
      if (lineEnd.test(this.source)) lineStarts.push(lineEnd.lastIndex);
      else this.indexed = true;
    }
    const line = countBelow(offset + 1, lineStarts.length, (index) => lineStarts[index]!);
    return { line, column: offset - lineStarts[line - 1]! + 1 };
  }
}
