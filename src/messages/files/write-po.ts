import { firstMessage, formsFor, type CatalogShape } from '../bundle.js';
import { generalForm, type Phrase } from '../message.js';
import { defaultId, keyTextOf } from '../phrase-id.js';
import { pluralFormsOf } from './plural-forms.js';
import { writePoEntry, type PoEntry } from './po-syntax.js';

/** A phrase that no locale of `chain` has gets an empty msgstr, for which gettext shows the source. */
export function* writePo(
  phrases: ReadonlyMap<string, Phrase>,
  catalog: CatalogShape,
  locale: string,
  chain: readonly string[],
): Generator<string> {
  const { header, categories } = pluralFormsOf(locale);
  const headers = [
    `Language: ${locale.replaceAll('-', '_')}`,
    'MIME-Version: 1.0',
    'Content-Type: text/plain; charset=UTF-8',
    'Content-Transfer-Encoding: 8bit',
    `Plural-Forms: ${header}`,
  ];
  yield writePoEntry({ msgid: '', texts: [`${headers.join('\n')}\n`] });
  const keys = new Set<string>();

  for (const id of [...phrases.keys()].sort()) {
    const { context, messages } = phrases.get(id)!;
    const source = messages[catalog.sourceLocale]!;
    const [served, message] = firstMessage(messages, chain) ?? [];
    const entries: Pick<PoEntry, 'msgid' | 'plural' | 'texts'>[] = [];
    if (source.forms) {
      const forms = message?.forms && formsFor(message.forms, served!, locale, catalog.syntax, 'cardinal');
      const texts = categories.map((category) => forms?.[category] ?? '');
      entries.push({ msgid: keyTextOf({ forms: source.forms }), plural: generalForm(source.forms), texts });
    }
    if (source.text !== undefined && source.text !== entries[0]?.msgid)
      entries.push({ msgid: source.text, texts: [message?.text ?? ''] });
    for (const entry of entries) {
      // gettext refuses a file with two entries of one text and context, so the id tells the second apart.
      const isTaken = keys.size === keys.add(JSON.stringify([context, entry.msgid])).size;
      const isDerived = !isTaken && id === defaultId(entry.msgid, context);
      yield `\n${writePoEntry({ ...entry, id: isDerived ? undefined : id, context: isTaken ? id : context })}`;
    }
  }
}
