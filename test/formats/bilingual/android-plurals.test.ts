import { echo } from '../engines.js';
import { fill, knowing } from './trials.js';

const plurals = (items: Record<string, string>, attributes = '') =>
  `<resources>\n  <plurals name="cups"${attributes}>${Object.entries(items)
    .map(([quantity, text]) => `\n    <item quantity="${quantity}">${text}</item>`)
    .join('')}\n  </plurals>\n</resources>`;
const COUNT = '<xliff:g id="count">%d</xliff:g>';
const SOURCE = { one: 'One cup', other: `${COUNT} cups` };

test('each quantity of the target is translated with a number that it serves', () => {
  const engine = knowing({ '21 cups': '21 чашка', '3 cups': '3 чашки', '5 cups': '5 чашек', '2.5 cups': '2,5 чашки' });
  expect(fill(plurals(SOURCE), 'xml', 'ru', engine)).toBe(
    plurals({ one: `${COUNT} чашка`, few: `${COUNT} чашки`, many: `${COUNT} чашек`, other: `${COUNT} чашки` }),
  );
});

test('quantities that the target lacks go, and an echo changes nothing where it has the same', () => {
  expect(fill(plurals(SOURCE), 'xml', 'ja', knowing({ '3 cups': '3杯' }))).toBe(plurals({ other: `${COUNT}杯` }));
  expect(fill(plurals(SOURCE), 'xml', 'de', echo)).toBe(plurals(SOURCE));
});

test("an engine's apostrophes and percent signs are escaped, and unnumbered arguments keep their order", () => {
  const engine = knowing({ '3 cups for <o1/>': '<o1/>: 3', '<o1/> cups for <o2/>': "<o1/> % d'<o2/>" });
  expect(fill(plurals({ other: '%d cups for %s' }), 'xml', 'ja', engine)).toBe(plurals({ other: "%d %% d\\'%s" }));
});

test('plurals that are not translatable stay as they are', () => {
  const source = plurals(SOURCE, ' translatable="false"');
  expect(fill(source, 'xml', 'ru')).toBe(source);
});
