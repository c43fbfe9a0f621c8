import assert from 'node:assert/strict';
import { GatewayError } from '../../../src/core/errors.js';
import { parsePo, writePoEntry } from '../../../src/formats/po/po-syntax.js';
import { keyed } from '../../../src/formats/po/keyed.js';
import type { Target } from '../target.js';

const textsOf = (file: string) => [...parsePo(file)].map(({ msgid, plural, texts }) => [msgid, plural, texts]);
const PLURAL = 'msgid "a"\nmsgid_plural "b"\nmsgstr[0] "c"\nmsgstr[1] "d"\n';

/** A file is refused with its line, or reads the same after it has been written. Any text can be written. */
export default {
  fragments: [
    ...['msgid "', 'msgstr "', 'msgctxt "', 'msgid_plural "', 'msgstr[0] "', '"\n', '"', 'msgid "a"\nmsgstr "b"\n'],
    ...['#, fuzzy\n', '#~ ', '#. transplice-id: "', '\\', '\\n', '\\303\\251', '\\x4', '\r', '\n', ' ', 'é', '\0'],
    ...['n', '(', ')', '!', '?', ':', '==1', '%0', '&&', '+', '1', ';', PLURAL],
  ],
  check(input) {
    assert.deepEqual(textsOf(writePoEntry({ msgid: input, texts: [input] })), [[input, undefined, [input]]]);
    const header = writePoEntry({
      msgid: '',
      texts: [`Language: ${input}\nPlural-Forms: nplurals=2; plural=${input}`],
    });
    for (const file of [input, `msgid "a"\nmsgstr "${input}"`, header + PLURAL]) {
      let entries;
      try {
        entries = [...parsePo(file)];
        keyed.open(file).entries({ locale: 'es', sourceLocale: 'en', syntax: 'plain', phrases: new Map() });
      } catch (error) {
        if (error instanceof GatewayError) continue;
        throw error;
      }
      assert.deepEqual(textsOf(entries.map(writePoEntry).join('\n')), textsOf(file));
    }
  },
} satisfies Target;
