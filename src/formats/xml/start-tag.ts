import { decodeXML } from 'entities/decode';
import type { AttributeValue, StartTag } from '../kit/tags.js';
import { attributeSyntaxAfter } from './syntaxes.js';

interface LocatedAttribute extends AttributeValue {
  name: string;
  value: string;
}

/** For a character class. The last two end a line in XML 1.1. */
const SPACE = String.raw` \t\r\n\x85\u2028`;
const NAME = new RegExp(`[^${SPACE}/>]+`, 'y');
const UP_TO_VALUE = new RegExp(`[${SPACE}]+([^${SPACE}=>]+)[${SPACE}]*=[${SPACE}]*["']`, 'y');

/** Takes apart a start tag that saxes has found well formed. saxes does not say where in it the values are. */
export function readStartTag(source: string, start: number, end: number): StartTag {
  NAME.lastIndex = start + 1;
  NAME.test(source);
  const name = source.slice(start + 1, NAME.lastIndex);
  const attributes: LocatedAttribute[] = [];
  for (let position = NAME.lastIndex; position + ' />'.length < end;) {
    UP_TO_VALUE.lastIndex = position;
    const match = UP_TO_VALUE.exec(source);
    if (!match) break;
    const from = UP_TO_VALUE.lastIndex;
    const quote = source[from - 1]!;
    const to = source.indexOf(quote, from);
    const value = normalize(source.slice(from, to));
    attributes.push({ name: match[1]!, value, start: from, end: to, syntax: attributeSyntaxAfter(quote) });
    position = to + 1;
  }
  return { name, start, end, attributes, locate: (wanted) => attributes.find((each) => each.name === wanted) };
}

/** https://www.w3.org/TR/xml/#AVNormalize */
function normalize(written: string): string {
  return /[&\t\r\n]/.test(written) ? decodeXML(written.replace(/\r\n?|[\t\n]/g, ' ')) : written;
}
