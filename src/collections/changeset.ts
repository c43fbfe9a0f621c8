import { GatewayError } from '../core/errors.js';
import { hashOf, isStale, SOURCE, type Address, type Cell, type Entry, type Origin, type Place } from './cell.js';
import { encodePlace } from './encoding.js';
import type { Snapshot } from './snapshot.js';

export const MAX_VALUE_LENGTH = 1 << 20;
const MAX_NAME_LENGTH = 8192;

export interface TranslationOptions {
  /** Default `person`. A machine's text is dropped where a person has written the cell. */
  origin?: Origin;
  /** Only for a machine's text. */
  doubts?: string[];
  /** Drop the text unless the source, as this write leaves it, has this hash. */
  ifSourceHash?: string;
  /** Drop the text if the cell has one that is current. */
  onlyIfNeeded?: boolean;
  /** For text with a known past: the hash of the source it was made from. It is written whoever has the cell. */
  madeFrom?: string;
}

/** `null` removes. */
export interface Edit extends Place {
  source?: { value: string; translatable: boolean } | null;
  translations?: Map<string, (TranslationOptions & { value: string }) | null>;
}

/**
 * What one write wants. Nothing is stored until the writer's function returns; the last edit of a cell counts,
 * and whatever equals the present state is no change.
 */
export class Changeset<Settings = unknown> {
  /** Assign to change them. Any JSON; undefined in a new collection. */
  settings: Settings | undefined;
  readonly edits = new Map<string, Edit>();

  /** `base` is the head, which cannot move during the write and does not show these changes. A new collection has none. */
  constructor(readonly base: Snapshot<Settings> | undefined) {
    this.settings = structuredClone(base?.settings);
  }

  /** A new value makes the translations stale, so it should hold all that they depend on, such as context. */
  setSource(place: Place, value: string, { translatable = true } = {}): void {
    this.edit(place).source = { value: checked(value, MAX_VALUE_LENGTH), translatable };
  }

  /** Records it as made from the source as this write leaves it. Without a source it is dropped. */
  setTranslation(address: Address, value: string, options: TranslationOptions = {}): void {
    this.translationsOf(address).set(address.locale, { ...options, value: checked(value, MAX_VALUE_LENGTH) });
  }

  /** Its translations go with it. */
  removeSource(place: Place): void {
    this.edit(place).source = null;
  }

  removeTranslation(address: Address): void {
    this.translationsOf(address).set(address.locale, null);
  }

  /** The entry as this write would leave it. A cell that does not change is the same object as in `before`. */
  preview(place: Place, before: Entry | undefined): Entry | undefined {
    return applyEdit(before, this.edits.get(encodePlace(place)) ?? place, (this.base?.version ?? 0) + 1);
  }

  private translationsOf(address: Address): NonNullable<Edit['translations']> {
    if (address.locale === SOURCE) throw new RangeError('A translation needs a locale.');
    const edit = this.edit(address);
    edit.translations ??= new Map();
    return edit.translations;
  }

  private edit({ unit, field }: Place): Edit {
    const key = encodePlace({ unit: checked(unit, MAX_NAME_LENGTH), field: checked(field, MAX_NAME_LENGTH) });
    const edit = this.edits.get(key) ?? { unit, field };
    this.edits.set(key, edit);
    return edit;
  }
}

/** The entry as an edit leaves it. A cell that does not change is the same object as before. */
export function applyEdit(before: Entry | undefined, edit: Edit, version: number): Entry | undefined {
  const { unit, field } = edit;
  if (edit.source === null) return undefined;
  let source = before?.source;
  if (edit.source && (edit.source.value !== source?.value || edit.source.translatable !== source.translatable)) {
    const sourceHash = hashOf(edit.source.value);
    source = { unit, field, locale: SOURCE, ...edit.source, origin: 'person', sourceHash, version };
  }
  if (!source) return undefined;

  const translations = new Map<string, Cell>(before?.translations);
  for (const [locale, wanted] of edit.translations ?? []) {
    if (wanted === null) {
      translations.delete(locale);
      continue;
    }
    const { value, origin = 'person', ifSourceHash = source.sourceHash, onlyIfNeeded, madeFrom } = wanted;
    const old = translations.get(locale);
    if (ifSourceHash !== source.sourceHash) continue;
    if (onlyIfNeeded && old && !isStale(old, source)) continue;
    if (origin === 'machine' && old?.origin === 'person' && madeFrom === undefined) continue;
    const sourceHash = madeFrom ?? source.sourceHash;
    const { doubts } = wanted;
    const isAsBefore = old?.origin === origin && old.sourceHash === sourceHash && old.doubts?.join() === doubts?.join();
    if (old?.value === value && isAsBefore) continue;
    translations.set(locale, {
      unit,
      field,
      locale,
      value,
      origin,
      sourceHash,
      translatable: false,
      version,
      ...(doubts && { doubts }),
    });
  }
  return { unit, field, source, translations };
}

function checked(text: string, maxLength: number): string {
  if (text.length > maxLength) {
    throw new GatewayError('body_too_large', `A text of ${text.length} characters is over the limit of ${maxLength}.`);
  }
  // Redis would store U+FFFD instead, and the text would differ from itself at every later write.
  if (text.isWellFormed()) return text;
  throw new GatewayError('invalid_encoding', 'A text holds half of a surrogate pair. Send whole characters.');
}
