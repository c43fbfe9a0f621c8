import type { DocumentWarning } from '../document.js';
import type { BinaryReader } from '../format.js';
import { wordSet } from '../kit/tags.js';
import { readDrawing } from '../ooxml/drawing.js';
import { OfficePackage } from '../ooxml/package.js';
import { PartReading } from '../ooxml/part-reading.js';
import { DRAWING_PARTS, readCoreProperties } from '../ooxml/shared-parts.js';
import type { XmlElement } from '../ooxml/xml-tree.js';
import { inArchive, type JoinedDocument, joinParts, type Part } from '../zip/join-parts.js';
import { Bindings } from './bindings.js';
import { renumberRepeats } from './revision-ids.js';
import { RunStyles } from './run-style.js';
import { COMPLEX_LETTER } from './scripts.js';
import { readStory } from './story.js';
import { followInStyles, readNumbering, readStyleSheet } from './styles.js';

/** The glossary has the prompts that an empty content control shows. */
const STORIES = wordSet('header footer footnotes endnotes comments glossaryDocument');
/** A file of another format that Word merges into the text on opening. The second spelling is Word's own. */
const INSERTED_FILES = wordSet('afChunk aFChunk');
const REACHED = new Set([...STORIES, ...DRAWING_PARTS, ...INSERTED_FILES, 'numbering']);
const SAMPLED_SEGMENTS = 200;

export const read: BinaryReader = async (source, options) => {
  const file = await OfficePackage.open(source, 'docx');
  const stylesName = (await file.relationships(file.main)).find(({ type }) => type === 'styles')?.target;
  const styles = stylesName === undefined ? undefined : await file.parse(stylesName);
  const sheet = readStyleSheet(styles);
  const bindings = new Bindings();
  const runStyles = new RunStyles({ followsTarget: options.updateLang !== false, statesLanguage: !sheet.hasDefaults });
  const story = (reading: PartReading, root: XmlElement): void =>
    readStory(reading, root, { sheet, runStyles, bindings });

  const parts = [await file.readPart(file.main, options, story)];
  const warnings: DocumentWarning[] = [];
  for (const { type, target } of await file.reach(file.main, REACHED)) {
    if (INSERTED_FILES.has(type)) warnings.push(insertedFileWarning(target));
    else if (type === 'numbering') parts.push(await file.readPart(target, options, readNumbering));
    else parts.push(await file.readPart(target, options, STORIES.has(type) ? story : readDrawing));
  }
  const stores = await bindings.readStores(file, options);
  const core = await readCoreProperties(file, options, bindings.coreProperties());
  const withText = [...parts, ...stores, ...core].filter(({ document }) => document.segments.length > 0);
  const joined = joinParts(withText, [...warnings, ...bindings.warnings]);
  const text: JoinedDocument = {
    ...joined,
    assemble: (translations, target) => renumberRepeats(joined.assemble(translations, target), parts),
  };
  if (!styles) return inArchive(file.archive, text);

  const reading = new PartReading(styles.source, options);
  followInStyles(reading, styles, isMostlyComplex(text.segments));
  const stylesPart: Part = { name: stylesName!, source: styles.source, document: reading.finish() };
  return inArchive(file.archive, {
    ...text,
    *assemble(translations, target) {
      yield* text.assemble(translations, target);
      // The styles speak for all the text, which is still in its own language if no word has changed.
      if (translations.some((translation, index) => translation !== text.segments[index])) {
        yield* joinParts([stylesPart]).assemble([], target);
      }
    },
  });
};

function isMostlyComplex(segments: readonly string[]): boolean {
  const sample = segments.slice(0, SAMPLED_SEGMENTS);
  return sample.filter((segment) => COMPLEX_LETTER.test(segment)).length * 2 > sample.length;
}

function insertedFileWarning(section: string): DocumentWarning {
  const message =
    'This inserted file is left as it is. Save the document in Word, which makes it ordinary text, and translate it again.';
  return { code: 'content_not_translated', message, section };
}
