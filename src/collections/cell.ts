import { digest } from '../redis/keys.js';

/** A catalog or a dataset. Each kind has its own names. */
export interface CollectionRef {
  tenant: string;
  /** A word chosen in code, such as `catalog`. */
  kind: string;
  name: string;
}

/** The locale under which source text is kept, whatever its language. */
export const SOURCE = '';

export type Origin = 'person' | 'machine';

/** One source text. Both names may be any string. */
export interface Place {
  unit: string;
  field: string;
}

export interface Address extends Place {
  locale: string;
}

export interface Cell extends Address {
  value: string;
  /** `person` for a source. */
  origin: Origin;
  /** For a machine's text, the codes of the warnings that it came with. */
  doubts?: string[];
  /** Of a source, the hash of its value; of a translation, that of the source it was made from. */
  sourceHash: string;
  /** Whether this is a source that counts towards coverage and may be filled. */
  translatable: boolean;
  /** The version that wrote it. */
  version: number;
}

/** A source with some of its translations. No translation exists without its source. */
export interface Entry extends Place {
  source: Cell;
  translations: Map<string, Cell>;
}

/** What one version did to a cell. `cell` is absent where it was removed. */
export interface Revision {
  version: number;
  cell?: Cell;
}

export function hashOf(sourceValue: string): string {
  return digest(sourceValue);
}

export function isStale(translation: Cell, source: Cell): boolean {
  return translation.sourceHash !== source.sourceHash;
}

/** Whether a machine should write this translation: it is missing, or a machine's own and stale. */
export function needsFilling({ source, translations }: Entry, locale: string): boolean {
  const cell = translations.get(locale);
  return source.translatable && (!cell || (cell.origin === 'machine' && isStale(cell, source)));
}

/** Whether a machine wrote this translation, in this version or before. */
export function isMachineTextUpTo({ source, translations }: Entry, locale: string, version: number): boolean {
  const cell = translations.get(locale);
  return source.translatable && cell?.origin === 'machine' && cell.version <= version;
}
