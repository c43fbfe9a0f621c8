import { checkParagraphLength } from '../kit/limits.js';
import { readDrawing } from '../ooxml/drawing.js';
import type { About, PartReading } from '../ooxml/part-reading.js';
import type { XmlElement } from '../ooxml/xml-tree.js';
import type { Bindings } from './bindings.js';
import { followInColumns, followInKeptRun, followInParagraph, followInRunProperties } from './follow-target.js';
import { readFormField } from './form-fields.js';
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
const ATTRIBUTES = new Map([
  ['w:hyperlink', { attribute: 'w:tooltip', role: 'tooltip' }],
  ['w:listItem', { attribute: 'w:displayText', role: 'option' }],
  ['v:textpath', { attribute: 'string', role: 'label' }],
  ...['w:tblCaption', 'w:tblDescription'].map((name) => [name, { attribute: 'w:val', role: 'alt' }] as const),
  ...['shape', 'group', 'image', 'rect', 'roundrect', 'oval', 'line'].map(
    (name) => [`v:${name}`, { attribute: 'alt', role: 'alt' }] as const,
  ),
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
    checkParagraphLength(holder.end - holder.start);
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
    switch (name) {
      case 'w:t':
      case 'w:proofErr':
        return false;
      case 'w:pPr':
        for (const section of element.children) if (section.name === 'w:sectPr') followInColumns(reading, section);
        followInRunProperties(reading, element.child('w:rPr'));
        return false;
      case 'w:rPr':
        followInRunProperties(reading, element);
        return false;
      case 'w:ffData':
        readFormField(reading, element);
        return false;
      case 'w:r':
        followInKeptRun(reading, element);
        return undefined;
      case 'w:p':
        followInParagraph(reading, element);
        readRuns(element, about);
        return undefined;
      case 'w:tbl':
      case 'w:sectPr':
        followInColumns(reading, element);
        break;
      case 'w:sdt':
        bindings.add(element);
    }
    // A tracked change of formatting holds the properties as they were.
    if (DELETED.has(name) || name.endsWith('PrChange') || isLeftField(element)) return false;
    const text = ATTRIBUTES.get(name);
    if (text) reading.addAttribute(element, text.attribute, { role: text.role });
    // Runs that no sentence has taken in, such as those of a bound control, are read by themselves.
    if (element.child('w:r') && !taken.has(element)) readRuns(element, about);
    const role = ROLES.get(name);
    return role ? { role } : undefined;
  });
}
