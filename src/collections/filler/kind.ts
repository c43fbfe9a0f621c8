import type { JobRequest } from '../../jobs/index.js';

/** What the filler needs to know about one kind of collection. Each function is pure: the same input gives the same output. */
export interface FillKind<Settings = never> {
  /** `CollectionRef.kind`. */
  name: string;
  /** The language of the sources, and the provider and glossaries unless a caller names them. */
  route(settings: Settings): { from: string; provider?: string; glossaries?: string[] };
  /** The locales that are kept filled without being asked. Leave it out to fill only on `Filler.request`. */
  targets?(settings: Settings): string[];
  /** If it throws, that is a failure of this cell alone, which is not tried again. */
  expand(cell: CellToExpand<Settings>): Expansion;
}

export interface CellToExpand<Settings> {
  unit: string;
  field: string;
  /** The source's value or, if the caller of `fillNow` named another language, the translation into that. */
  value: string;
  /** Always the source's value. */
  sourceValue: string;
  from: string;
  to: string;
  settings: Settings;
  /** 1 when `rebuild` has just refused this cell, which is then sent once more at once; otherwise 0. */
  refusals: number;
}

export interface Expansion {
  /** The items of a job. There may be none. */
  items: string[];
  /** Default `text`. */
  format?: JobRequest['format'];
  /** What a language model is told that the cell is called. */
  key?: string;
  /** For a provider that takes one context for a whole request, cells share a job only if it is equal. */
  context?: string;
  /** Counts towards a batch's size, in characters, where more is held than the items show. */
  work?: number;
  /** The cell's value from a translation of each item. Throw to refuse them: the message is shown as the failure. */
  rebuild(translations: string[]): string;
}

export interface FillError {
  code: string;
  message: string;
  /** Its cells are made due when the cause ends, so they need no early retries. */
  isWoken?: boolean;
}
