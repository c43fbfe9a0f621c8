import { isRightToLeft } from '../../core/languages.js';
import { WORD } from '../kit/standing.js';
import type { PartReading } from '../ooxml/part-reading.js';
import type { Inline, Style } from '../ooxml/runs.js';
import { escapeAttribute, type XmlElement } from '../ooxml/xml-tree.js';
import { followInProperties, followLanguage } from './follow-target.js';
import { switched, valueOf } from './properties.js';
import { carryTwins, isComplex, newLanguage } from './scripts.js';

/** By a built-in style's name, which is English in every edition of Word, as its id is not. */
const ROLES: [name: RegExp, role: string][] = [
  [/^(?:sub)?title$/i, 'title'],
  [/^(?:heading|toc) \d$/i, 'heading'],
  [/^caption$/i, 'caption'],
];

/** What the other parts need to know of the styles. */
export interface StyleSheet {
  /** By a paragraph style's id. */
  roles: Map<string | undefined, string>;
  hasDefaults: boolean;
}

export function readStyleSheet(styles: XmlElement | undefined): StyleSheet {
  const roles: StyleSheet['roles'] = new Map();
  for (const style of styles?.children ?? []) {
    const role = ROLES.find(([name]) => name.test(valueOf(style, 'w:name') ?? ''))?.[1];
    if (role) roles.set(style.attribute('w:styleId') ?? '', role);
  }
  return { roles, hasDefaults: defaultsOf(styles) !== undefined };
}

function defaultsOf(styles: XmlElement | undefined): XmlElement | undefined {
  return styles?.child('w:docDefaults')?.child('w:rPrDefault')?.child('w:rPr');
}

/** Text inherits its language, direction and the look of its script from here. */
export function followInStyles(reading: PartReading, styles: XmlElement, wasComplex: boolean): void {
  const defaults = defaultsOf(styles);
  for (const language of styles.descendants('w:lang')) followLanguage(reading, language);
  for (const run of styles.descendants('w:rPr')) {
    followInProperties(reading, run, 'rPr', (_, target) => ({
      ...(isComplex(target) !== wasComplex && carryTwins(run, !wasComplex)),
      ...(!isRightToLeft(target) && switched(run, 'rtl', false)),
      ...(run === defaults && !run.child('w:lang') && newLanguage(run.prefix, target)),
    }));
  }
  for (const direction of [...styles.descendants('w:bidi'), ...styles.descendants('w:bidiVisual')]) {
    reading.followTarget(direction, ({ target }) => (isRightToLeft(target) ? undefined : ''));
  }
}

const IN_ATTRIBUTE: Style = { key: '', write: (text) => escapeAttribute(text).replaceAll("'", '&apos;') };

/** The words in a list's numbers, as in "Chapter %1". */
export function readNumbering(reading: PartReading, numbering: XmlElement): void {
  for (const level of numbering.descendants('w:lvl')) {
    const text = valueOf(level, 'w:lvlText') ?? '';
    if (valueOf(level, 'w:numFmt') === 'bullet' || !/\p{L}{2}|\p{Lo}/u.test(text)) continue;
    const { start, end } = level.child('w:lvlText')!.locate('w:val')!;
    const inlines = text
      .split(/(%\d)/)
      .map((piece, index): Inline =>
        index % 2
          ? { kind: 'opaque', standing: WORD, write: () => piece }
          : { kind: 'text', text: piece, style: IN_ATTRIBUTE },
      );
    reading.addParagraph({ start: start + 1, end: end - 1 }, inlines, { role: 'label' });
  }
}
