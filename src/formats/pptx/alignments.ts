import { readDrawing, readParagraph, type Visitor } from '../ooxml/drawing.js';
import type { PartReading } from '../ooxml/part-reading.js';
import type { XmlElement } from '../ooxml/xml-tree.js';
import { placeholderTypeOf, SHOWN_ON_SLIDES } from './visitors.js';

/** The list styles of a presentation or a master, by the kind of text that inherits from each. */
const STYLES = new Map([
  ['p:defaultTextStyle', 'other'],
  ['p:otherStyle', 'other'],
  ['p:titleStyle', 'title'],
  ['p:bodyStyle', 'body'],
  ['p:notesStyle', 'body'],
]);

/**
 * Text is on the left if nothing states its alignment, as in the files that LibreOffice saves. There is then no `l` to
 * turn for a right-to-left target, so such a paragraph has to state its own.
 */
export class Alignments {
  /** The kinds of text and their levels, such as `body a:lvl2pPr`, that any list style of the file aligns. */
  private readonly stated = new Set<string>();

  /** Adds the reading of alignments to the visitor of one part. */
  around(reading: PartReading, visit: Visitor): Visitor {
    let holder: { kind: string; aligned: string[] } | undefined;
    return (element, about) => {
      const inherited = STYLES.get(element.name);
      if (inherited) this.note(inherited, alignedLevels(element));
      if (element.name === 'p:sp' || element.name === 'a:tc') {
        const body = element.child('p:txBody') ?? element.child('a:txBody');
        holder = { kind: kindOf(element), aligned: alignedLevels(body?.child('a:lstStyle')) };
        if (holder.kind !== 'other') this.note(holder.kind, holder.aligned);
      }
      const visited = visit(element, about);
      if (element.name !== 'a:p' || visited === false || !holder) return visited;

      const { kind, aligned } = holder;
      const levels = ['a:defPPr', `a:lvl${Number(element.child('a:pPr')?.attribute('lvl') ?? 0) + 1}pPr`];
      // The masters are read after the slides, so this is asked only when a result is written.
      const inheritsAlignment = (): boolean =>
        levels.some((level) => aligned.includes(level) || this.stated.has(`${kind} ${level}`));
      readParagraph(reading, element, about, inheritsAlignment);
      for (const child of element.children) readDrawing(reading, child, about);
      return false;
    };
  }

  private note(kind: string, levels: readonly string[]): void {
    for (const level of levels) this.stated.add(`${kind} ${level}`);
  }
}

function alignedLevels(listStyle: XmlElement | undefined): string[] {
  return listStyle?.children.filter((level) => level.attribute('algn')).map(({ name }) => name) ?? [];
}

function kindOf(shape: XmlElement): string {
  const type = placeholderTypeOf(shape);
  if (type === undefined) return 'other';
  if (type === 'title' || type === 'ctrTitle') return 'title';
  return SHOWN_ON_SLIDES.includes(type) ? type : 'body';
}
