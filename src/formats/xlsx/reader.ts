import type { BinaryDocument } from '../document.js';
import type { BinaryReader } from '../format.js';
import { OfficePackage } from '../ooxml/package.js';
import { readCoreProperties } from '../ooxml/shared-parts.js';
import { inArchive, joinParts, type Part } from '../zip/join-parts.js';
import { leftWarnings, quotationWarnings, refusalWarnings } from './consistency/warnings.js';
import { Wording } from './consistency/wording.js';
import { Edition } from './edition.js';
import { readParts } from './parts/read-parts.js';
import type { SentPhrases } from './phrases.js';
import { renameSheets } from './sheet-names.js';
import { textOf } from './strings.js';

/** The texts of cells and tabs come first, and are settled together before any part is written. */
export const read: BinaryReader = async (source, options): Promise<BinaryDocument> => {
  const file = await OfficePackage.open(source, 'xlsx');
  const { book, parts } = await readParts(file, options);
  const checks = book.protect();
  const [cells, tabs] = [book.phrases.read(options), book.sheetPhrases.read(options)];
  const joined = joinParts(
    [
      unwritten(cells),
      unwritten(tabs),
      ...parts.map(({ name, reading }) => ({ name, source: reading.source, document: reading.finish() })),
      ...(await readCoreProperties(file, options)),
    ],
    [...quotationWarnings(book.quotations), ...leftWarnings([...book.terms.all(), ...book.sheetTerms.all()])],
  );
  const document = await inArchive(file.archive, joined);
  return {
    ...document,
    async *assemble(translations, target, warn = (): void => {}) {
      const cellCount = cells.document.segments.length;
      const runs = cells.translate(translations.slice(0, cellCount), target);
      const names = tabs.translate(translations.slice(cellCount, cellCount + tabs.document.segments.length), target);
      const proposals = new Map([...runs].map(([phrase, translated]) => [phrase, textOf(translated)]));
      const wording = new Wording(book.terms, proposals, checks, target);
      for (const warning of refusalWarnings(wording.refused)) warn(warning);
      const sheetNames = renameSheets(book.sheets, ({ phrase }) => textOf(names.get(phrase) ?? phrase.runs), warn);
      // The archive writes all its parts before it yields anything, so no other edition can come between.
      book.edition = new Edition(wording, runs, sheetNames, warn);
      yield* document.assemble(translations, target);
    },
  };
};

/** Segments that belong to no one entry of the archive. */
function unwritten({ document }: SentPhrases): Part {
  return { name: '', source: '', document: { ...document, assemble: () => [] } };
}
