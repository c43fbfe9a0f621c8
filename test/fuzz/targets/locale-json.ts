import assert from 'node:assert/strict';
import { GatewayError } from '../../../src/core/errors.js';
import { keyed } from '../../../src/formats/json/keyed.js';
import type { Target } from '../target.js';

const view = { locale: 'en', sourceLocale: 'en', syntax: 'plain', phrases: new Map() } as const;
const textsOf = (file: string) =>
  new Map(
    [...keyed.open(file).entries(view)].flatMap(([id, { message }]) => (message ? [[id, message] as const] : [])),
  );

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
      const changes = new Map(
        [...texts].map(([id, message]) => [id, { source: message, message, origin: 'person' as const }]),
      );
      const phrases = new Map([...texts.keys()].map((id) => [id, false]));
      const write = (into: string, nested: boolean) =>
        keyed.open(into).update({ ...view, phrases }, { changes, nested });
      assert.equal(write(file, false), file);
      const plain = (text: string) =>
        new Map([...keyed.open(text).entries({ ...view, phrases })].map(([id, { message }]) => [id, message]));
      for (const nested of [false, true]) assert.deepEqual(plain(write('{}', nested)), texts);
    }
  },
} satisfies Target;
