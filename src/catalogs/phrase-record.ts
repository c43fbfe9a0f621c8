import { isStale, type Entry, type Origin } from '../collections/cell.js';
import type { Snapshot } from '../collections/snapshot.js';
import { firstMessage, formsFor } from '../messages/bundle.js';
import { checkTranslation } from '../messages/check.js';
import { generalForm, MessageError, pluralTypeOf, textOf, type Message, type Phrase } from '../messages/message.js';
import { decode, directionOf, placeOf, type Settings } from './catalog.js';
import type { MessageView, PhraseView, TranslationView } from './schemas.js';

export interface Wording {
  message: Message;
  origin: Origin;
  doubts?: string[];
  stale: boolean;
  version: number;
}

/** `messages` holds what programs are given. */
export interface PhraseRecord extends Phrase {
  /** By locale, the source's too. */
  wordings: Record<string, Wording | undefined>;
}

export function recordOf({ unit: id, source, translations }: Entry, settings: Settings): PhraseRecord {
  const { context, ...original } = decode(source.value);
  const { sourceLocale } = settings;
  const messages = { [sourceLocale]: original };
  const wordings: PhraseRecord['wordings'] = {
    [sourceLocale]: { message: original, origin: 'person', stale: false, version: source.version },
  };
  for (const [locale, cell] of translations) {
    const [message, stale] = [decode(cell.value), isStale(cell, source)];
    wordings[locale] = {
      message,
      origin: cell.origin,
      doubts: cell.doubts,
      stale,
      version: Math.max(cell.version, source.version),
    };
    // A program passes the values of the new source, and would show an old placeholder raw.
    if (!stale || stillFits(original, message, settings, id, locale)) messages[locale] = message;
  }
  return { id, context, messages, wordings };
}

/** Undefined for each that the snapshot does not have. */
export async function readRecords(
  snapshot: Snapshot<Settings>,
  ids: readonly string[],
  locales = snapshot.settings.targetLocales,
): Promise<(PhraseRecord | undefined)[]> {
  return (await snapshot.entries(ids.map(placeOf), locales)).map(
    (entry) => entry && recordOf(entry, snapshot.settings),
  );
}

export function viewPhrase(record: PhraseRecord, chain: readonly string[], settings: Settings): PhraseView {
  const { id, context } = record;
  const [locale] = firstMessage(record.wordings, chain)!;
  return { id, locale, ...viewWording(record, locale, settings), context };
}

export function viewWording({ id, wordings }: PhraseRecord, locale: string, settings: Settings): TranslationView {
  const { message, origin, doubts, stale, version } = wordings[locale]!;
  return { ...viewMessage(id, message, locale, settings), origin, doubts, stale, version };
}

export function viewMessage(id: string, message: Message, locale: string, { syntax }: Settings): MessageView {
  const text = textOf(message);
  if (!message.forms) return { text };
  const forms = formsFor(message.forms, locale, locale, syntax, pluralTypeOf(id));
  return { text, singular: forms.one ?? generalForm(forms), plural: generalForm(forms), forms };
}

function stillFits(source: Message, translation: Message, settings: Settings, id: string, locale: string): boolean {
  try {
    checkTranslation(source, translation, directionOf(settings, id, locale));
    return true;
  } catch (error) {
    if (error instanceof MessageError) return false;
    throw error;
  }
}
