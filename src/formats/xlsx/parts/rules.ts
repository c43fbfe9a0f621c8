import type { XmlElement } from '../../ooxml/xml-tree.js';
import { type Area, parseArea, parseAreas, type Spread, spreadOver } from '../areas.js';
import { matching, searching } from '../formulas/criteria.js';
import { anyOf, textValue } from '../formulas/values.js';
import { attributeOf, below, type BookPart, contentOf, type Slot } from './book-part.js';

const PROMPTS = [
  ['promptTitle', 32, "prompt's title"],
  ['prompt', 255, 'prompt'],
  ['errorTitle', 32, "error message's title"],
  ['error', 255, 'error message'],
] as const;
const MAX_LIST_LENGTH = 255;

/** Later versions of Excel keep the same rules in extensions, with elements in place of some attributes. */
function areasOf(rule: XmlElement, sheet: number): Area[] {
  return parseAreas(sheet, rule.attribute('sqref') ?? below(rule, 'sqref')[0]?.text ?? 'A1');
}

function formulasOf(rule: XmlElement): Slot[] {
  const formulas = rule.children.filter(({ localName }) => /^(?:f|formula[12]?|AlternateContent)$/.test(localName));
  const leaves = (element: XmlElement): XmlElement[] =>
    element.children.length > 0 ? element.children.flatMap(leaves) : [element];
  return formulas
    .flatMap(leaves)
    .filter(({ localName }) => localName !== 'list')
    .map(contentOf);
}

/** Programs differ on whether a rule is written for its first cell or for its top left corner. */
function spreadOf(areas: readonly Area[]): Spread {
  const first = spreadOver(areas, areas[0]?.top ?? 1, areas[0]?.left ?? 1);
  return { ...first, down: first.up + first.down, right: first.left + first.right };
}

export function readConditionalFormat(part: BookPart, format: XmlElement, sheet: number): void {
  const { book } = part;
  const sources = areasOf(format, sheet);
  const by = `the conditional format of ${book.place(sources[0] ?? parseArea(sheet, 'A1'))}`;
  const scope = book.references.scope(sheet, spreadOf(sources));
  for (const rule of below(format, 'cfRule')) {
    const sought = anyOf(formulasOf(rule).map((slot) => part.formula(slot, by, scope)?.result)).sources;
    const [type, operator] = [rule.attribute('type'), rule.attribute('operator') ?? ''];
    if (type === 'cellIs')
      book.use(by, { kind: /^(?:notE|e)qual$/.test(operator) ? 'equal' : 'order', sources, sought });
    if (type === 'duplicateValues' || type === 'uniqueValues')
      book.use(by, { kind: 'match', sources, sought: sources });
    const { literal } = part.follow(attributeOf(rule, 'text'));
    if (literal && /ontainsText$/.test(type ?? '')) book.use(by, searching(literal.text, sources));
    else if (literal) book.leave(by, 'characters', [...sources, { mention: literal }]);
    for (const threshold of below(rule, 'cfvo')) {
      for (const slot of [attributeOf(threshold, 'val') ?? [], formulasOf(threshold)].flat())
        part.formula(slot, by, scope);
    }
  }
}

export function readValidation(part: BookPart, rule: XmlElement, sheet: number): void {
  const { book } = part;
  const sources = areasOf(rule, sheet);
  const section = book.place(sources[0] ?? parseArea(sheet, 'A1'));
  const by = `the validation of ${section}`;
  for (const [name, most, role] of PROMPTS) part.prose(attributeOf(rule, name), most, { section, role });
  const type = rule.attribute('type');
  const slots = formulasOf(rule);
  if (type === 'list' && /^"[^"]*(?:""[^"]*)*"$/.test(slots[0]?.text ?? '')) {
    return readList(part, slots[0]!, sources, by, below(rule, 'list').length > 0);
  }
  const scope = book.references.scope(sheet, spreadOf(sources));
  if (type === 'list') scope.everywhere = () => book.references.namedAreas();
  const values = slots.map((slot) => part.formula(slot, by, scope)?.result);
  if (type === 'list') book.use(by, { kind: 'equal', sources, sought: anyOf(values).sources });
  if (type !== 'textLength') return;
  const [first, second = first] = values.map((value) => value?.number ?? NaN);
  if (first === undefined || Number.isNaN(first + second!)) return book.leave(by, 'length', sources);
  const operator = rule.attribute('operator') ?? 'between';
  // Only the side of the bound on which a text falls matters, and not which side is the valid one.
  const [least, most] = /^(?:lessThan|greaterThanOrEqual)$/.test(operator)
    ? [0, first - 1]
    : /^(?:lessThanOrEqual|greaterThan)$/.test(operator)
      ? [0, first]
      : [first, /etween$/.test(operator) ? second! : first];
  book.use(by, { kind: 'length', sources, least, most });
}

/** A list that is typed into the rule: `"Yes,No"`. One whose items have commas is stored twice, and is left. */
function readList(part: BookPart, slot: Slot, sources: readonly Area[], by: string, hasCommas: boolean): void {
  const { book } = part;
  const items = slot.text.slice(1, -1).replaceAll('""', '"').split(',');
  const terms = items.filter((item) => item.trim()).map((item) => book.phrases.addText(item.trim(), by).term);
  const sought = anyOf(terms.map(({ text }) => textValue(text))).sources;
  if (hasCommas) book.leave(by, 'characters', [...sources, ...sought]);
  book.use(by, { kind: 'equal', sources, sought }, { kind: 'contains', needle: ',', isSearch: false, sources: sought });
  book.laterSteps.push((_, protection) =>
    protection.keepWithin(terms, Math.max(MAX_LIST_LENGTH + 2 - slot.text.length, 0)),
  );
  part.change(slot, ({ wording }) => {
    const list = items.map((item) => item.replace(item.trim(), (text) => wording.follow(text))).join(',');
    return `"${list.replaceAll('"', '""')}"`;
  });
}

/** The filters that people have saved for themselves. */
export function readSheetViews(part: BookPart, root: XmlElement): void {
  const values = below(root, 'filters').flatMap(({ children }) => children);
  const { sources } = anyOf(values.map((value) => part.follow(attributeOf(value, 'val'))));
  part.book.use('a sheet view', { kind: 'name', sources });
}

export function readFilter(part: BookPart, filter: XmlElement, sheet: number): void {
  const { book } = part;
  const area = parseArea(sheet, filter.attribute('ref') ?? 'A1');
  for (const column of below(filter, 'filterColumn')) {
    const left = area.left + Number(column.attribute('colId') ?? 0);
    const sources = [{ ...area, top: area.top + 1, left, right: left }];
    const by = `the filter of ${book.place({ ...area, left })}`;
    const chosen = anyOf(below(column, 'filter').map((value) => part.follow(attributeOf(value, 'val'))));
    book.use(by, { kind: 'equal', sources, sought: chosen.sources });
    for (const custom of below(column, 'customFilter')) {
      const value = part.follow(attributeOf(custom, 'val'));
      const text = value.literal?.text ?? '';
      const isOrder = /Than/.test(custom.attribute('operator') ?? '');
      if (isOrder && Number.isNaN(Number(text))) book.use(by, { kind: 'order', sources, sought: value.sources });
      else if (!isOrder) book.use(by, ...matching(value, sources));
      if (/[*?~]/.test(text)) book.leave(by, 'pattern', value.sources);
    }
  }
}
