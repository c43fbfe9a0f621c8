import type { CatalogShape } from '../messages/bundle.js';
import type { Message, Syntax } from '../messages/message.js';

// A job sees a file as segments. A catalog sees a locale file as entries, each under the id of a phrase.

/**
 * Who made a text. A `mixed` one has some plural forms by a person, and the others by a machine. A `fallback` is another
 * locale's text, standing in for a missing translation.
 */
export type TextOrigin = 'person' | 'machine' | 'mixed' | 'fallback';

export interface KeyedEntry {
  /** What a person would search the file for: a path, a unit's id or a msgid. */
  key: string;
  line: number;
  /** In the file's locale, without the parts that are empty. Absent if all are. */
  message?: Message;
  /** Some of its plural forms are empty. */
  isPartial?: boolean;
  /** The source text, where the file holds that too. */
  source?: Message;
  /** The file states the id beside the source text, so one of this product's exports wrote it. */
  isExported?: boolean;
  context?: string;
  /** Its author has not finished it: fuzzy, or in a state that asks for a translation. */
  isDraft?: boolean;
  /** What the file says of the text. Unless the mark `isSigned`, a person may have edited the text and left the mark. */
  mark?: { origin: TextOrigin; isSigned: boolean };
  /** The file says that its percent signs are plain text. */
  isLiteral?: boolean;
  /** The format's own tools would refuse it as it stands, and writing it again cures that. */
  needsRepair?: boolean;
  /** The format's own tools check its placeholders, and it has others than its source. They pass over a draft. */
  failsCheck?: boolean;
}

/** What a file cannot tell by itself, such as whether `step_one` is a phrase or a plural form. */
export interface CatalogView extends Pick<CatalogShape, 'sourceLocale' | 'syntax'> {
  /** The file's. */
  locale: string;
  /** The ids of the catalog's phrases, each with whether it has plural forms. */
  phrases: ReadonlyMap<string, boolean>;
}

export interface EntryChange {
  source: Message;
  context?: string;
  /** Without one, the entry is left untranslated. */
  message?: Message;
  origin: TextOrigin;
  /** It was made from an earlier source text. */
  isStale?: boolean;
}

export interface Update {
  /** By id. Null removes the entry. */
  changes: ReadonlyMap<string, EntryChange | null>;
  /** The ids of the entries that keep their text, and become drafts. */
  drafts?: ReadonlySet<string>;
  /** The source locale's file, which shows where a new entry goes and what it looks like. */
  model?: string;
  /** Where neither file shows it: whether a dotted id becomes nested objects. */
  nested?: boolean;
}

export interface KeyedFile {
  /** The locale that the file says it is in. */
  locale?: string;
  /** The syntax that its texts suggest for a new catalog. */
  syntax?: Syntax;
  /** It holds source texts, and has a place for translations that is empty throughout. */
  isTemplate?: boolean;
  /** In JSON: whether its texts are at the top, in groups, or each beside its description. */
  layout?(view: CatalogView): 'flat' | 'nested' | 'described';
  /** By id, in the file's order. */
  entries(view: CatalogView): Map<string, KeyedEntry>;
  /** The file with only these entries changed. One for which it has no place is passed over. */
  update(view: CatalogView, update: Update): string;
}

export interface KeyedFormat {
  /** `locale` is the one that the caller expects. */
  open(text: string, locale?: string): KeyedFile;
  /** A new file: the model under the view's locale, with the model's entries still in it, or else an empty one. */
  create(view: CatalogView, model?: string): string;
  /** For a format whose files name their encoding. */
  declareUtf8?(text: string): string;
}

/** For each id that `model` has and `present` lacks, the nearest before it that both have, if there is one. */
export function predecessors<Id>(model: Iterable<Id>, present: { has(id: Id): boolean }): Map<Id, Id | undefined> {
  const found = new Map<Id, Id | undefined>();
  let last: Id | undefined;
  for (const id of model) {
    if (present.has(id)) last = id;
    else found.set(id, last);
  }
  return found;
}
