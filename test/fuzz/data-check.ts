import assert from 'node:assert/strict';
import { GatewayError } from '../../src/core/errors.js';
import { onText } from '../formats/engines.js';
import { readDocument } from '../support/read-document.js';

const hostile = onText((text) => text.replace(/\p{L}+/u, (word) => `- ${word}: ${word} # " ' \\ , [ | ${word}`));

/**
 * A file is refused with a code, or an echo gives it back; and if `structureOf` can read it, which it says by not
 * throwing, then it reads the same from a hostile translation.
 */
export function checkDataFile(
  source: string,
  format: 'json' | 'yaml' | 'csv',
  structureOf: (text: string) => unknown,
): void {
  let document;
  try {
    document = readDocument(source, format, { updateLang: false });
  } catch (error) {
    if (error instanceof GatewayError) return;
    throw error;
  }
  const assemble = (translations: readonly string[]) => [...document.assemble(translations, 'en')].join('');
  const result = assemble(document.segments.map(hostile));
  // Plural forms may differ by right.
  if (document.forTarget) return;
  assert.equal(assemble(document.segments), source, 'an echo changed the file');
  const describe = (text: string) =>
    JSON.stringify(structureOf(text), (_key, value) => (typeof value === 'string' ? '' : value));
  let before;
  try {
    before = describe(source);
  } catch {
    return;
  }
  assert.equal(describe(result), before, 'the structure changed');
}
