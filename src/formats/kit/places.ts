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

const LINE_END = /\r\n?|\n/g;

/** Turns offsets into lines and columns, indexing no further than it is asked. */
export class Places {
  private readonly lineStarts = [0];
  private endsLinesWithFeeds: boolean | undefined;
  private indexed = false;

  constructor(private readonly source: string) {}

  at(offset: number): Required<Omit<Place, 'section'>> {
    const { lineStarts } = this;
    while (!this.indexed && lineStarts.at(-1)! <= offset) {
      const next = this.lineAfter(lineStarts.at(-1)!);
      if (next > 0) lineStarts.push(next);
      else this.indexed = true;
    }
    const line = countBelow(offset + 1, lineStarts.length, (index) => lineStarts[index]!);
    return { line, column: offset - lineStarts[line - 1]! + 1 };
  }

  /** Where the next line starts, or 0. */
  private lineAfter(offset: number): number {
    const { source } = this;
    // The pattern is needed only for a carriage return, and takes several times as long.
    if ((this.endsLinesWithFeeds ??= !source.includes('\r'))) return source.indexOf('\n', offset) + 1;
    LINE_END.lastIndex = offset;
    return LINE_END.test(source) ? LINE_END.lastIndex : 0;
  }
}
