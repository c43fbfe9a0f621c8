import assert from 'node:assert/strict';
import { escapeText } from '../../../src/core/marks.js';
import { Glossary } from '../../../src/pipeline/glossary.js';
import type { Target } from '../target.js';

const squeezed = (text: string) => text.replace(/\s+/g, ' ').toUpperCase();

/** Terms that stand for themselves change nothing but white space, and each is found. */
export default {
  fragments: ['a', 'a ', 'B', 'b ', '|', '-', '++', '&', '<x1/>', '$&', ' ', '\u00a0', '山', '𠮷', 'é', '\u0301', 'ß'],
  check(input) {
    const terms = input
      .toWellFormed()
      .split('|', 200)
      .map((term) => term.slice(0, 500).toWellFormed().trim())
      .filter(Boolean);
    const glossary = new Glossary(Object.fromEntries(terms.map((term) => [term, term])));
    const segment = `<g1>${escapeText(input)}</g1><x2/>`;
    const { text, fill } = glossary.apply(segment);
    assert.equal(squeezed(fill(text)), squeezed(segment));
    for (const term of terms) assert.equal(glossary.apply(escapeText(term)).text, '<x1/>');
  },
} satisfies Target;
