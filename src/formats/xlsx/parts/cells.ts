import { shapeOf } from '../../data/value-shapes.js';
import type { XmlElement } from '../../ooxml/xml-tree.js';
import { type Area, columnNumber, overlap, parseArea, spreadOver } from '../areas.js';
import type { Trace } from '../formulas/trace.js';
import { isLiteral, MADE } from '../formulas/values.js';
import type { CellPhrase } from '../phrases.js';
import { readRuns, type Run, textOf, writeRuns } from '../strings.js';
import { type BookPart, contentOf } from './book-part.js';
import { type Filling, followResult } from './stored-results.js';
import { withCellFont } from './styles.js';

/** A string that cells refer to by its index. It has a phrase once a cell has shown it. */
export interface SharedString {
  runs: readonly Run[];
  phrase?: CellPhrase;
  /** The font of the cells that show it, or '' if they differ. */
  font?: string;
}

/** Writes a phrase's translation over the runs of an `si` or an `is`. A phonetic reading is of the old text, and goes. */
function followRuns(part: BookPart, element: XmlElement, phraseOf: () => CellPhrase | undefined): void {
  const content = element.children.filter(({ name }) => name !== 'x:phoneticPr');
  if (content.length === 0) return;
  const { prefix } = element;
  part.reading.rewrite({ start: content[0]!.start, end: content.at(-1)!.end }, () => {
    const phrase = phraseOf();
    const runs = phrase && part.book.edition.runsOf(phrase);
    return runs && writeRuns(runs, prefix);
  });
}

export function readSharedString(part: BookPart, element: XmlElement): SharedString {
  const string: SharedString = { runs: readRuns(element) };
  followRuns(part, element, () => string.phrase);
  return string;
}

/** Reads the rows of one sheet, one at a time. */
export class CellReader {
  private row = 0;
  private readonly shared = new Map<string, Filling | undefined>();
  /** Formulas with structured references are the same all down a column. */
  private readonly repeated = new Map<string, Trace | undefined>();
  /** By column: the last formula that fills several cells, of which only the first holds it. */
  private readonly arrays = new Map<number, { filling: Filling; bottom: number }>();

  constructor(
    private readonly part: BookPart,
    private readonly sheet: number,
    private readonly strings: readonly SharedString[],
  ) {}

  readRow(row: XmlElement): void {
    this.row = Number(row.attribute('r') ?? this.row + 1);
    let column = 0;
    for (const cell of row.children) {
      const [, letters, digits] = /^([A-Za-z]{1,3})(\d+)$/.exec(cell.attribute('r') ?? '') ?? [];
      column = letters ? columnNumber(letters) : column + 1;
      if (digits) this.row = Number(digits);
      if (cell.children.length === 0) continue;
      this.readCell(cell, { sheet: this.sheet, top: this.row, bottom: this.row, left: column, right: column });
    }
  }

  private readCell(cell: XmlElement, at: Area): void {
    const { part } = this;
    const [type, formula, value] = [cell.attribute('t'), cell.child('x:f'), cell.child('x:v')];
    const array = this.arrays.get(at.left);
    if (formula || (array && at.top <= array.bottom)) {
      const filling = formula ? this.readFormula(formula, at) : array!.filling;
      if (!filling || filling.content.sources.length === 0) return;
      const stored = type === 'str' && value ? contentOf(value) : undefined;
      part.book.grid.add(at.sheet, at.top, at.left, { content: filling.content, text: stored?.text ?? '' });
      if (stored?.text) followResult(part, stored, filling, at);
      else if (type === 's' || type === 'inlineStr') part.book.needsRecalculation = true;
    } else if (type === 's' && value) {
      const string = this.strings[Number(value.text)];
      if (string) this.addSharedString(string, cell, at);
    } else if (type === 'str' && value) {
      const slot = contentOf(value);
      const phrase = this.addText([{ text: slot.text, properties: '' }], at);
      if (phrase) part.change(slot, (edition) => textOf(edition.runsOf(phrase) ?? phrase.runs));
    } else if (type === 'inlineStr') {
      const inline = cell.child('x:is');
      const phrase = inline && this.addText(withCellFont(readRuns(inline), this.fontOf(cell)), at);
      if (phrase) followRuns(part, inline, () => phrase);
    }
  }

