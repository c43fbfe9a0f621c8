import type { MarkedText } from '../../core/marks.js';
import type { BinaryDocument, Document, DocumentWarning } from '../document.js';
import { checkSegmentCount } from '../kit/limits.js';
import { countBelow } from '../kit/places.js';
import type { Archive, ChangedEntry } from './archive.js';

/** An entry of an archive, read as a document of its own. It may have no segments and change with the target alone. */
export interface Part {
  name: string;
  /** What `document` read. An entry that comes out the same is copied as it is. */
  source: string;
  document: Document;
}

/** Its result is the entries that have changed. */
export type JoinedDocument = Document<Iterable<ChangedEntry>>;

/** The parts' segments in a row. A place is its part's name, unless the part gives a section of its own. */
export function joinParts(parts: readonly Part[], warnings: readonly DocumentWarning[] = []): JoinedDocument {
  const segments: MarkedText[] = [];
  const firsts = parts.map(({ document }) => {
    const first = segments.length;
    for (const segment of document.segments) checkSegmentCount(segments.push(segment));
    return first;
  });
  const locate = (segment: number): [Part, number] => {
    const index = countBelow(segment + 1, firsts.length, (at) => firsts[at]!) - 1;
    return [parts[index]!, segment - firsts[index]!];
  };
  return {
    segments,
    warnings: [
      ...warnings,
      ...parts.flatMap(({ name, document }) => document.warnings.map((warning) => ({ section: name, ...warning }))),
    ],
    placeOf(segment) {
      const [{ name, document }, index] = locate(segment);
      return { section: name, ...document.placeOf(index) };
    },
    contextOf(segment) {
      const [{ document }, index] = locate(segment);
      return document.contextOf(index);
    },
    *assemble(translations, target) {
      for (const [index, { name, source, document }] of parts.entries()) {
        const text = [...document.assemble(translations.slice(firsts[index], firsts[index + 1]), target)].join('');
        if (text !== source) yield [name, text];
      }
    },
  };
}

/** The last step of a reader: it checks the entries that were not read, and writes results as archives. */
export async function inArchive(archive: Archive, document: JoinedDocument): Promise<BinaryDocument> {
  await archive.checkUnreadEntries();
  return {
    segments: document.segments,
    warnings: document.warnings,
    placeOf: (segment) => document.placeOf(segment),
    contextOf: (segment) => document.contextOf(segment),
    // eslint-disable-next-line @typescript-eslint/require-await
    async *assemble(translations, target) {
      yield* archive.write(document.assemble(translations, target));
    },
  };
}
