import { SOURCE, type Cell, type Entry } from '../collections/cell.js';
import type { Changeset } from '../collections/changeset.js';
import { GatewayError } from '../core/errors.js';
import { quoted } from '../core/quoted.js';
import { placeOf } from './catalog.js';

/** One text of a phrase, and what its writer knows of it. */
export interface Seen {
  id: string;
  /** `SOURCE` for the phrase itself. */
  locale: string;
  /** The catalog's version at which the writer read the text, or 0 if they found no such phrase. */
  version: number | undefined;
}

/**
 * Runs `change`, and refuses the write if the text or its source has changed since its writer saw them.
 * A write that leaves the text as it is passes, so that a repeated call does not collide with its own first try.
 */
export async function ifUnchanged(
  changeset: Changeset,
  { id, locale, version }: Seen,
  change: () => void | Promise<void>,
): Promise<void> {
  if (version === undefined) return change();
  const base = changeset.base!;
  const phrase = `The phrase ${quoted(id)}`;
  if (version > base.version) throw conflict(`The catalog has no version ${version}, so it was made anew or restored`);
  const [before] = await base.entries([placeOf(id)], [locale]);
  if (locale !== SOURCE && before && before.source.version > version)
    throw conflict(`${phrase} was changed in version ${before.source.version}`, 'source');
  await change();

  const cellOf = (entry: Entry | undefined): Cell | undefined =>
    locale === SOURCE ? entry?.source : entry?.translations.get(locale);
  const present = cellOf(before);
  if (present === cellOf(changeset.preview(placeOf(id), before))) return;
  if (!before && version > 0) throw conflict(`${phrase} has been deleted`, 'source');
  if (!present || present.version <= version) return;
  if (locale !== SOURCE)
    throw conflict(`The "${locale}" translation of ${quoted(id)} was changed in version ${present.version}`, 'text');
  throw conflict(
    `${phrase} ${version === 0 ? 'exists already' : `was changed in version ${present.version}`}`,
    'source',
  );
}

function conflict(cause: string, field?: 'source' | 'text'): GatewayError {
  return new GatewayError('version_conflict', `${cause}. Read it again before you replace it.`, { field });
}
