import assert from 'node:assert/strict';
import { GatewayError } from '../../src/core/errors.js';
import { hasLetters, proseOf } from '../../src/core/marks.js';
import type { FormatId } from '../../src/formats/registry.js';
import { verify } from '../../src/pipeline/replies/verify.js';
import { echo, mirroring, onText } from '../formats/engines.js';
import { readDocument } from '../support/read-document.js';

const punctuating = onText((text) => text.replace(/\p{L}+/u, String.raw`$& "% {'# <b> \ & ]]> --> x`));

/** What an echo and then two other engines make of a file in Russian. Nothing, if the file is refused. */
export function fillings(source: string, format: FormatId): string[] {
  let document;
  try {
    document = readDocument(source, format, { from: 'en' });
    document = document.forTarget?.('ru') ?? document;
  } catch (error) {
    if (error instanceof GatewayError) return [];
    throw error;
  }
  for (const segment of document.segments) {
    assert(hasLetters(proseOf(segment)) && !/[\r\n\uFDD0-\uFDD2]/.test(segment), 'a bad segment');
    assert.equal(typeof verify(segment, `${segment} `, 'markup'), 'object', 'bad marks');
  }
  return [echo, mirroring, punctuating].map((engine) =>
    [...document.assemble(document.segments.map(engine), 'ru')].join(''),
  );
}
