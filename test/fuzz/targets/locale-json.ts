import assert from 'node:assert/strict';
import { GatewayError } from '../../../src/core/errors.js';
import { readJson } from '../../../src/messages/files/read-json.js';
import { writeJson } from '../../../src/messages/files/write-json.js';
import type { Target } from '../target.js';
import { resultOf } from '../../support/steps.js';

const textsOf = (file: string) => new Map([...resultOf(readJson(file))].map(([id, { text }]) => [id, text]));

/** A file is refused with its line, or has the same texts after it has been written, flat or nested. */
export default {
  fragments: [
    ...['{', '}', '[', ']', '"', ':', ',', '"a":', '"a.b":', '"0":', '"":', '"__proto__":', '"b":{', '"text"', '"x",'],
    ...['"c":"d",', '"a.0":"e",', '"a":["f"],', '"defaultMessage":"g",', 'null', '1', '/*', '//', '\\u00e9', '\n', ' '],
  ],
  check(input) {
    for (const file of [input, `{${input}}`, `{"key":[${input}]}`]) {
      let texts;
      try {
        texts = textsOf(file);
      } catch (error) {
        if (error instanceof GatewayError) continue;
        throw error;
      }
      for (const nested of [false, true]) assert.deepEqual(textsOf([...writeJson(texts, nested)].join('')), texts);
    }
  },
} satisfies Target;
