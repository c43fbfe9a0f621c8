import { SOURCE, type Cell, type Revision } from '../collections/cell.js';
import type { Snapshot } from '../collections/snapshot.js';
import { GatewayError } from '../core/errors.js';
import { quoted } from '../core/quoted.js';
import { decode, placeOf } from './catalog.js';
import type { Editor } from './editor.js';

/** Writes the source that a phrase had at a version. A deleted phrase also gets back the translations that went with it. */
export async function restoreSource(editor: Editor, id: string, version: number): Promise<void> {
  const { changeset } = editor;
  const base = changeset.base!;
  const { value } = await cellAt(base, id, SOURCE, version);
  editor.setSource(id, decode(value));
  const last = await revisionAt(base, id, SOURCE, base.version);
  if (!last || last.cell) return;
  for (const locale of base.locales) {
    const cell = (await revisionAt(base, id, locale, last.version - 1))?.cell;
    if (cell)
      changeset.setTranslation(cell, cell.value, {
        origin: cell.origin,
        doubts: cell.doubts,
        madeFrom: cell.sourceHash,
      });
  }
}

/** The text becomes a person's, since one has chosen it. It is stale if it was written for another source. */
export async function restoreTranslation(editor: Editor, id: string, locale: string, version: number): Promise<void> {
  const cell = await cellAt(editor.changeset.base!, id, locale, version);
  editor.changeset.setTranslation(cell, cell.value, { madeFrom: cell.sourceHash });
}

async function cellAt(head: Snapshot, id: string, locale: string, version: number): Promise<Cell> {
  const cell = version <= head.version ? (await revisionAt(head, id, locale, version))?.cell : undefined;
  if (cell) return cell;
  const text = locale === SOURCE ? 'no phrase' : `no "${locale}" translation of`;
  const message = `The catalog's history has ${text} ${quoted(id)} at version ${version}.`;
  throw new GatewayError('not_found', message, { field: 'version' });
}

async function revisionAt(head: Snapshot, id: string, locale: string, version: number): Promise<Revision | undefined> {
  return (await head.history({ ...placeOf(id), locale }, { before: version + 1, limit: 1 }))[0];
}
