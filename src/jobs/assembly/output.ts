import type { MarkedText } from '../../core/marks.js';
import type { BinaryDocument, BinaryOutput, Document, DocumentWarning } from '../../formats/document.js';
import type { ReadItems } from '../model/read-items.js';
import type { JobSpec } from '../model/spec.js';

/** By item, a translation for each segment. */
export type Translations = ReadonlyMap<number, readonly MarkedText[]>;

/** One item as it is, or an array as JSON. */
export function* textOutputOf(
  { documents, firsts }: ReadItems,
  translations: Translations,
  to: string,
  { array }: JobSpec,
): Generator<string, void> {
  const slicesOf = (item: number): Iterable<string> =>
    (documents.get(item) as Document).assemble(translations.get(item)!, to);
  if (!array) {
    yield* slicesOf(0);
    return;
  }
  yield '[';
  for (const [index, first] of firsts.entries()) {
    yield index === 0 ? '"' : ',"';
    for (const slice of slicesOf(first)) yield JSON.stringify(slice).slice(1, -1);
    yield '"';
  }
  yield ']';
}

export function binaryOutputOf(
  { documents }: ReadItems,
  translations: Translations,
  to: string,
  warn?: (warning: DocumentWarning) => void,
): BinaryOutput {
  return (documents.get(0) as BinaryDocument).assemble(translations.get(0)!, to, warn);
}
