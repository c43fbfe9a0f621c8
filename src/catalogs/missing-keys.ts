import { readBundle, splitFormKey } from '../messages/bundle.js';
import { PLURAL_CATEGORIES, pluralTypeOf } from '../messages/message.js';
import { categoriesOf } from '../messages/plurals.js';
import type { Editor } from './editor.js';

/**
 * Adds what i18next's `saveMissing` reports, and changes nothing that is there. It sends each plural form in a request
 * of its own, so keys become the forms of one phrase as soon as they look like a plural.
 */
export async function addMissingKeys(editor: Editor, entries: readonly [key: string, text: string][]): Promise<void> {
  const { sourceLocale } = editor.settings;
  const keysOf = (id: string): string[] => PLURAL_CATEGORIES.map((category) => `${id}_${category}`);
  await editor.load(
    entries.flatMap(([key]) => {
      const id = splitFormKey(key)?.id;
      return id === undefined ? [key] : [id, ...keysOf(id)];
    }),
  );

  for (const [key, given] of entries) {
    await editor.breathe();
    if (editor.source(key)) continue;
    const text = given || key;
    const { id, category } = splitFormKey(key) ?? {};
    if (id === undefined || category === undefined) {
      editor.setSource(key, { text });
      continue;
    }
    const phrase = editor.source(id);
    const loose = keysOf(id).flatMap((sibling) => {
      const found = sibling === key ? text : editor.source(sibling)?.text;
      return found === undefined ? [] : [[sibling, found] as const];
    });
    const forms = phrase?.forms
      ? { [category]: text, ...phrase.forms }
      : readBundle(loose, sourceLocale).get(id)?.forms;
    if (!forms) {
      editor.setSource(key, { text });
      continue;
    }
    // A reader in Russian reports `_few`, with the source's text for `other`.
    const own: string[] = ['zero', ...categoriesOf(sourceLocale, pluralTypeOf(id))];
    for (const [sibling] of loose) if (sibling !== key) editor.removeSource(sibling);
    editor.setSource(id, {
      ...phrase,
      forms: Object.fromEntries(
        Object.entries(forms).filter(([name]) => own.includes(name) || phrase?.forms?.[name as typeof category]),
      ),
    });
  }
}
