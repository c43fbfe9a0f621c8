import { fingerprint } from '../../core/fingerprint.js';
import { XML } from '../xml/syntaxes.js';
import type { Xliff } from './parse-xliff.js';

/** The indentation of a unit in a blank file. */
export const BLANK_MARGIN = '      ';

/** The `original` of a file that was made from a catalog alone, and not by an app's tools. */
export const OWN_FILE = 'transplice-catalog';

export function blankFile(sourceLocale: string): string {
  return `<?xml version="1.0" encoding="UTF-8"?>
<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
  <file original="${OWN_FILE}" datatype="plaintext" source-language="${sourceLocale}">
    <body>
    </body>
  </file>
</xliff>
`;
}

/** A unit with no target, for a phrase that no source file has. Its first line is not indented. */
export function newUnit(
  version: Xliff['version'],
  { id, text, context }: { id: string; text: string; context?: string },
  margin: string,
): string {
  const escape = (words: string): string =>
    XML.text.escape(words).replace(/[\n\r]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  const key = escape(id).replaceAll('"', '&quot;').replaceAll('\t', '&#9;');
  const source = `<source>${escape(text)}</source>`;
  const notes = context ? [`<note>${escape(context)}</note>`] : [];
  // In XLIFF 2 an id is a name token, and `name` may be any text.
  const token = /^[\w.:-]+$/.test(id) ? `id="${id}"` : `id="${fingerprint(id)}" name="${key}"`;
  const lines =
    version === 1
      ? [`<trans-unit id="${key}">`, ...[source, ...notes].map((line) => `  ${line}`), '</trans-unit>']
      : [
          `<unit ${token}>`,
          ...notes.map((note) => `  <notes>${note}</notes>`),
          '  <segment>',
          `    ${source}`,
          '  </segment>',
          '</unit>',
        ];
  return lines.join(`\n${margin}`);
}
