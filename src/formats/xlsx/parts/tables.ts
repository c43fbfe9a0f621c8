import type { XmlElement } from '../../ooxml/xml-tree.js';
import { parseArea, spreadOver } from '../areas.js';
import { anyOf } from '../formulas/values.js';
import { attributeOf, below, type BookPart, contentOf } from './book-part.js';
import { readFilter } from './rules.js';

const MAX_ALT_LENGTH = 25_000;

/** Makes a table known to formulas. Its own are read by the function that it gives, once all tables are known. */
export function readTable(part: BookPart, root: XmlElement, sheet: number, isQueried: boolean): () => void {
  const { book } = part;
  const name = root.attribute('displayName') ?? root.attribute('name') ?? '';
  const by = `the table ${name}`;
  const area = parseArea(sheet, root.attribute('ref') ?? 'A1');
  const headerRows = Number(root.attribute('headerRowCount') ?? 1);
  const totalsRows = Number(root.attribute('totalsRowCount') ?? 0);
  const elements = below(root, 'tableColumn');
  const names = elements.map((column) => part.follow(attributeOf(column, 'name')));
  const texts = names.map(({ literal }) => literal?.text ?? '');
  const columns = new Map(texts.map((text, index) => [text.toLowerCase(), index]));
  book.references.addTable({ name, area, headerRows, totalsRows, columns });
  book.columnNames.push(...texts);

  const header = headerRows > 0 ? [{ ...area, bottom: area.top }] : [];
  book.headers[sheet]!.push(...header);
  const sources = [...anyOf(names).sources, ...header];
  book.use(by, { kind: 'name', sources });
  for (const column of elements) {
    const { literal } = part.follow(attributeOf(column, 'totalsRowLabel'));
    // The label must be its cell's text to the letter.
    if (literal) book.terms.get(literal.text).isWatched = true;
  }
  if (isQueried || (root.attribute('tableType') ?? 'worksheet') !== 'worksheet')
    book.leave(by, 'outside', [...sources, area]);
  for (const filter of below(root, 'autoFilter')) readFilter(part, filter, sheet);
  for (const extension of below(root, 'table')) {
    for (const attribute of ['altText', 'altTextSummary']) {
      part.prose(attributeOf(extension, attribute), MAX_ALT_LENGTH, { section: by, role: 'alt' });
    }
  }

  return () => {
    const scope = book.references.scope(
      sheet,
      spreadOver([{ ...area, right: area.left }], area.top + headerRows, area.left),
    );
    for (const formula of [...below(root, 'calculatedColumnFormula'), ...below(root, 'totalsRowFormula')]) {
      part.formula(contentOf(formula), by, scope);
    }
  };
}
