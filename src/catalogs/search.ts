import { paced } from '../core/paced.js';
import { entriesOf } from '../messages/message.js';
import { ownLocale } from './catalog.js';
import { viewMessage, viewWording, type PhraseRecord, type Wording } from './phrase-record.js';
import type { Replica } from './replica.js';
import type { PhraseFilter, PhraseList } from './schemas.js';

/** A page of phrases in order of id. Without `locale`, a status or a text in any target counts. */
export async function searchPhrases(
  replica: Replica,
  { q, locale, status, limit = 100, cursor }: PhraseFilter,
): Promise<PhraseList> {
  const { settings, ids, snapshot } = replica;
  const phrases = replica.lend();
  const { sourceLocale, targetLocales } = settings;
  const only = locale === undefined ? undefined : ownLocale(settings, locale);
  const targets = targetLocales.filter((target) => only === undefined || target === only);
  const sought = q?.toLowerCase().normalize();
  const holds = (text: string | undefined): boolean => text?.toLowerCase().normalize().includes(sought!) ?? false;
  const says = (wording: Wording | undefined): boolean =>
    holds(wording?.message.text) || entriesOf(wording?.message.forms ?? {}).some(([, form]) => holds(form));
  const hasStatus = (wording: Wording | undefined): boolean =>
    wording ? status === wording.origin || (status === 'stale' && wording.stale) : status === 'missing';
  const matches = ({ id, context, wordings }: PhraseRecord): boolean =>
    (!status || targets.some((target) => hasStatus(wordings[target]))) &&
    (!sought || holds(id) || holds(context) || [sourceLocale, ...targets].some((own) => says(wordings[own])));

  const found: string[] = [];
  for await (const id of paced(ids)) if (matches(phrases.get(id)!)) found.push(id);
  const rest = cursor === undefined ? found : found.filter((id) => id > cursor);
  const page = rest.slice(0, limit).map((id) => {
    const record = phrases.get(id)!;
    const { message, version } = record.wordings[sourceLocale]!;
    const translated = targets.filter((target) => record.wordings[target]);
    const translations = Object.fromEntries(
      translated.map((target) => [target, viewWording(record, target, settings)]),
    );
    return { id, ...viewMessage(id, message, sourceLocale, settings), context: record.context, version, translations };
  });
  return {
    phrases: page,
    total: found.length,
    nextCursor: rest.length > limit ? page.at(-1)!.id : null,
    version: snapshot.version,
  };
}
