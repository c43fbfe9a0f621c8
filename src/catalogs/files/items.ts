import { type Cell, SOURCE } from '../../collections/cell.js';
import { PAGE } from '../../collections/snapshot.js';
import { inPages } from '../../core/pages.js';
import type { ReadFile } from '../../locale-files/read-files.js';
import { placeOf } from '../catalog.js';
import type { Editor } from '../editor.js';
import { fileIdOf, type FileMemory, type Said } from './file-memory.js';

type Entry = ReadFile['entries'][number][1];

/** An entry, with what the catalog knew of it before this import. */
export interface Item {
  id: string;
  entry: Entry;
  cell: Cell | undefined;
  sourceCell: Cell | undefined;
  /** By any file, the newest first. */
  said: Said[];
  /** By this file, or by any if this one is new to the phrase. */
  own: Said[];
}

export async function* itemsOf(file: ReadFile, editor: Editor, memory: FileMemory): AsyncGenerator<Item> {
  const { base } = editor.changeset;
  const fileId = fileIdOf(file.name);
  const locale = file.locale === editor.settings.sourceLocale ? SOURCE : file.locale;
  for (const page of inPages(file.entries, PAGE)) {
    const ids = page.map(([id]) => id);
    const [known, said] = base
      ? await Promise.all([base.entries(ids.map(placeOf), [locale]), memory.said(base.ref, file.locale, ids)])
      : [];
    for (const [index, [id, entry]] of page.entries()) {
      await editor.breathe();
      const stored = known?.[index];
      // What was said of a phrase that has been deleted since no longer counts.
      const all = stored ? said![index]! : [];
      const own = all.filter((each) => each.file === fileId);
      yield {
        id,
        entry,
        cell: stored?.translations.get(locale),
        sourceCell: stored?.source,
        said: all,
        own: own.length > 0 ? own : all,
      };
    }
  }
}
