import { pacedResult } from '../core/paced.js';
import { readBundle, splitFormKey } from '../messages/bundle.js';
import { quoted } from '../messages/files/locale-file.js';
import { readJson } from '../messages/files/read-json.js';
import { entriesOf, PLURAL_CATEGORIES, type Message } from '../messages/message.js';
import type { Importer } from './importer.js';

/** The source locale's file defines phrases. Any other only translates them. */
export async function importJson(importer: Importer, content: string, locale: string): Promise<void> {
  const { editor } = importer;
  const isSource = locale === editor.settings.sourceLocale;
  const texts = await pacedResult(readJson(content));
  const ids = new Set<string>();
  const unfinished = new Set<string>();
  const filled: [key: string, text: string][] = [];
  for (const [key, { text, line }] of texts) {
    await editor.breathe();
    const base = splitFormKey(key)?.id;
    ids.add(key).add(base ?? key);
    importer.claim(line, locale, key, text);
    if (text !== '') {
      filled.push([key, text]);
      continue;
    }
    // Extractors leave an empty text for whatever is still to be written.
    importer.skip(line, `${quoted(key)} is empty`);
    if (isSource) importer.defined.add(key).add(base ?? key);
    if (base !== undefined) unfinished.add(base);
  }
  await editor.load(ids);
  const isPlural = (id: string): boolean | undefined =>
    editor.source(id)?.forms ? true : isSource && !editor.source(`${id}_other`) ? undefined : false;
  const messages = readBundle(filled, locale, isPlural);
  const untouched = await importer.untouched(messages, locale, PLURAL_CATEGORIES);
  for (const [id, message] of messages) {
    await editor.breathe();
    const { line, context } = texts.get(message.forms ? `${id}_${entriesOf(message.forms)[0]![0]}` : id)!;
    if (isSource) importer.define(line, id, { ...message, context: context ?? editor.source(id)?.context });
    else if (!editor.source(id)) importer.skip(line, `${quoted(id)} is not a phrase of the catalog`);
    else if (isPartial(editor.source(id)!, message) || (message.forms && unfinished.has(id)))
      importer.skip(line, `${quoted(id)} is only partly translated`);
    else importer.translate(line, id, locale, message, untouched.get(id));
  }
}

function isPartial(source: Message, translation: Message): boolean {
  return (
    (source.forms !== undefined && !translation.forms) || (source.text !== undefined && translation.text === undefined)
  );
}
