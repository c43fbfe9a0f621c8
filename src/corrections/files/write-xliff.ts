import { UNDETERMINED } from '../../core/languages.js';
import type { MarkedText } from '../../core/marks.js';
import { tidy } from '../check-correction.js';
import { escapeXml, ORDERED, writable, writeContent } from './inline-codes.js';
import { digestOfTarget, writeUnitId } from './unit-id.js';

export interface SegmentToReview {
  id: string;
  from: string | null;
  source: MarkedText;
  target: MarkedText | null;
  origin: string | null;
  warnings: { message: string }[];
  correction?: { version: number };
  key?: string;
  note?: string;
}

const FILE_END = '    </body>\n  </file>\n';

/** A job's segments as XLIFF 1.2, which every translation tool opens. A `file` has one source language. */
export async function* writeXliff(
  pages: AsyncIterable<{ segment: SegmentToReview }[]>,
  { name, from, to }: { name: string; from: string | undefined; to: string },
): AsyncGenerator<string> {
  const startFile = (original: string, language: string): string =>
    `  <file original="${escapeXml(original)}" datatype="plaintext" source-language="${language}" target-language="${to}">\n    <body>\n`;
  yield '<?xml version="1.0" encoding="UTF-8"?>\n<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">\n';
  let present: string | undefined;
  for await (const page of pages) {
    let slice = '';
    for (const { segment } of page) {
      const language = segment.from ?? UNDETERMINED;
      if (present === undefined) slice += startFile(name, language);
      else if (language !== present) slice += FILE_END + startFile(`${name}#${segment.id}`, language);
      present = language;
      slice += writeUnit(segment);
    }
    yield slice;
  }
  yield `${present === undefined ? startFile(name, from ?? UNDETERMINED) : ''}${FILE_END}</xliff>\n`;
}

function writeUnit({ id, source, target, origin, warnings, correction, key, note }: SegmentToReview): string {
  const digest = digestOfTarget({ source, target: tidy(writable(target ?? '')) });
  const name = key === undefined ? '' : ` resname="${escapeXml(key)}"`;
  const state =
    origin === 'person' ? 'state="translated"' : 'state="needs-review-translation" state-qualifier="mt-suggestion"';
  const lines = [
    `<trans-unit id="${writeUnitId(id, { digest, version: correction?.version ?? 0 })}"${name} xml:space="preserve">`,
    `<source>${writeText(source)}</source>`,
    ...(target === null ? [] : [`<target ${state}>${writeText(target)}</target>`]),
    ...(note === undefined ? [] : [`<note>${escapeXml(note)}</note>`]),
    ...warnings.map(({ message }) => `<note from="Transplice">${escapeXml(message)}</note>`),
  ];
  return `      ${lines.join('\n        ')}\n      </trans-unit>\n`;
}

function writeText(text: MarkedText): string {
  return writeContent(writable(text), ({ kind, letter, id }) => {
    if (kind === 'opaque') return `<x id="${id}"${letter === 'o' ? ` ctype="${ORDERED}"` : ''}/>`;
    return kind === 'open' ? `<g id="${id}">` : '</g>';
  });
}
