import type { Edit, SourceFile } from '../kit/edits/edited-document.js';
import { attributeOf, offsetForAttribute, type StartTag } from '../kit/tags.js';
import type { Entry, Xliff } from './parse-xliff.js';

/** XLIFF 1 has these on the target. XLIFF 2 has them on the segment, and leaves words for machine text to each tool. */
export const MACHINE_STATE = {
  1: { state: 'needs-review-translation', 'state-qualifier': 'mt-suggestion' },
  2: { state: 'translated', subState: 'transplice:machine' },
};

const asAttribute = ([name, value]: [string, string]): string => ` ${name}="${value}"`;

/** The values need no escaping. */
export function setAttributes({ text }: SourceFile, tag: StartTag, values: Record<string, string>): Edit[] {
  return Object.entries(values).map(([name, value]) => {
    const place = attributeOf(tag, name) === undefined ? undefined : tag.locate(name);
    if (place) return { start: place.start, end: place.end, text: value };
    const at = offsetForAttribute(text, tag);
    return { start: at, end: at, text: asAttribute([name, value]) };
  });
}

/** Says that an entry's target is a machine's. A target that is yet to be made says so itself. */
export function markAsMachine(file: SourceFile, version: Xliff['version'], { tag, target }: Entry): Edit[] {
  const holder = version === 2 ? tag : target?.tag;
  return holder ? setAttributes(file, holder, MACHINE_STATE[version]) : [];
}

/** Gives an element new content, though it be written `<target/>`. */
export function setContent(tag: StartTag, [closeStart, closeEnd]: [number, number], xml: string): Edit {
  if (closeStart < closeEnd) return { start: tag.end, end: closeStart, text: xml };
  return { start: tag.end - '/>'.length, end: tag.end, text: `>${xml}</${tag.name}>` };
}

/** A new target follows its source, on a line of its own if the source has one. */
export function addTarget(
  { text }: SourceFile,
  version: Xliff['version'],
  { source }: Entry,
  xml: string,
  state: Record<string, string> = MACHINE_STATE[version],
): Edit {
  const { tag, close } = source;
  const name = tag.name.replace(/(?:seg-)?source$/, 'target');
  const indentation = /(?:\r\n?|\n)[ \t]*$/.exec(text.slice(Math.max(0, tag.start - 200), tag.start))?.[0] ?? '';
  const space = attributeOf(tag, 'xml:space');
  const attributes = Object.entries({
    ...(space === 'preserve' && { 'xml:space': space }),
    ...(version === 1 && state),
  });
  const element = `<${name}${attributes.map(asAttribute).join('')}>${xml}</${name}>`;
  return { start: close[1], end: close[1], text: indentation + element };
}
