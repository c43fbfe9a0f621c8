import { parseXml, type XmlElement } from '../../ooxml/xml-tree.js';
import { type Area, overlap, parseArea } from '../areas.js';
import { traceFormula } from '../formulas/trace.js';
import { anyOf, isArea, type Source, textValue } from '../formulas/values.js';
import { attributeOf, below, type BookPart } from './book-part.js';
import { followSheetAttribute } from './worksheet.js';

/** The names in a pivot table's copy of its data. */
export interface PivotCache {
  fields: readonly Source[];
  /** For each field, its items and the cells that they come from. */
  items: (readonly Source[])[];
}

/** The attributes of a pivot table that hold text which its cells show too. */
const LABELS: Record<string, readonly string[]> = {
  pivotTableDefinition: [
    'dataCaption',
    'grandTotalCaption',
    'rowHeaderCaption',
    'colHeaderCaption',
    'errorCaption',
    'missingCaption',
  ],
  pivotField: ['name', 'subtotalCaption'],
  item: ['n'],
  dataField: ['name'],
};

function followAll(part: BookPart, elements: readonly XmlElement[], attribute: string): readonly Source[] {
  return anyOf(elements.map((element) => part.follow(attributeOf(element, attribute)))).sources;
}

function addNames({ book }: BookPart, by: string, sources: readonly Source[]): void {
  book.use(by, { kind: 'name', sources });
  for (const source of sources) if (!isArea(source)) book.pivotNames.push(source);
}

export function readPivotCache(part: BookPart, root: XmlElement): PivotCache {
  const { book } = part;
  const by = 'a pivot table';
  const elements = below(root, 'cacheField');
  const fields = followAll(part, elements, 'name');
  const [source] = below(root, 'worksheetSource');
  for (const element of [source ?? [], below(root, 'rangeSet')].flat()) followSheetAttribute(part, element);
  const data = source && dataOf(part, source);
  const columns = elements.filter((field) => !/^(?:0|false)$/.test(field.attribute('databaseField') ?? '')).length;
  const items = elements.map((field, index) => {
    const stored = followAll(part, below(field, 's'), 'v');
    // The names of groups are Excel's own, such as months, and come back when the table is refreshed.
    if (below(field, 'rangePr').length > 0) book.leave(by, 'pivot', stored);
    const cells = (data ?? []).flatMap((area) => {
      const left = area.left + index;
      // A range that a name computes may be wider than the data.
      if (area.right - area.left + 1 !== columns) return [area];
      return left <= area.right ? [{ ...area, left, right: left }] : [];
    });
    book.use(by, { kind: 'equal', sources: cells, sought: [...stored, ...cells] });
    return [...stored, ...cells];
  });
  const all = [...fields, ...items.flat()];
  addNames(part, by, all);
  if (!data) {
    const consolidated = below(root, 'rangeSet').flatMap((set) => dataOf(part, set) ?? []);
    book.leave(by, 'outside', [...all, ...consolidated]);
  }
  if (elements.some((field) => field.attribute('formula'))) book.leave(by, 'pivot', fields);
  if (below(root, 'calculatedItem').length > 0) book.leave(by, 'pivot', all);
  return { fields, items };
}

/** Undefined if the data is not in this workbook. */
function dataOf({ book }: BookPart, source: XmlElement): Area[] | undefined {
  if (source.attribute('r:id') !== undefined) return undefined;
  const sheet = book.references.sheet(attributeOf(source, 'sheet')?.text ?? '');
  const [name, reference] = [source.attribute('name'), source.attribute('ref')];
  if (name === undefined) return sheet !== undefined && reference ? [parseArea(sheet, reference)] : undefined;
  const trace = book.compute('a pivot table', name, () => traceFormula(name, book.references.scope(sheet)));
  const areas = trace?.result.sources.filter(isArea) ?? [];
  return areas.length > 0 ? areas : undefined;
}

export function readPivotRecords(part: BookPart): void {
  const texts = new Set<string>();
  parseXml(part.reading.source, {
    take(element) {
      const { literal } = element.name === 'x:s' ? part.follow(attributeOf(element, 'v')) : { literal: undefined };
      if (literal) texts.add(literal.text);
      return true;
    },
  });
  part.book.use('a pivot table', { kind: 'name', sources: anyOf([...texts].map(textValue)).sources });
}

export function readPivotTable(part: BookPart, root: XmlElement, sheet: number, cache: PivotCache | undefined): void {
  const { book } = part;
  const area = parseArea(sheet, root.child('x:location')?.attribute('ref') ?? 'A1');
  const by = `the pivot table at ${book.place(area)}`;
  const labels = Object.entries(LABELS).flatMap(([name, attributes]) => {
    const elements = name === root.localName ? [root] : below(root, name);
    return attributes.flatMap((attribute) => followAll(part, elements, attribute));
  });
  addNames(part, by, labels);
  const { fields = [], items = [] } = cache ?? {};
  // Excel makes a missing name from the field's.
  if (below(root, 'dataField').some((field) => !field.attribute('name'))) book.leave(by, 'pivot', [...fields, area]);
  for (const filter of root.child('x:filters')?.children ?? []) {
    if (filter.attribute('type')?.startsWith('caption')) {
      book.leave(by, 'pattern', [...(items[Number(filter.attribute('fld'))] ?? []), ...labels]);
    }
  }

  // A refresh may sort the rows by their new names, and a formula that reads one by its position would then read another.
  const onAxes = [...below(root, 'rowFields'), ...below(root, 'colFields')].flatMap(({ children }) => children);
  let isRead = false;
  book.watchers[sheet]!.push((read, reader) => {
    if (isRead || !overlap(read, area)) return;
    isRead = true;
    book.leave(reader, 'pivot', [area, ...onAxes.flatMap((field) => items[Number(field.attribute('x'))] ?? [])]);
  });
}

/** A slicer or a timeline names its field, and has a caption. */
export function readSlicers(part: BookPart, root: XmlElement): void {
  addNames(part, 'a slicer', part.follow(attributeOf(root, 'sourceName')).sources);
  for (const slicer of root.children)
    part.prose(attributeOf(slicer, 'caption'), 255, { section: part.name, role: 'caption' });
}
