import { readDocument } from '../support/read-document.js';

const WRAPPED = 'The committee met on Monday to discuss the plans for the new harbour and\nagreed to go ahead.';

test.each([
  ['text', WRAPPED, undefined, 1],
  ['text', WRAPPED, true, 2],
  ['text', 'The old\nhouse\n\nA barn', undefined, 3],
  ['text', 'The old\nhouse\n\nA barn', false, 2],
  ['text', 'Buy\n- milk\n- bread', false, 3],
  ['xml', '<a>The old\nhouse</a>', undefined, 1],
  ['xml', '<a>The old\nhouse</a>', true, 2],
  ['html', '<p>The <b>old\r\nhouse</b></p>', true, 2],
] as const)('%s %j with splitLines %s has %i segments, and keeps its lines', (format, source, splitLines, count) => {
  const document = readDocument(source, format, { splitLines });

  expect(document.segments).toHaveLength(count);
  expect([...document.assemble(document.segments, 'en')].join('')).toBe(source);
});
