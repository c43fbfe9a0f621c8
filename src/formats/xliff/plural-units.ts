import {
  entriesOf,
  type Forms,
  generalForm,
  type Message,
  PLURAL_CATEGORIES,
  type PluralCategory,
  pluralTypeOf,
} from '../../messages/message.js';
import { categoriesOf } from '../../messages/plurals.js';
import type { CatalogView, EntryChange, KeyedEntry, KeyedFile } from '../keyed-file.js';

// XLIFF has no plural forms, so each form of a phrase takes a unit of its own: `nights[one]`, `nights[other]`.

const FORM_KEY = new RegExp(String.raw`^(.+)\[(${PLURAL_CATEGORIES.join('|')})\]$`, 's');

/** The units of one phrase: its text's has no category. */
type Units = Map<PluralCategory | undefined, KeyedEntry>;

/** A file whose entries are units, as one whose entries are phrases. */
export function withPluralUnits(file: KeyedFile): KeyedFile {
  const { locale, syntax, isTemplate } = file;
  return {
    locale,
    syntax,
    isTemplate,
    entries: (view) => new Map([...unitsById(file, view)].map(([id, units]) => [id, joined(id, units, view)])),
    update(view, update) {
      const present = unitsById(file, view);
      const changes = [...update.changes].flatMap(([id, change]) => split(id, change, present.get(id), view));
      return file.update(view, { ...update, changes: new Map(changes) });
    },
  };
}

function keyOf(id: string, category: PluralCategory | undefined): string {
  return category ? `${id}[${category}]` : id;
}

function unitsById(file: KeyedFile, view: CatalogView): Map<string, Units> {
  const entries = file.entries(view);
  const found = new Map<string, Units>();
  for (const [key, entry] of entries) {
    const [, stem = '', category] = FORM_KEY.exec(key) ?? [];
    const isForm = category && !view.phrases.has(key) && entries.has(keyOf(stem, 'other'));
    const id = isForm ? stem : key;
    const units: Units = found.get(id) ?? new Map<undefined, KeyedEntry>();
    found.set(id, units.set(isForm ? (category as PluralCategory) : undefined, entry));
  }
  return found;
}

function joined(id: string, units: Units, { locale, sourceLocale }: CatalogView): KeyedEntry {
  const all = [...units.values()];
  if (!units.has('other')) return all[0]!;
  const messageOf = (side: 'source' | 'message', language: string): Message | undefined => {
    const textOf = (category?: PluralCategory): string | undefined => units.get(category)?.[side]?.text;
    const used = categoriesOf(language, pluralTypeOf(id));
    // Any language may have a form for 0. Where the source has none, Arabic's unit for it repeats `other`.
    const hasZero = side === 'message' || textOf('zero') !== textOf('other');
    const kept = PLURAL_CATEGORIES.filter(
      (each) => textOf(each) && (used.includes(each) || (each === 'zero' && hasZero)),
    );
    const forms = kept.length > 0 ? Object.fromEntries(kept.map((each) => [each, textOf(each)])) : undefined;
    return (forms ?? textOf()) ? { text: textOf(), forms } : undefined;
  };
  const message = messageOf('message', locale);
  const needed = [undefined, ...categoriesOf(locale, pluralTypeOf(id))].flatMap((each) => units.get(each) ?? []);
  const filled = all.filter((unit) => unit.message);
  const marked = filled.filter(({ mark }) => mark);
  return {
    ...all[0]!,
    source: messageOf('source', sourceLocale),
    message,
    isPartial: message !== undefined && needed.some((unit) => !unit.message),
    isDraft: filled.some(({ isDraft }) => isDraft),
    mark: marked[0] && { origin: marked.length < filled.length ? 'mixed' : 'machine', isSigned: false },
  };
}

function split(
  id: string,
  change: EntryChange | null,
  present: Units | undefined,
  { locale }: CatalogView,
): [string, EntryChange | null][] {
  const changes = new Map<PluralCategory | undefined, EntryChange | null>();
  for (const category of present?.keys() ?? []) changes.set(category, null);
  if (change) {
    const { source, message, origin } = change;
    const put = (category: PluralCategory | undefined, original: string, text: string | undefined): void => {
      // The forms that a person wrote keep their state.
      if (origin === 'mixed' && present?.get(category)?.message) changes.delete(category);
      else
        changes.set(category, {
          ...change,
          source: { text: original },
          message: text ? { text } : undefined,
          origin: origin === 'mixed' ? 'machine' : origin,
        });
    };
    if (source.text !== undefined) put(undefined, source.text, message?.text);
    for (const category of source.forms ? categoriesFor(id, locale, source.forms, message?.forms) : [])
      put(category, source.forms![category] ?? generalForm(source.forms!), message?.forms?.[category]);
  }
  return [...changes].map(([category, each]) => [keyOf(id, category), each]);
}

/** The source's are among them even where the locale has no use for one, so that the file holds the whole source. */
function categoriesFor(id: string, locale: string, source: Forms, translation: Forms = {}): PluralCategory[] {
  const given = entriesOf({ ...source, ...translation }).map(([category]) => category);
  const used = categoriesOf(locale, pluralTypeOf(id));
  return PLURAL_CATEGORIES.filter((category) => given.includes(category) || used.includes(category));
}
