import { paced } from '../core/paced.js';
import { searchForm } from '../core/search-form.js';
import { firstMessage } from '../messages/bundle.js';
import { fallbackChain } from '../messages/fallback.js';
import { entriesOf } from '../messages/message.js';
import { ownLocale, type Settings } from './catalog.js';
import { viewMessage, viewWording, type PhraseRecord, type Wording } from './phrase-record.js';
import type { Replica } from './replica.js';
import type { ListedPhrase, LookupInput, PhraseFilter, PhraseList, PhraseLookup } from './schemas.js';

/** A page of phrases in order of id. Without `locale`, a status or a text in any target counts. */
export async function searchPhrases(
  replica: Replica,
  { q, locale, status, limit = 100, cursor }: PhraseFilter,
): Promise<PhraseList> {
  const { settings, ids, snapshot } = replica;
  const phrases = replica.lend();
  const { sourceLocale } = settings;
  const only = locale === undefined ? undefined : ownLocale(settings, locale);
  const targets = targetsOf(settings, only);
  const sought = q && searchForm(q);
  const holds = (text: string | undefined): boolean => text !== undefined && searchForm(text).includes(sought!);
  const says = (wording: Wording | undefined): boolean =>
    holds(wording?.message.text) || entriesOf(wording?.message.forms ?? {}).some(([, form]) => holds(form));
  const hasStatus = (wording: Wording | undefined): boolean =>
    wording
      ? status === wording.origin ||
        (status === 'stale' && wording.stale) ||
        (status === 'doubtful' && !!wording.doubts)
      : status === 'missing';
  const matches = ({ id, context, wordings }: PhraseRecord): boolean =>
    (!status || targets.some((target) => hasStatus(wordings[target]))) &&
    (!sought || holds(id) || holds(context) || [sourceLocale, ...targets].some((own) => says(wordings[own])));

  const found: string[] = [];
  for await (const id of paced(ids)) if (matches(phrases.get(id)!)) found.push(id);
  const rest = cursor === undefined ? found : found.filter((id) => id > cursor);
  const page = rest.slice(0, limit).map((id) => listed(phrases.get(id)!, settings, only));
  return {
    phrases: page,
    total: found.length,
    nextCursor: rest.length > limit ? page.at(-1)!.id : null,
    version: snapshot.version,
  };
}

/** These phrases as a list would show them. */
export function lookUpPhrases(replica: Replica, { ids, locale }: LookupInput): PhraseLookup {
  const { settings, snapshot } = replica;
  const only = locale === undefined ? undefined : ownLocale(settings, locale);
  const records = ids.flatMap((id) => replica.record(id) ?? []);
  return { phrases: records.map((record) => listed(record, settings, only)), version: snapshot.version };
}

function listed(record: PhraseRecord, settings: Settings, only: string | undefined): ListedPhrase {
  const { id, context, wordings, messages } = record;
  const { message, version } = wordings[settings.sourceLocale]!;
  const translated = targetsOf(settings, only).filter((target) => wordings[target]);
  const translations = Object.fromEntries(translated.map((target) => [target, viewWording(record, target, settings)]));
  const formsOnly = message.text === undefined || undefined;
  const phrase = {
    id,
    ...viewMessage(id, message, settings.sourceLocale, settings),
    formsOnly,
    context,
    version,
    translations,
  };
  if (only === undefined || messages[only]) return phrase;
  const [locale, served] = firstMessage(messages, fallbackChain(only, settings))!;
  return { ...phrase, fallback: { locale, ...viewMessage(id, served, locale, settings) } };
}

function targetsOf({ targetLocales }: Settings, only: string | undefined): string[] {
  return targetLocales.filter((target) => only === undefined || target === only);
}
