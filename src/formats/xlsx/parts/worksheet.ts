import { isRightToLeft } from '../../../core/languages.js';
import { parseXml, type XmlElement } from '../../ooxml/xml-tree.js';
import { parseAreas } from '../areas.js';
import { attributeOf, type BookPart, contentOf } from './book-part.js';
import { CellReader, type SharedString } from './cells.js';
import { readHeader } from './headers.js';
import { readConditionalFormat, readFilter, readValidation } from './rules.js';

const MAX_TIP_LENGTH = 255;

export function readWorksheet(part: BookPart, sheet: number, strings: readonly SharedString[]): void {
  const cells = new CellReader(part, sheet, strings);
  const root = parseXml(part.reading.source, {
    take(element) {
      if (element.name === 'x:row') cells.readRow(element);
      return element.name === 'x:row';
    },
  });
  readSettings(part, root, sheet);
  if (root.name === 'x:worksheet') followDirection(part, root);
}

function readSettings(part: BookPart, element: XmlElement, sheet: number): void {
  const { book } = part;
  switch (element.localName) {
    case 'conditionalFormatting':
      return readConditionalFormat(part, element, sheet);
    case 'dataValidation':
      return readValidation(part, element, sheet);
    case 'autoFilter':
      return readFilter(part, element, sheet);
    case 'f':
      return part.pointer(contentOf(element));
    case 'headerFooter':
      for (const child of element.children) readHeader(part, child, book.sheets[sheet]!.name);
      return;
    case 'hyperlink': {
      const [area] = parseAreas(sheet, element.attribute('ref') || 'A1');
      part.prose(attributeOf(element, 'tooltip'), MAX_TIP_LENGTH, { section: book.place(area!), role: 'tooltip' });
      part.follow(attributeOf(element, 'display'));
      // With a relationship, the location is in another file.
      if (element.attribute('r:id') === undefined) part.pointer(attributeOf(element, 'location'));
      return;
    }
    case 'dataRef':
      return followSheetAttribute(part, element);
    case 'inputCells':
      // A scenario's value is typed into its cell when the scenario is shown.
      return book.use('a scenario', { kind: 'name', sources: part.follow(attributeOf(element, 'val')).sources });
  }
  for (const child of element.children) readSettings(part, child, sheet);
}

export function followSheetAttribute(part: BookPart, element: XmlElement): void {
  const slot = attributeOf(element, 'sheet');
  if (slot && element.attribute('r:id') === undefined) part.change(slot, (edition, name) => edition.sheetName(name));
}

function followDirection({ reading }: BookPart, root: XmlElement): void {
  const views = root.child('x:sheetViews')?.children.filter(({ name }) => name === 'x:sheetView');
  for (const view of views ?? []) {
    const before = /^(?:1|true)$/.test(view.attribute('rightToLeft') ?? '');
    reading.followInAttributes(view, (target) => ({
      rightToLeft: isRightToLeft(target) === before ? undefined : before ? '0' : '1',
    }));
  }
  const next = root.children.find(({ name }) => name !== 'x:sheetPr' && name !== 'x:dimension');
  if (views || !next) return;
  const { prefix, startTag, start, contentStart } = next;
  const view = `<${prefix}sheetViews><${prefix}sheetView rightToLeft="1" workbookViewId="0"/></${prefix}sheetViews>`;
  reading.followTarget({ start, end: contentStart }, ({ target }) =>
    isRightToLeft(target) ? view + startTag : undefined,
  );
}
