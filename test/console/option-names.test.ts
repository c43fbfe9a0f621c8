import { inPageWords } from '../../src/console/translate/option-names.js';
import { fileForMachines } from '../../src/formats/identify/refusals.js';

test('a message names the page’s controls, and nothing of the command line', () => {
  expect(inPageWords(fileForMachines().message)).toMatch(
    /after all, choose Text as its Format\. .* name its “Only these fields”\.$/,
  );
});

test.each([
  ['"label" in "fields" matches nothing.', '"label" in “Only these fields” matches nothing.'],
  [
    'Words in "context", "to" were left as written. Name these in "skipFields".',
    'Words in "context", "to" were left as written. Name these in “Skip these fields”.',
  ],
])('the user’s own field keeps its name in: %s', (message, worded) => {
  expect(inPageWords(message)).toBe(worded);
});
