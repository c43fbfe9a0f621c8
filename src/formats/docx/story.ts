import { readDrawing } from '../ooxml/drawing.js';
import type { About, PartReading } from '../ooxml/part-reading.js';
import type { XmlElement } from '../ooxml/xml-tree.js';
import type { Bindings } from './bindings.js';
import { followInColumns, followInKeptRun, followInParagraph, followLanguage } from './follow-target.js';
import { contentOf, DELETED, InlineReader, isLeftField } from './inlines.js';
import { valueOf } from './properties.js';
import type { RunStyles } from './run-style.js';
import type { StyleSheet } from './styles.js';

const ROLES = new Map([
  ['w:hdr', 'header'],
  ['w:ftr', 'footer'],
  ['w:footnote', 'footnote'],
  ['w:endnote', 'footnote'],
  ['w:comment', 'comment'],
  ['w:tc', 'cell'],
]);
/** Text that is kept in an attribute. */
const ATTRIBUTES = new Map<string, [attribute: string, role: string]>([
  ['w:hyperlink', ['w:tooltip', 'tooltip']],
  ['w:listItem', ['w:displayText', 'option']],
  ['w:listEntry', ['w:val', 'option']],
  ['w:tblCaption', ['w:val', 'alt']],
  ['w:tblDescription', ['w:val', 'alt']],
  ['v:textpath', ['string', 'label']],
]);

export interface StoryContext {
  sheet: StyleSheet;
  runStyles: RunStyles;
  bindings: Bindings;
}

/** Reads a part that holds paragraphs: the body, a header, the notes or the comments. */
export function readStory(reading: PartReading, root: XmlElement, { sheet, runStyles, bindings }: StoryContext): void {
  const taken = new Set<XmlElement>();

  function readRuns(holder: XmlElement, about: About): void {
    const content = contentOf(holder);
    if (content.length === 0) return;
    const reader = new InlineReader(runStyles, taken);
    reader.read(holder);
    const style = valueOf(holder.child('w:pPr'), 'w:pStyle');
    const role = sheet.roles.get(style);
    reading.addParagraph(
      { start: content[0]!.start, end: content.at(-1)!.end },
      reader.inlines,
      role ? { role } : about,
    );
  }

  readDrawing(reading, root, {}, (element, about) => {
    const { name } = element;
    // A tracked change of formatting holds the properties as they were.
    if (DELETED.has(name) || name.endsWith('PrChange') || isLeftField(element)) return false;
    if (name === 'w:p') followInParagraph(reading, element);
    else if (name === 'w:r') followInKeptRun(reading, element);
    else if (name === 'w:lang') followLanguage(reading, element);
    else if (name === 'w:tbl' || name === 'w:sectPr') followInColumns(reading, element);
    else if (name === 'w:sdt') bindings.add(element);
    else if (name.startsWith('v:')) reading.addAttribute(element, 'alt', { role: 'alt' });

    const [attribute, attributeRole] = ATTRIBUTES.get(name) ?? [];
    if (attribute) reading.addAttribute(element, attribute, { role: attributeRole });
    // Runs that no sentence has taken in, such as those of a bound control, are read by themselves.
    if (name === 'w:p' || (!taken.has(element) && element.child('w:r'))) readRuns(element, about);
    const role = ROLES.get(name);
    return role ? { role } : undefined;
  });
}
