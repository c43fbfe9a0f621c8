import assert from 'node:assert/strict';
import { GatewayError } from '../../../src/core/errors.js';
import { readDocument } from '../../support/read-document.js';
import { cut, cutAtMarks, cutAtSentences } from '../../../src/pipeline/cutting/cut.js';
import { join, type Recipe } from '../../../src/pipeline/cutting/recipe.js';
import { Sentences } from '../../../src/pipeline/cutting/sentences.js';
import type { Target } from '../target.js';

const sentences = new Sentences('en');
const unspaced = (text: string) => text.replaceAll(' ', '');

function cutTo(segment: string, most: number): Recipe[] {
  try {
    const recipe = cut(segment, (slice) => slice.length <= most, sentences);
    for (const { text } of recipe.slices) assert.ok(text.length <= most);
    return [recipe];
  } catch (error) {
    if (error instanceof GatewayError) return [];
    throw error;
  }
}

/** Every slice fits, and the slices join to their segment. Only the spaces at a cut may change. */
export default {
  fragments: [
    ...['<b>', '</b>', '<i>a</i>', '<img>', '&amp;', '&lt;', 'word', 'Go on. ', 'Mr. ', 'A. ', '. ', ' ', '1', '-'],
    ...['雨が降る。', '，', 'ภาษา', '\u0301', '👩‍👩‍👧', '🇪🇸', '𠮷', '\u00a0', '"'],
  ],
  check(input) {
    for (const segment of readDocument(input.toWellFormed(), 'html', {}).segments) {
      const recipes = [
        ...cutTo(segment, segment.length < 1000 ? 40 : 2000),
        cutAtSentences(segment, sentences),
        cutAtMarks(segment),
      ];
      for (const recipe of recipes) {
        const texts = recipe.slices.map(({ text }) => text);
        assert.equal(unspaced(join(recipe, texts)), unspaced(segment));
      }
    }
  },
} satisfies Target;
