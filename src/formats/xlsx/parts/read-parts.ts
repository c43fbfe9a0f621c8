import type { DocumentOptions } from '../../document.js';
import { wordSet } from '../../kit/tags.js';
import type { OfficePackage, Relationship } from '../../ooxml/package.js';
import { DRAWING_PARTS } from '../../ooxml/shared-parts.js';
import { parseXml, type XmlElement } from '../../ooxml/xml-tree.js';
import { inEntry } from '../../zip/refusals.js';
import { namesBeforeMarks } from '../sheet-names.js';
import { Workbook } from '../workbook.js';
import { attributeOf, BookPart } from './book-part.js';
import { readSharedString, type SharedString } from './cells.js';
import { readComments, readThreadedComments } from './comments.js';
import { readBookDrawing } from './drawings.js';
import { type PivotCache, readPivotCache, readPivotRecords, readPivotTable, readSlicers } from './pivots.js';
import { readSheetViews } from './rules.js';
import { readStyles } from './styles.js';
import { readTable } from './tables.js';
import { readExtendedProperties, readWorkbookPart } from './workbook-part.js';
import { readWorksheet } from './worksheet.js';

const DRAWINGS = new Set(['drawing', ...DRAWING_PARTS]);
const SLICERS = wordSet('slicer timeline slicerCache timelineCache');
const MACROS = wordSet('vbaProject xlMacrosheet xlIntlMacrosheet');
/** Parts that are not otherwise read and may name a sheet: controls, old drawings, and links from shapes. */
const MAY_NAME_SHEETS =
  /\.vml$|\.rels$|\/(?:ctrlProps|activeX|queryTables|webextensions)\/[^/]+\.xml$|\/connections\.xml$/i;

interface SheetEntry {
  sheet: number;
  target: string;
  links: Relationship[];
}

export async function readParts(
  file: OfficePackage,
  options: DocumentOptions,
): Promise<{ book: Workbook; parts: BookPart[] }> {
  const root = await file.parse(file.main);
  const sheets = root.child('x:sheets')?.children ?? [];
  const book = new Workbook(
    sheets.map((sheet) => attributeOf(sheet, 'name')?.text ?? ''),
    options,
  );
  const reader = new PartsReader(file, book);
  await reader.read(root, sheets);
  return { book, parts: [...reader.parts.values()] };
}

/** Reads the parts in an order in which each formula finds what it refers to. */
class PartsReader {
  readonly parts = new Map<string, BookPart>();

  constructor(
    private readonly file: OfficePackage,
    private readonly book: Workbook,
  ) {}

  async read(root: XmlElement, sheetElements: readonly XmlElement[]): Promise<void> {
    const { file, book } = this;
    const links = await file.relationships(file.main);
    const targets = new Map(links.map(({ id, target }) => [id, target]));
    const sheets: SheetEntry[] = [];
    for (const [sheet, element] of sheetElements.entries()) {
      const target = targets.get(element.attribute('r:id') ?? '');
      if (target) sheets.push({ sheet, target, links: await file.relationships(target) });
    }
    if (links.some(({ type }) => MACROS.has(type))) book.leaveAll('the workbook', 'outside');

    const formulaSteps = [readWorkbookPart(this.add(file.main, root.source), root)];
    const isQueried = links.some(({ type }) => type === 'connections');
    for (const { sheet, links } of sheets) {
      await this.trees(links, 'table', (part, table) => formulaSteps.push(readTable(part, table, sheet, isQueried)));
    }
    await this.readPivots(sheets);
    for (const step of formulaSteps) step();

    await this.trees(links, 'styles', (part, styles) => (book.fonts = readStyles(part, styles)));
    const strings: SharedString[] = [];
    await this.streams(links, 'sharedStrings', (part) => {
      const take = (element: XmlElement): boolean =>
        element.name === 'x:si' && strings.push(readSharedString(part, element)) > 0;
      parseXml(part.reading.source, { take });
    });
    const seen = new Set<string>();
    for (const { sheet, target, links } of sheets) {
      const { name } = book.sheets[sheet]!;
      await this.stream(target, (part) => readWorksheet(part, sheet, strings));
      await this.trees(links, 'comments', (part, comments) => readComments(part, comments, name));
      await this.trees(links, 'threadedComment', (part, comments) => readThreadedComments(part, comments, name));
      await this.trees(links, 'namedSheetView', readSheetViews);
      for (const drawing of await file.reach(target, DRAWINGS, seen)) await this.tree(drawing.target, readBookDrawing);
    }
    for (const { type, target } of [...links, ...sheets.flatMap(({ links }) => links)]) {
      if (SLICERS.has(type)) await this.tree(target, readSlicers);
    }
    await this.trees(await file.relationships(''), 'extended-properties', readExtendedProperties);
    await this.keepMentionedSheetNames();
  }

  private async readPivots(sheets: readonly SheetEntry[]): Promise<void> {
    const { file } = this;
    const caches = new Map<string, PivotCache>();
    const readCaches = async (links: readonly Relationship[]): Promise<PivotCache | undefined> => {
      const own = links.filter(({ type }) => type === 'pivotCacheDefinition');
      for (const { target } of own) {
        await this.tree(target, (part, root) => caches.set(target, readPivotCache(part, root)));
        await this.streams(await file.relationships(target), 'pivotCacheRecords', readPivotRecords);
      }
      return own[0] && caches.get(own[0].target);
    };
    await readCaches(await file.relationships(file.main));
    for (const { sheet, links } of sheets) {
      for (const { type, target } of links) {
        if (type !== 'pivotTable') continue;
        const cache = await readCaches(await file.relationships(target));
        await this.tree(target, (part, root) => readPivotTable(part, root, sheet, cache));
      }
    }
  }

  /** A sheet keeps its name if anything names it in a place that would not follow. */
  private async keepMentionedSheetNames(): Promise<void> {
    const { file, book } = this;
    const search = (name: string, source: string, part?: BookPart): void => {
      for (const mentioned of namesBeforeMarks(source, part?.followed ?? [])) {
        const sheet = book.sheets[book.references.sheet(mentioned) ?? -1];
        if (sheet) sheet.phrase.term.left ??= { reason: 'address', by: name };
      }
    };
    for (const part of this.parts.values()) search(part.name, part.reading.source, part);
    for (const name of file.archive.names) {
      if (MAY_NAME_SHEETS.test(name)) search(name, String(await file.archive.read(name)));
    }
  }

  private add(name: string, source: string): BookPart {
    const part = new BookPart(name, source, this.book);
    this.parts.set(name.toLowerCase(), part);
    return part;
  }

  /** A part that may be long is parsed by `read`, which holds little of it at a time. */
  private async stream(name: string, read: (part: BookPart) => void): Promise<void> {
    if (this.parts.has(name.toLowerCase())) return;
    const part = this.add(name, await this.file.archive.readXml(name));
    inEntry(name, () => read(part));
  }

  private async streams(links: readonly Relationship[], wanted: string, read: (part: BookPart) => void): Promise<void> {
    for (const { type, target } of links) if (type === wanted) await this.stream(target, read);
  }

  private async tree(name: string, read: (part: BookPart, root: XmlElement) => unknown): Promise<void> {
    if (this.parts.has(name.toLowerCase())) return;
    const root = await this.file.parse(name);
    inEntry(name, () => read(this.add(name, root.source), root));
  }

  private async trees(
    links: readonly Relationship[],
    wanted: string,
    read: (part: BookPart, root: XmlElement) => unknown,
  ): Promise<void> {
    for (const { type, target } of links) if (type === wanted) await this.tree(target, read);
  }
}
