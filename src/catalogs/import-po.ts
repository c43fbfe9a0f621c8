import { quoted } from '../messages/files/locale-file.js';
import { pluralFormsOf } from '../messages/files/plural-forms.js';
import type { PoPhrase } from '../messages/files/read-po.js';
import { generalForm, type Message } from '../messages/message.js';
import { defaultId, keyTextOf } from '../messages/phrase-id.js';
import { encode, type Source } from './catalog.js';
import type { Importer } from './importer.js';

/** Every PO file holds the source texts, so it defines phrases as well as translating them. */
export async function importPo(importer: Importer, entries: Iterable<PoPhrase>, locale: string): Promise<void> {
  const { editor } = importer;
  const isSource = locale === editor.settings.sourceLocale;
  const ids: string[] = [];
  const phrases: PoPhrase[] = [];
  for (const phrase of entries) {
    await editor.breathe();
    const { id, msgid, context } = phrase;
    phrases.push(phrase);
    ids.push(...(id === undefined ? [defaultId(msgid, context), msgid] : [id]));
  }
  await editor.load(ids);
  // A phrase with a text beside its forms is exported as two entries with one id.
  const merged = new Map<string, PoPhrase>();
  for (const phrase of phrases) {
    await editor.breathe();
    const { msgid, context, translation } = phrase;
    // Where msgids are keys, the source locale's file gives each its text.
    const isKey =
      !context && (isSource ? !phrase.fuzzy && translation && keyTextOf(translation) !== msgid : editor.source(msgid));
    const derived = defaultId(msgid, context);
    const id = phrase.id ?? (isKey && !editor.source(derived) ? msgid : derived);
    const earlier = merged.get(id);
    const both = earlier && {
      source: { ...earlier.source, ...phrase.source },
      fuzzy: earlier.fuzzy ?? phrase.fuzzy,
      translation: earlier.translation && translation && { ...earlier.translation, ...translation },
    };
    merged.set(id, { ...phrase, ...both });
  }

  const translations = new Map([...merged].map(([id, { translation = {} }]) => [id, translation]));
  const untouched = await importer.untouched(translations, locale, pluralFormsOf(locale).categories);
  for (const [id, { line, context, msgid, source, translation, fuzzy, id: named }] of merged) {
    await editor.breathe();
    const present = editor.source(id);
    const own = named !== undefined && context === id ? present?.context : context;
    const wording = isSource && translation && !fuzzy ? translation : source;
    importer.defined.add(id);
    const isKey = !isSource && named === undefined && id === msgid;
    const differs = present && !isKey && (!says(present, wording) || (present.context ?? '') !== (own ?? ''));
    if (differs && !isSource && named !== undefined) {
      importer.skip(line, `the source of ${quoted(id)} has changed since this file was made`);
      continue;
    }
    if (!present || differs) importer.define(line, id, { ...wording, context: own });
    if (isSource || !translation) continue;
    if (fuzzy) importer.skip(line, `the translation of ${quoted(msgid)} is marked fuzzy`);
    else importer.translate(line, id, locale, translation, untouched.get(id));
  }
}

/** Whether a phrase says what a PO entry does, which has no place for some of its forms. */
function says(phrase: Source, { text, forms }: Message): boolean {
  const pairOf = (source: Message): string | undefined =>
    source.forms && encode({ forms: { one: keyTextOf({ forms: source.forms }), other: generalForm(source.forms) } });
  return (text === undefined || text === phrase.text) && pairOf({ forms }) === pairOf(phrase);
}
