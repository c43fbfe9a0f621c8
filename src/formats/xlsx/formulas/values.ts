import type { Area } from '../areas.js';
import type { Mention } from './tokenize.js';

/** Text that a formula makes, or takes from outside the workbook. Nobody can tell what it will equal. */
export const MADE = 'made';

/** A text in quotes. One that is shared, as a defined name's is, has other readers than the formula at hand. */
export interface Literal {
  mention: Mention;
  isShared?: boolean;
}

export type Source = Area | Literal | typeof MADE;

/** What is known of an expression without computing it. */
export interface Value {
  /** Where its text can come from. It is empty for a number. */
  sources: readonly Source[];
  /** If it is a constant. TRUE is 1. */
  number?: number;
  literal?: Mention;
  /** If it is a plain reference: the area that it has in the formula's first cell. */
  area?: Area;
  reference?: string;
  /** Where that area's first cell can be in copies of the formula. */
  corner?: Area;
  /** If it joins texts. */
  operands?: readonly Value[];
  /** Uses that do not apply if the value is only compared with 0, which asks whether a cell is blank. */
  unlessZero?: readonly Use[];
}

export type Reason =
  | 'characters'
  | 'order'
  | 'pattern'
  | 'made'
  | 'date'
  | 'address'
  | 'function'
  | 'length'
  | 'spelling'
  | 'outside'
  | 'pivot'
  | 'unreadable'
  | 'tangled';

/** Something that a workbook does with texts, whose outcome a translation must not change. */
export type Use =
  /** A `name` must differ from all others. A `pivot` use names a pivot table's fields and items. */
  | { kind: 'number' | 'name' | 'pivot'; sources: readonly Source[] }
  | { kind: 'fixed'; sources: readonly Source[]; reason: Reason }
  | { kind: 'contains'; sources: readonly Source[]; needle: string; isSearch: boolean }
  | { kind: 'length'; sources: readonly Source[]; least: number; most: number }
  /** A `match` takes wildcards in `sought`. `sorted` is a lookup that relies on the order of `sources`. */
  | { kind: 'equal' | 'match' | 'order' | 'sorted'; sources: readonly Source[]; sought: readonly Source[] };

export const NUMBER: Value = { sources: [] };
export const MADE_TEXT: Value = { sources: [MADE] };

export function isArea(source: Source): source is Area {
  return source !== MADE && 'sheet' in source;
}

export function isLiteral(source: Source): source is Literal {
  return source !== MADE && 'mention' in source;
}

/** A text that is stored outside any formula, such as a filter's value. */
export function textValue(text: string): Value {
  const literal: Mention = { kind: 'literal', start: 0, end: 0, text };
  return { sources: [{ mention: literal }], literal };
}

export function anyOf(values: readonly (Value | undefined)[]): Value {
  return { sources: [...new Set(values.flatMap((value) => value?.sources ?? []))] };
}

/** A literal that only this operation reads can simply stay as it is written, whatever becomes of cells like it. */
export function withoutOwnLiterals({ sources }: Value): Source[] {
  return sources.filter((source) => !isLiteral(source) || source.isShared);
}

export function shared(value: Value): Value {
  for (const source of value.sources) if (isLiteral(source)) source.isShared = true;
  return { sources: value.sources, number: value.number, area: value.area, corner: value.corner };
}

export function joined(values: readonly Value[]): Value {
  const operands = values.filter(({ literal }) => literal?.text !== '');
  return { sources: [...new Set<Source>([MADE, ...operands.flatMap(withoutOwnLiterals)])], operands };
}
