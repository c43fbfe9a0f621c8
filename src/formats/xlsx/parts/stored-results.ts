import { type Area, parseArea } from '../areas.js';
import { HAS_MADE_TEXT, HAS_TEXT } from '../consistency/flow-graph.js';
import type { Edition } from '../edition.js';
import { MADE, type Source, type Value } from '../formulas/values.js';
import type { Workbook } from '../workbook.js';
import type { BookPart, Slot } from './book-part.js';

/** A formula, as the cells that it fills know it. */
export interface Filling {
  content: { sources: readonly Source[] };
  joins: readonly (readonly Value[])[];
  /** The cell that it is written for. */
  origin: Area;
}

/** Brings the text that a formula last gave up to date, for the many readers that show it and compute nothing. */
export function followResult(part: BookPart, slot: Slot, formula: Filling, at: Area): void {
  const { book } = part;
  let traits = 0;
  book.laterSteps.push((graph) => {
    traits = graph.flowOf(formula.content.sources).traits;
    if (traits & HAS_TEXT && traits & HAS_MADE_TEXT) book.needsRecalculation = true;
  });
  part.change(slot, (edition, text) => {
    if (!(traits & HAS_TEXT)) return text;
    if (!(traits & HAS_MADE_TEXT)) return edition.wording.follow(text);
    for (const operands of formula.joins.toReversed()) {
      const joined = rejoin(
        text,
        operands.map((operand) => pieceOf(book, operand, formula.origin, at)),
        edition,
      );
      if (joined === undefined) continue;
      edition.joinedResults.set(text, joined);
      return joined;
    }
    return edition.copyOf(text);
  });
}

/** An operand's text if it is known, and whether it comes from a cell. */
interface Piece {
  text?: string;
  isCopy: boolean;
}

function pieceOf(book: Workbook, { literal, area, reference, sources }: Value, origin: Area, at: Area): Piece {
  if (literal) return { text: literal.text, isCopy: false };
  if (!area || !reference || reference.includes(':')) return { isCopy: sources.some((source) => source !== MADE) };
  const [down, right] = [at.top - origin.top, at.left - origin.left];
  const { sheet, top, left } = parseArea(area.sheet, reference, { up: -down, down, left: -right, right });
  const text = book.grid.at(sheet, top, left)?.text;
  return text ? { text, isCopy: true } : { isCopy: false };
}

/** Finds the known pieces in the result, in order. Undefined if it was not made of them. */
function rejoin(text: string, pieces: readonly Piece[], edition: Edition): string | undefined {
  let [written, position, gapIsCopy] = ['', 0, false];
  const writeGap = (end: number): void => {
    const gap = text.slice(position, end);
    written += gapIsCopy ? edition.copyOf(gap) : gap;
    gapIsCopy = false;
  };
  for (const piece of pieces) {
    if (piece.text === undefined) {
      gapIsCopy ||= piece.isCopy;
      continue;
    }
    const start = text.indexOf(piece.text, position);
    if (start < 0) return undefined;
    writeGap(start);
    written += piece.isCopy ? edition.copyOf(piece.text) : piece.text;
    position = start + piece.text.length;
  }
  writeGap(text.length);
  return written;
}
