import { readDrawing } from '../../ooxml/drawing.js';
import type { XmlElement } from '../../ooxml/xml-tree.js';
import { attributeOf, below, type BookPart, contentOf } from './book-part.js';

/** Shapes and charts. What they copy from cells is not translated again, but follows the cells. */
export function readBookDrawing(part: BookPart, root: XmlElement): void {
  const followCopies = (elements: readonly XmlElement[]): void => {
    for (const element of elements) part.change(contentOf(element), (edition, text) => edition.copyOf(text));
  };
  readDrawing(part.reading, root, {}, (element) => {
    const references = element.children.filter(({ localName }) => ['f', 'nf', 'sqref'].includes(localName));
    for (const reference of references) part.pointer(contentOf(reference));
    if (references.some(({ localName }) => localName === 'f') && !/^num/.test(element.localName)) {
      // An extension within it may hold references of its own.
      for (const nested of below(element, 'sqref')) if (!references.includes(nested)) part.pointer(contentOf(nested));
      followCopies([...below(element, 'v'), ...element.descendants('cx:pt')]);
      return false;
    }
    if (element.name === 'c:pivotSource') followPivotSource(part, element.child('c:name'));
    if (element.name === 'xdr:sp') part.pointer(attributeOf(element, 'textlink'));
    if (element.name === 'a:fld' && /^(?:TxLink|CELLREF)$/.test(element.attribute('type') ?? '')) {
      followCopies(below(element, 't'));
    }
    return undefined;
  });
}

/** `[Book.xlsx]Sheet!PivotTable1`, without quotes whatever the sheet's name holds. */
function followPivotSource(part: BookPart, name: XmlElement | undefined): void {
  const slot = name && contentOf(name);
  const [, book = '', sheet, rest] = /^(\[[^\]]*\])?([^'!][^!]*)(![^!]*)$/.exec(slot?.text ?? '') ?? [];
  if (!slot || !sheet) return;
  part.followed.push(slot);
  part.change(slot, (edition) => book + edition.sheetName(sheet) + rest!);
}
