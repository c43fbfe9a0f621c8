import { withAttribute, type XmlElement } from '../../ooxml/xml-tree.js';
import type { DefinedName } from '../formulas/references.js';
import { attempt } from '../formulas/tokenize.js';
import { attributeOf, below, type BookPart, contentOf } from './book-part.js';

/** The elements that come before `calcPr` (ECMA-376 part 1, §18.2.27). */
const BEFORE_CALCULATION = /^x:(?:sheets|functionGroups|externalReferences|definedNames)$/;

/** Makes the defined names known. They are read by the function that it gives, once all tables are known too. */
export function readWorkbookPart(part: BookPart, root: XmlElement): () => void {
  const { book } = part;
  for (const sheet of root.child('x:sheets')?.children ?? []) {
    const slot = attributeOf(sheet, 'name');
    if (slot) part.change(slot, (edition, name) => edition.sheetName(name));
  }
  askForRecalculation(part, root);
  const names = root.descendants('x:definedName').map((element) => {
    const [name, sheet] = [element.attribute('name') ?? '', element.attribute('localSheetId')];
    const slot = contentOf(element);
    const defined: DefinedName = { formula: slot.text, sheet: book.sheets[Number(sheet)] && Number(sheet) };
    book.references.addName(name, defined);
    return { name, slot, defined };
  });
  return () => {
    for (const { name, slot, defined } of names) {
      // Old workbooks are full of broken names, which matter only if a formula uses one or it names a table's column.
      const traced = attempt(() => book.references.trace(defined));
      if (!traced && !/\w\[/.test(slot.text)) continue;
      // Nor does a name read any cell until it is used.
      const trace = book.compute(`the name ${name}`, slot.text, () => traced && { ...traced, areas: [] });
      if (trace) part.followMentions(slot, trace.mentions);
    }
  };
}

/** A workbook that its owner computes by hand is not computed for them. */
function askForRecalculation({ book, reading }: BookPart, root: XmlElement): void {
  const settings = root.child('x:calcPr');
  const isNeeded = (): boolean => book.needsRecalculation && book.edition.wording.changesAnything;
  if (settings?.attribute('calcMode') === 'manual') return;
  if (settings) {
    const tag = withAttribute(settings.startTag, 'fullCalcOnLoad', '1');
    return reading.rewrite({ start: settings.start, end: settings.contentStart }, () => (isNeeded() ? tag : undefined));
  }
  const last = root.children.findLast(({ name }) => BEFORE_CALCULATION.test(name));
  if (!last) return;
  reading.rewrite({ start: last.end - 1, end: last.end }, () =>
    isNeeded() ? `><${last.prefix}calcPr fullCalcOnLoad="1"/>` : undefined,
  );
}

/** The list of sheets and named ranges that file managers show. */
export function readExtendedProperties(part: BookPart, root: XmlElement): void {
  for (const title of below(root, 'TitlesOfParts').flatMap((titles) => below(titles, 'lpstr'))) {
    const slot = contentOf(title);
    if (part.book.references.sheet(slot.text) === undefined) part.pointer(slot);
    else part.change(slot, (edition, name) => edition.sheetName(name));
  }
}
