import { isRightToLeft } from '../../core/languages.js';
import type { PartReading } from '../ooxml/part-reading.js';
import type { XmlElement } from '../ooxml/xml-tree.js';
import { type PropertiesName, type PropertyEdits, switched, writeProperties } from './properties.js';
import { languageAttributes, RIGHT_TO_LEFT_LETTER } from './scripts.js';

export function followLanguage(reading: PartReading, language: XmlElement): void {
  reading.followInAttributes(language, prefixedLanguageAttributes);
}

function prefixedLanguageAttributes(target: string, { prefix }: XmlElement): Record<string, string> {
  return Object.fromEntries(Object.entries(languageAttributes(target)).map(([name, tag]) => [prefix + name, tag]));
}

export function followInRunProperties(reading: PartReading, properties: XmlElement | undefined): void {
  const language = properties?.child('w:lang');
  if (language) followLanguage(reading, language);
}

/** Changes the properties of `owner`, which come first in it, and creates them if need be. */
export function followInProperties(
  reading: PartReading,
  owner: XmlElement,
  name: PropertiesName,
  editsFor: (properties: XmlElement | undefined, target: string) => PropertyEdits,
): void {
  const properties = owner.name === `w:${name}` ? owner : owner.child(`w:${name}`);
  if (!properties && owner.contentStart === owner.end) return;
  reading.followTarget(properties ?? { start: owner.start, end: owner.contentStart }, (output) => {
    const edits = editsFor(properties, output.target);
    if (Object.keys(edits).length === 0) return undefined;
    return (properties ? '' : owner.startTag) + writeProperties(name, owner.prefix, properties, edits, output);
  });
}

/** Word's `left` and `right` mean a paragraph's start and end, so its alignment and indents turn with it. */
export function followInParagraph(reading: PartReading, paragraph: XmlElement): void {
  followInProperties(reading, paragraph, 'pPr', paragraphDirection);
}

function paragraphDirection(properties: XmlElement | undefined, target: string): PropertyEdits {
  return switched(properties, 'bidi', isRightToLeft(target));
}

/** The order of the columns of a table or a section. A right-to-left source has already put them as its readers want. */
export function followInColumns(reading: PartReading, owner: XmlElement): void {
  const [name, property] = owner.name === 'w:tbl' ? (['tblPr', 'bidiVisual'] as const) : (['sectPr', 'bidi'] as const);
  followInProperties(reading, owner, name, (properties, target) =>
    isRightToLeft(target) && reading.isRightToLeft ? {} : switched(properties, property, isRightToLeft(target)),
  );
}

/** For a run that is not written anew, such as one that holds only a number. */
export function followInKeptRun(reading: PartReading, run: XmlElement): void {
  const direction = run.child('w:rPr')?.child('w:rtl');
  if (!direction || run.descendants('w:t').some(({ text }) => RIGHT_TO_LEFT_LETTER.test(text))) return;
  reading.followTarget(direction, ({ target }) => (isRightToLeft(target) ? undefined : ''));
}