  private fontOf(cell: XmlElement): string {
    return this.part.book.fonts[Number(cell.attribute('s') ?? 0)] ?? '';
  }

  private addSharedString(string: SharedString, cell: XmlElement, at: Area): void {
    const font = string.runs.length > 1 && string.font !== '' ? this.fontOf(cell) : '';
    if (string.phrase && font === string.font) return void this.addText(string.runs, at, string.phrase);
    string.font = string.phrase ? '' : font;
    string.phrase = this.addText(withCellFont(string.runs, string.font), at);
  }

  private addText(runs: readonly Run[], at: Area, known?: CellPhrase): CellPhrase | undefined {
    const { book } = this.part;
    if (!known && runs.every(({ text }) => text === '')) return undefined;
    const phrase = known ?? book.addCellText(runs, at);
    phrase.isHeading ||= at.top === 1 || book.headers[at.sheet]!.some((header) => overlap(header, at));
    book.grid.add(at.sheet, at.top, at.left, phrase);
    return phrase;
  }

  private readFormula(element: XmlElement, at: Area): Filling | undefined {
    const [kind, reference, index] = [element.attribute('t'), element.attribute('ref'), element.attribute('si')];
    const slot = contentOf(element);
    if (kind === 'shared' && !slot.text) {
      if (!this.shared.has(index ?? '')) this.part.book.leaveAll(this.part.book.place(at), 'unreadable');
      return this.shared.get(index ?? '');
    }
    const extent = reference ? parseArea(at.sheet, reference) : at;
    if (kind === 'dataTable') {
      // A what-if table tries the texts on its edges in its input cells.
      const sources = [{ ...extent, top: extent.top - 1, left: extent.left - 1 }];
      this.part.book.use(
        this.part.book.place(at),
        { kind: 'name', sources },
        { kind: 'fixed', reason: 'function', sources },
      );
    }
    const trace = slot.text ? this.trace(element, at, kind === 'shared' ? extent : at) : undefined;
    const filling: Filling = {
      content: { sources: trace?.result.sources ?? [MADE] },
      joins: trace?.joins ?? [],
      origin: at,
    };
    if (kind === 'shared' && reference) this.shared.set(index ?? '', filling);
    else if (reference) {
      const array = { filling, bottom: extent.bottom };
      for (let column = extent.left; column <= extent.right; column++) this.arrays.set(column, array);
    }
    return filling;
  }

  private trace(element: XmlElement, at: Area, extent: Area): Trace | undefined {
    const { part } = this;
    const slot = contentOf(element);
    const mayRepeat = extent === at && slot.text.includes('[');
    const known = mayRepeat ? this.repeated.get(slot.text) : undefined;
    if (known) {
      part.followMentions(slot, known.mentions);
      return known;
    }
    const scope = part.book.references.scope(at.sheet, spreadOver([extent], at.top, at.left));
    const trace = part.formula(slot, part.book.place(at), scope);
    if (mayRepeat) this.repeated.set(slot.text, trace);
    if (trace && slot.text.includes('"')) this.noteQuotations(trace, at);
    return trace;
  }

  private noteQuotations({ result, joins }: Trace, at: Area): void {
    const { book } = this.part;
    const isWords = (text = ''): boolean => !['data', 'token'].includes(shapeOf(text));
    for (const { mention } of result.sources.filter(isLiteral)) {
      if (isWords(mention.text)) book.quotations.push({ place: book.place(at), term: book.terms.get(mention.text) });
    }
    if (result.sources.includes(MADE) && joins.flat().some(({ literal }) => isWords(literal?.text))) {
      book.quotations.push({ place: book.place(at) });
    }
  }
}
