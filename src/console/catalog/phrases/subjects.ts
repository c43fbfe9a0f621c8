import type { Catalog } from 'transplice/client';
import type { Message } from '../../../messages/message.js';
import { versionOf, type Row } from './row.js';
import { contextSlot, formSlots, type messageOf, type Slot, type Values } from './slots.js';
import { ownText } from './wording.js';

/** What someone else did to a phrase while it was being edited. */
export interface News {
  headline: string;
  theirs?: { message: Message & { context?: string }; locale: string };
  /** The label of the button that saves all the same. Without one, there is nothing to save to. */
  save?: string;
}

/** What an editor edits: a phrase's source, or one translation. */
export interface Subject {
  slotsOf(row: Row): Slot[];
  valuesOf(row: Row): Values;
  /** What the author must see before a write over `now`, having last seen `seen`. */
  newsOf(seen: Row, now: Row, isDirty: boolean): News | undefined;
  /** Refused if the phrase is no longer as in `over`. Gives the row as it then is, where the answer tells. */
  write(message: ReturnType<typeof messageOf>, over: Row): Promise<Row | undefined>;
}

const DELETED: News = { headline: 'Someone has deleted this phrase. Restore it to save your text.' };

export function translationSubject(api: Catalog, sourceLocale: string, locale: string): Subject {
  return {
    slotsOf(row) {
      const forms = row.forms ? formSlots(row.id, locale, row.translations[locale]?.forms, row.forms) : [];
      if (ownText(row) === undefined) return forms;
      return [{ name: 'text', label: 'Translation', locale, like: row.text }, ...forms];
    },
    valuesOf: ({ translations }) => valuesOf(translations[locale]),
    newsOf(seen, now, isDirty) {
      if (now.deleted) return DELETED;
      const theirs = now.translations[locale];
      const hasNewSource = !saysSame(seen, now);
      // A machine's text is nobody's work, so it is replaced without a word.
      if (isDirty && theirs?.origin === 'person' && !saysSame(seen.translations[locale], theirs)) {
        const source = hasNewSource ? ' The source has changed too.' : '';
        const headline = `Someone else saved this translation while you were editing.${source} Theirs is:`;
        return { headline, theirs: { message: theirs, locale }, save: 'Replace it with mine' };
      }
      if (!hasNewSource) return undefined;
      const headline = 'The source changed while you were editing. It is now:';
      return { headline, theirs: { message: now, locale: sourceLocale }, save: 'Save for the new source' };
    },
    async write(message, over) {
      const saved = await api.setTranslation(over.id, locale, message, { ifVersion: versionOf(over, locale) });
      return { ...over, translations: { [locale]: saved }, fallback: undefined, readAt: saved.version };
    },
  };
}

export function sourceSubject(api: Catalog, locale: string): Subject {
  return {
    slotsOf({ id, text, forms, formsOnly }) {
      const own: Slot[] = formsOnly ? [] : [{ name: 'text', label: 'Source text', locale, like: text }];
      return [...own, ...(forms ? formSlots(id, locale, forms, forms) : []), contextSlot];
    },
    valuesOf,
    newsOf(seen, now, isDirty) {
      if (now.deleted) return DELETED;
      if (!isDirty || saysSame(seen, now)) return undefined;
      const headline = 'Someone else changed this source while you were editing. Theirs is:';
      return { headline, theirs: { message: now, locale }, save: 'Replace it with mine' };
    },
    async write(message, over) {
      await api.setPhrase(over.id, message, { ifVersion: versionOf(over) });
      return undefined;
    },
  };
}

function valuesOf({ text, forms, context }: Message & { context?: string } = {}): Values {
  return { text, ...forms, context };
}

function saysSame(one: Message | undefined, other: Message): boolean {
  return JSON.stringify(valuesOf(one)) === JSON.stringify(valuesOf(other));
}
