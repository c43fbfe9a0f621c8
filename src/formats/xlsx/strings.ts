import type { Inline } from '../ooxml/runs.js';
import { escapeXml, type XmlElement } from '../ooxml/xml-tree.js';

/** A stretch of a string with one formatting: the markup of its `rPr`, or nothing for the cell's own. */
export interface Run {
  text: string;
  properties: string;
}

/** Workbooks spell characters that XML would lose as `_x000D_` (ECMA-376 part 1, §22.9.2.19). */
export function decodeString(written: string): string {
  if (!written.includes('_x')) return written;
  return written.replace(/_x([\da-fA-F]{4})_/g, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
}

// eslint-disable-next-line no-control-regex -- These are the characters that need the escape.
const ESCAPED = { text: /_(?=x[\da-fA-F]{4}_)|[\0-\x08\v-\x1F]/g, attribute: /_(?=x[\da-fA-F]{4}_)|[\0-\x1F]/g };

export function encodeString(text: string, within: keyof typeof ESCAPED = 'text'): string {
  return text.replace(ESCAPED[within], (character) => `_x${character.charCodeAt(0).toString(16).padStart(4, '0')}_`);
}

export function writeString(text: string): string {
  return escapeXml(encodeString(text));
}

/** The runs of a shared string, an inline string or a comment, without any phonetic reading. */
export function readRuns({ children }: XmlElement): Run[] {
  return children.flatMap((child) => {
    const text = child.name === 'x:r' ? child.child('x:t') : child.name === 'x:t' && child;
    return text ? [{ text: decodeString(text.text), properties: child.child('x:rPr')?.markup ?? '' }] : [];
  });
}

export function textOf(runs: readonly Run[]): string {
  return runs.length === 1 ? runs[0]!.text : runs.map(({ text }) => text).join('');
}

function textElement(text: string, prefix: string): string {
  const space = /^\s|\s$|\n/.test(text) ? ' xml:space="preserve"' : '';
  return `<${prefix}t${space}>${writeString(text)}</${prefix}t>`;
}

export function writeRun({ text, properties }: Run, prefix: string): string {
  return `<${prefix}r>${properties}${textElement(text, prefix)}</${prefix}r>`;
}

export function writeRuns(runs: readonly Run[], prefix: string): string {
  if (runs.every(({ properties }) => !properties)) return textElement(textOf(runs), prefix);
  return runs.map((run) => writeRun(run, prefix)).join('');
}

export function inlineOf({ text, properties }: Run, write: (run: Run) => string): Inline {
  const showsOnSpace = /[<:](?:u|strike)\b/.test(properties);
  // A character set is no part of the look.
  const key = properties.replace(/<(?:\w+:)?(?:charset|family|scheme)\b[^>]*>/g, '');
  return { kind: 'text', text, style: { key, showsOnSpace, write: (words) => write({ text: words, properties }) } };
}
