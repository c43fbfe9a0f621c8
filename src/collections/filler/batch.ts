import { GatewayError, messageOf } from '../../core/errors.js';
import { countCharacters } from '../../core/limits.js';
import { paced } from '../../core/paced.js';
import { MAX_CONTEXT_LENGTH, MAX_LABEL_LENGTH, type Submission } from '../../jobs/index.js';
import { hashOf, type CollectionRef, type Entry } from '../cell.js';
import { MAX_VALUE_LENGTH } from '../changeset.js';
import type { Snapshot } from '../snapshot.js';
import type { Expansion, FillError, FillKind } from './kind.js';

/** The code of a cell that its kind cannot expand. */
export const UNTRANSLATABLE = 'untranslatable';

const MAX_BATCH_CELLS = 1000;
const MAX_BATCH_LENGTH = 100_000;

/** How some cells of one locale are to be translated. */
export interface Order {
  locale: string;
  from: string;
  provider?: string;
  glossaries?: string[];
  /** Changes whenever the locale's terms do. See `Filler.refill`. */
  termsStamp?: string;
  /** The cells have machine text that is current but for its terms, and is to be replaced. */
  isRefill?: boolean;
  refusals: number;
  /** Translate from the cells of this locale rather than from the sources. */
  via?: string;
}

/** A cell on its way to a provider. */
export interface Expanded extends Expansion {
  entry: Entry;
  /** Its key and context, for a provider that takes them with each text. */
  note?: { key?: string; note?: string };
}

/** The cells of one job. */
export interface Batch {
  order: Order;
  cells: Expanded[];
}

export interface Translated {
  entry: Entry;
  value: string;
  doubts?: string[];
}

/** A job's translation of one item, and the codes of its warnings. */
export interface Answer {
  text: string;
  doubts?: string[];
}

export interface Failed {
  entry: Entry;
  error: FillError;
}

/** What the provider that such a job goes to takes a context for: each text, a whole request, or nothing. */
export type TakesContext = (job: {
  provider?: string;
  from: string;
  to: string;
}) => Promise<'text' | 'request' | false>;

/** Turns the cells of one collection into jobs' requests. */
export class Batcher {
  constructor(
    private readonly kind: FillKind<unknown>,
    private readonly snapshot: Snapshot,
    private readonly takesContext: TakesContext,
  ) {}

  order(locale: string, provider?: string, glossaries?: string[]): Order {
    const route = this.kind.route(this.snapshot.settings);
    return {
      locale,
      from: route.from,
      provider: provider ?? route.provider,
      glossaries: glossaries ?? route.glossaries,
      refusals: 0,
    };
  }

  /** Passes over a cell that cannot be expanded, and adds it to `failed`. */
  async *expand(order: Order, entries: readonly Entry[], failed: Failed[] = []): AsyncGenerator<Expanded> {
    const { locale: to, from, refusals, via } = order;
    const { settings } = this.snapshot;
    const contextFor = await this.takesContext({ provider: order.provider, from, to });
    for await (const entry of paced(entries)) {
      const { unit, field, source } = entry;
      const { value } = via === undefined ? source : entry.translations.get(via)!;
      let expansion: Expansion;
      try {
        expansion = this.kind.expand({ unit, field, value, sourceValue: source.value, from, to, settings, refusals });
      } catch (error) {
        failed.push({ entry, error: fillErrorOf(error, UNTRANSLATABLE) });
        continue;
      }
      const context = (contextFor && expansion.context?.slice(0, MAX_CONTEXT_LENGTH).toWellFormed()) || undefined;
      yield contextFor === 'text'
        ? { ...expansion, context: undefined, note: { key: expansion.key, note: context }, entry }
        : { ...expansion, context, entry };
    }
  }

  /**
   * As few jobs as will do, each small enough that the first results come soon. A batch is given as soon as it is full,
   * because a cell can expand to hundreds of times its size.
   */
  async *batches(order: Order, entries: readonly Entry[], failed: Failed[] = []): AsyncGenerator<Batch> {
    const open = new Map<string, Batch & { length: number }>();
    for await (const cell of this.expand(order, entries, failed)) {
      const key = `${cell.format ?? 'text'} ${cell.context ?? ''}`;
      const batch = open.get(key) ?? { order, cells: [], length: 0 };
      open.set(key, batch);
      batch.cells.push(cell);
      batch.length += Math.max(
        cell.work ?? 0,
        cell.items.reduce((sum, item) => sum + item.length + (cell.note?.note?.length ?? 0), 0),
      );
      if (batch.cells.length < MAX_BATCH_CELLS && batch.length < MAX_BATCH_LENGTH) continue;
      open.delete(key);
      yield batch;
    }
    yield* open.values();
  }

  submission({ order, cells }: Batch): Submission {
    const { ref } = this.snapshot;
    const request = {
      text: cells.flatMap(({ items }) => items),
      from: order.from,
      to: order.locale,
      provider: order.provider,
      // Glossaries have terms for the language of the sources.
      glossaries: order.via === undefined ? order.glossaries : undefined,
      format: cells[0]?.format ?? 'text',
      context: cells[0]?.context,
      notes: cells[0]?.note && cells.flatMap(({ items, note }) => items.map(() => note!)),
      label: labelOf(ref),
    };
    return { tenant: ref.tenant, content: { kind: 'request', request } };
  }
}

/** The label of a collection's jobs. */
function labelOf({ kind, name }: CollectionRef): string {
  const label = `${kind}:${name}`;
  return label.length <= MAX_LABEL_LENGTH ? label : `${kind}:${hashOf(name)}`;
}

export function rebuild({ cells }: Batch, translations: Answer[]): { translated: Translated[]; refused: Failed[] } {
  const translated: Translated[] = [];
  const refused: Failed[] = [];
  let at = 0;
  for (const cell of cells) {
    const { entry } = cell;
    const own = translations.slice(at, at + cell.items.length);
    at += own.length;
    try {
      const value = cell.rebuild(own.map(({ text }) => text));
      if (value.length > MAX_VALUE_LENGTH) throw new Error('The translation is too long to store.');
      const doubts = [...new Set(own.flatMap((answer) => answer.doubts ?? []))];
      translated.push({ entry, value: value.toWellFormed(), doubts: doubts.length > 0 ? doubts : undefined });
    } catch (error) {
      refused.push({ entry, error: fillErrorOf(error, 'translation_refused') });
    }
  }
  return { translated, refused };
}

/** Whether a job of this size can have been made from the batch. A later release may expand its cells into other items. */
export function hasSize({ cells }: Batch, itemCount: number, characters: number): boolean {
  const items = cells.flatMap((cell) => cell.items);
  return items.length === itemCount && items.reduce((sum, item) => sum + countCharacters(item), 0) === characters;
}

export function fillErrorOf(error: unknown, otherwise: string): FillError {
  return { code: error instanceof GatewayError ? error.code : otherwise, message: messageOf(error) };
}
