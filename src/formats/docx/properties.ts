import type { Output } from '../ooxml/runs.js';
import type { XmlElement } from '../ooxml/xml-tree.js';

/** Word refuses properties that are out of the schema's order. Each list goes as far as the last one that is written. */
const ORDERS = {
  rPr: `ins del moveFrom moveTo rStyle rFonts b bCs i iCs caps smallCaps strike dstrike outline shadow emboss imprint
    noProof snapToGrid vanish webHidden color spacing w kern position sz szCs highlight u effect bdr shd fitText
    vertAlign rtl cs em lang`.split(/\s+/),
  pPr: `pStyle keepNext keepLines pageBreakBefore framePr widowControl numPr suppressLineNumbers pBdr shd tabs
    suppressAutoHyphens kinsoku wordWrap overflowPunct topLinePunct autoSpaceDE autoSpaceDN bidi`.split(/\s+/),
  tblPr: 'tblStyle tblpPr tblOverlap bidiVisual'.split(' '),
  sectPr: `headerReference footerReference footnotePr endnotePr type pgSz pgMar paperSrc pgBorders lnNumType pgNumType
    cols formProt vAlign noEndnote titlePg textDirection bidi`.split(/\s+/),
};

export type PropertiesName = keyof typeof ORDERS;

/** By a property's local name: its new attributes, each after a space, or null to remove it. */
export type PropertyEdits = Record<string, string | null>;

export function isOn(property: XmlElement | undefined): boolean {
  return property !== undefined && !/^(?:0|false|off)$/.test(property.attribute('w:val') ?? '');
}

export function valueOf(parent: XmlElement | undefined, name: string): string | undefined {
  return parent?.child(name)?.attribute('w:val');
}

/** The edit that turns a property on or off, if it is not so already. */
export function switched(properties: XmlElement | undefined, name: string, on: boolean): PropertyEdits {
  return isOn(properties?.child(`w:${name}`)) === on ? {} : { [name]: on ? '' : null };
}

/** An element of properties with the edits made. It is created if there is none. */
export function writeProperties(
  name: PropertiesName,
  prefix: string,
  properties: XmlElement | undefined,
  edits: PropertyEdits,
  output: Output,
): string {
  if (Object.keys(edits).length === 0) return properties ? output.copy(properties.start, properties.end) : '';
  const order = ORDERS[name];
  const pending = order.filter((property) => typeof edits[property] === 'string');
  const addBefore = (rank: number): string => {
    let added = '';
    while (pending.length > 0 && order.indexOf(pending[0]!) <= rank) {
      const property = pending.shift()!;
      added += `<${prefix}${property}${edits[property]}/>`;
    }
    return added;
  };
  let written = properties?.startTag.replace(/\/>$/, '>') ?? `<${prefix}${name}>`;
  let position = properties?.contentStart ?? 0;
  for (const child of properties?.children ?? []) {
    const rank = child.name.startsWith('w:') ? order.indexOf(child.localName) : -1;
    written += child.source.slice(position, child.start) + addBefore(rank < 0 ? Infinity : rank);
    if (rank < 0 || !Object.hasOwn(edits, child.localName)) written += output.copy(child.start, child.end);
    position = child.end;
  }
  return `${written}${addBefore(Infinity)}</${properties?.prefix ?? prefix}${name}>`;
}
