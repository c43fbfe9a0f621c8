// Small workbooks, as the entries of their archives.
const MAIN = 'http://schemas.openxmlformats.org/spreadsheetml/2006/main';
const RELATIONSHIPS = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
export const NAMESPACES = `xmlns="${MAIN}" xmlns:r="${RELATIONSHIPS}"`;

/** A text that starts with `=` is a formula. `runs` is a shared string's markup, and `xml` a cell's, after `<c r="A1"`. */
export type CellSpec = string | number | null | { runs: string } | { xml: string };

export interface PartSpec {
  /** Below `xl/`. */
  name: string;
  type: string;
  xml: string;
  parts?: PartSpec[];
}

export interface SheetSpec {
  rows: CellSpec[][];
  /** Markup after the cells. The first of `parts` is `rId1`. */
  after?: string;
  parts?: PartSpec[];
}

export interface BookSpec {
  sheets: Record<string, SheetSpec>;
  names?: Record<string, string>;
  /** Markup after the names. The first of `parts` is `rId1`. */
  after?: string;
  parts?: PartSpec[];
}

export function escape(text: string) {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;');
}

export function stored(formula: string, result: string): CellSpec {
  return { xml: ` t="str"><f>${escape(formula)}</f><v>${escape(result)}</v>` };
}

/** A sheet with one table, whose headers are its first row. */
export function withTable(name: string, ref: string, rows: CellSpec[][], columnXml: Record<number, string> = {}) {
  const width = ref.charCodeAt(ref.indexOf(':') + 1) - 64;
  const columns = rows[0]
    .slice(0, width)
    .map(
      (header, at) =>
        `<tableColumn id="${at + 1}" name="${escape(header as string)}">${columnXml[at] ?? ''}</tableColumn>`,
    );
  const xml = `<table ${NAMESPACES} id="1" name="${name}" displayName="${name}" ref="${ref}"><autoFilter ref="${ref}"/><tableColumns count="${width}">${columns.join('')}</tableColumns></table>`;
  const after = '<tableParts count="1"><tablePart r:id="rId1"/></tableParts>';
  return { rows, after, parts: [{ name: `tables/${name}.xml`, type: 'table', xml }] };
}

export function entriesOf({ sheets, names = {}, after = '', parts = [] }: BookSpec) {
  const strings = new Map<string, number>();
  const cell = (spec: CellSpec) => {
    if (typeof spec === 'number') return `><v>${spec}</v>`;
    if (typeof spec === 'string' && spec.startsWith('=')) return `><f>${escape(spec.slice(1))}</f>`;
    if (typeof spec === 'object' && 'xml' in spec!) return spec.xml;
    const runs = typeof spec === 'string' ? `<t xml:space="preserve">${escape(spec)}</t>` : spec!.runs;
    if (!strings.has(runs)) strings.set(runs, strings.size);
    return ` t="s"><v>${strings.get(runs)}</v>`;
  };
  const row = (cells: CellSpec[], at: number) =>
    `<row r="${at + 1}">${cells.map((spec, column) => (spec === null ? '' : `<c r="${String.fromCharCode(65 + column)}${at + 1}"${cell(spec)}</c>`)).join('')}</row>`;
  const sheetParts = Object.values(sheets).map(({ rows, after = '', parts }, at) => ({
    name: `worksheets/sheet${at + 1}.xml`,
    type: 'worksheet',
    xml: `<worksheet ${NAMESPACES}><sheetData>${rows.map(row).join('')}</sheetData>${after}</worksheet>`,
    parts,
  }));
  const tabs = Object.keys(sheets).map(
    (name, at) => `<sheet name="${escape(name)}" sheetId="${at + 1}" r:id="rId${parts.length + at + 1}"/>`,
  );
  const defined = Object.entries(names).map(
    ([name, formula]) => `<definedName name="${name}">${escape(formula)}</definedName>`,
  );
  const sst = `<sst ${NAMESPACES}>${[...strings.keys()].map((runs) => `<si>${runs}</si>`).join('')}</sst>`;
  const workbook = {
    name: 'workbook.xml',
    type: 'officeDocument',
    xml: `<workbook ${NAMESPACES}><bookViews><workbookView/></bookViews><sheets>${tabs.join('')}</sheets>${defined.length > 0 ? `<definedNames>${defined.join('')}</definedNames>` : ''}${after}</workbook>`,
    parts: [...parts, ...sheetParts, { name: 'sharedStrings.xml', type: 'sharedStrings', xml: sst }],
  };

  const entries: Record<string, string> = { '[Content_Types].xml': '' };
  const types = new Set<string>();
  const add = (listing: string, children: PartSpec[]) => {
    const links = children.map(
      ({ name, type }, at) => `<Relationship Id="rId${at + 1}" Type="${RELATIONSHIPS}/${type}" Target="/xl/${name}"/>`,
    );
    entries[listing] =
      `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">${links.join('')}</Relationships>`;
    for (const { name, type, xml, parts } of children) {
      entries[`xl/${name}`] = xml;
      const kind = type === 'officeDocument' ? 'sheet.main' : type;
      types.add(
        `<Override PartName="/xl/${name}" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${kind}+xml"/>`,
      );
      if (parts) add(`xl/${name}`.replace(/[^/]+$/, '_rels/$&.rels'), parts);
    }
  };
  add('_rels/.rels', [workbook]);
  entries['[Content_Types].xml'] =
    `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>${[...types].join('')}</Types>`;
  return entries;
}
