import { isRightToLeft } from '../../../core/languages.js';
import { parseXml, type XmlElement } from '../../ooxml/xml-tree.js';
import type { Run } from '../strings.js';
import { below, type BookPart } from './book-part.js';

const UNSEEN = /^(?:family|charset|scheme)$/;
const READING_ORDERS = { context: '0', leftToRight: '1', rightToLeft: '2' };

/** A font or a run's properties, for comparing: the two list the same things in different orders. */
function lookOf({ children }: XmlElement): string {
  const seen = children.filter(({ localName }) => !UNSEEN.test(localName));
  return seen
    .map(({ startTag }) =>
      startTag.replace(/^<(?:\w+:)?(?:rFont\b)?/, (start) => (start.endsWith('rFont') ? 'name' : '')),
    )
    .sort()
    .join('');
}

/** Gives the look of each cell style's font. A stated reading order that is not the target's is left to the text. */
export function readStyles({ reading }: BookPart, root: XmlElement): string[] {
  for (const alignment of below(root, 'alignment')) {
    const stated = alignment.attribute('readingOrder') ?? READING_ORDERS.context;
    if (stated === READING_ORDERS.context) continue;
    reading.followInAttributes(alignment, (target) => {
      const wanted = isRightToLeft(target) ? READING_ORDERS.rightToLeft : READING_ORDERS.leftToRight;
      return { readingOrder: stated === wanted ? undefined : READING_ORDERS.context };
    });
  }
  const fonts = root.child('x:fonts')?.children.map(lookOf) ?? [];
  const styles = root.child('x:cellXfs')?.children ?? [];
  return styles.map((style) => fonts[Number(style.attribute('fontId') ?? 0)] ?? '');
}

/** After a bold word Excel spells out the cell's own font again. That is no formatting, and needs no mark. */
export function withCellFont(runs: readonly Run[], font: string | undefined): readonly Run[] {
  if (!font || runs[0]?.properties !== '') return runs;
  const same = runs.find(({ properties }) => properties && lookOf(parseXml(properties)) === font);
  // The first run takes the spelled-out form, which holds wherever in the text its words go.
  return same ? runs.with(0, { ...runs[0], properties: same.properties }) : runs;
}
