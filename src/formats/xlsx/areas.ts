/** A rectangle of cells. Rows and columns count from 1, and both ends belong to it. */
export interface Area {
  sheet: number;
  top: number;
  left: number;
  bottom: number;
  right: number;
}

export const LAST_ROW = 1_048_576;
export const LAST_COLUMN = 16_384;

export function wholeSheet(sheet: number): Area {
  return { sheet, top: 1, left: 1, bottom: LAST_ROW, right: LAST_COLUMN };
}

export function columnNumber(letters: string): number {
  let number = 0;
  for (let index = 0; index < letters.length; index++) number = number * 26 + (letters.charCodeAt(index) & 31);
  return number;
}

export function cellName(row: number, column: number): string {
  let letters = '';
  for (let rest = column; rest > 0; rest = Math.floor((rest - 1) / 26)) {
    letters = String.fromCharCode(65 + ((rest - 1) % 26)) + letters;
  }
  return letters + row;
}

/** How far a formula is copied from the cell that it was written for. Its relative references go along. */
export interface Spread {
  up: number;
  down: number;
  left: number;
  right: number;
}

export const NO_SPREAD: Spread = { up: 0, down: 0, left: 0, right: 0 };

export function spreadOver(areas: readonly Area[], row: number, column: number): Spread {
  const spread = { ...NO_SPREAD };
  for (const { top, left, bottom, right } of areas) {
    spread.up = Math.max(spread.up, row - top);
    spread.down = Math.max(spread.down, bottom - row);
    spread.left = Math.max(spread.left, column - left);
    spread.right = Math.max(spread.right, right - column);
  }
  return spread;
}

const CORNER = /^(?:(\$?)([A-Za-z]{1,3}))?(?:(\$?)(\d+))?$/;

/** All that `B2`, `$A$1:C4`, `A:A` or `3:3` covers in any copy of its formula. */
export function parseArea(sheet: number, reference: string, spread = NO_SPREAD): Area {
  const area = { sheet, top: Infinity, left: Infinity, bottom: 0, right: 0 };
  for (const corner of reference.split(':')) {
    const [, columnSign, letters, rowSign, digits] = CORNER.exec(corner) ?? [];
    const [row, column] = [Number(digits), columnNumber(letters ?? '')];
    area.top = Math.min(area.top, digits ? row - (rowSign ? 0 : spread.up) : 1);
    area.bottom = Math.max(area.bottom, digits ? row + (rowSign ? 0 : spread.down) : LAST_ROW);
    area.left = Math.min(area.left, letters ? column - (columnSign ? 0 : spread.left) : 1);
    area.right = Math.max(area.right, letters ? column + (columnSign ? 0 : spread.right) : LAST_COLUMN);
  }
  return area;
}

/** A list such as `A1:A9 C1:C9`. */
export function parseAreas(sheet: number, references: string): Area[] {
  return (references.match(/\S+/g) ?? []).map((reference) => parseArea(sheet, reference));
}

export function overlap(one: Area, other: Area): boolean {
  return (
    one.sheet === other.sheet &&
    one.top <= other.bottom &&
    other.top <= one.bottom &&
    one.left <= other.right &&
    other.left <= one.right
  );
}
