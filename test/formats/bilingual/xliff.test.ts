import { execFileSync } from 'node:child_process';
import { fill, fixture, knowing, readFor, refusal, samples, trials, UNTRANSLATED } from './trials.js';

const xliff = (units: string, label = '') =>
  `<xliff version="1.2"><file source-language="en"${label}><body>${units}</body></file></xliff>`;
const unit = (source: string, target = '') => `<trans-unit id="1"><source>${source}</source>${target}</trans-unit>`;
const targetsOf = (file: string) => [...file.matchAll(/<target[^>]*>([^]*?)<\/target>/g)].map(([, xml]) => xml);

/** It fails on XML that is not well formed, and spells equal documents alike. */
const canonical = (input: string) =>
  execFileSync('xmllint', ['--nocdata', '--encode', 'UTF-8', '-'], { input, encoding: 'utf8' });
const withoutFillings = (xml: string) =>
  xml
    .replace(/\s*<target[^>]*\/>|\s*<target[^]*?<\/target>/g, '')
    .replace(/ (?:target-language|trgLang|state|subState)="[^"]*"/g, '');
/** The source and target of each entry that is marked as a machine's. */
const fillingsOf = (xml: string) =>
  (xml.match(/<(trans-unit|segment)[ >][^]*?<\/\1>/g) ?? [])
    .filter((entry) => /mt-suggestion|transplice:machine/.test(entry))
    .map((entry) => ({
      source: [...entry.split('<alt-trans')[0].matchAll(/source(?: [^>]*)?>([^]*?)<\/(?:seg-)?source>/g)].at(-1)![1],
      target: targetsOf(entry)[0],
    }));
const codesOf = (xml: string) => (xml.match(/<[^>]+>/g) ?? []).sort();

const TARGETS = { 'oasis-everything-core.xlf': 'fr', 'oasis-translate-flags.xlf': 'fr', 'angular-2.0.xlf': 'nl' };

test.each(samples('xliff', ['xliff']))(
  '$name is filled, and nothing else changes, under every engine',
  async ({ name, source }) => {
    const to = TARGETS[name] ?? 'de';
    for (const { does, result } of await trials(source, 'xliff', to)) {
      const xml = canonical(result);
      expect(withoutFillings(result)).toBe(withoutFillings(source));
      expect(readFor(result, 'xliff', to).segments).toEqual([]);
      expect(fillingsOf(xml).length > 0).toBe(result !== source);
      for (const filling of fillingsOf(xml)) {
        expect(codesOf(filling.target)).toEqual(codesOf(filling.source));
        if (filling.source.includes('{VAR_'))
          expect(filling.target.replace(/(?<=, |\} )[=\w]+ \{[^{}]*(?=\})/g, '')).toMatch(
            /^\{VAR_\w+, \w+, (?:\} ?)+$/,
          );
        if (does === 'echoes') expect(filling.target).toBe(filling.source);
        else expect(filling.target.replace(/<[^>]+>|&lt;.*?&gt;/g, '|')).not.toMatch(UNTRANSLATED);
      }
    }
  },
);

test('codes are marks, and what may not be translated is not sent', () => {
  expect(readFor(fixture('shop-1.2.xlf'), 'xliff', 'de').segments.slice(0, 8)).toEqual([
    'Your <g1>green <x2/> basket</g1> &amp; more',
    '<g1>Fresh</g1> tea, <x2/> today',
    'served hot',
    'First line',
    'Second line, <o1/> off',
    'Take one.',
    'Leave two.',
    'Read <g1>the terms</g1> first',
  ]);
  expect(fill(fixture('shop-1.2.xlf'), 'xliff', 'de')).toContain('<source>Teahouse</source></trans-unit>');
  expect(readFor(fixture('shop-2.0.xlf'), 'xliff', 'de').segments[1]).toBe('Stay<o1/> with <x2/> a while.');
});

test("a target is marked as a machine's, and the file with its language", () => {
  expect(fill(xliff(unit('Tea')), 'xliff', 'de')).toBe(
    xliff(
      unit('Tea', '<target state="needs-review-translation" state-qualifier="mt-suggestion">TEA</target>'),
      ' target-language="de"',
    ),
  );
  const second = fill(fixture('shop-2.0.xlf'), 'xliff', 'de');
  expect(second).toContain('srcLang="en" trgLang="de">');
  expect(second.match(/<segment state="translated" subState="transplice:machine">/g)).toHaveLength(3);
  expect(fill(fixture('shop-1.2.xlf'), 'xliff', 'de')).toContain('xml:lang="de"');
});

test.each([
  ['<target/>', 'GREEN TEA'],
  ['<target>Green tea</target>', 'GREEN TEA'],
  ['<target state="needs-translation">Green tea</target>', 'GREEN TEA'],
  ['<target state="final">Green tea</target>', 'Green tea'],
  ['<target>Grüntee</target>', 'Grüntee'],
  ['<target state="new">Grüntee</target>', 'Grüntee'],
  ['<target state="final"></target>', ''],
])('%s becomes "%s"', (target, expected) => {
  expect(targetsOf(fill(xliff(unit('Green tea', target), ' target-language="de"'), 'xliff', 'de'))).toEqual([expected]);
});

test('a word that equals its source is left among real translations', () => {
  const source = xliff(
    unit('Tea', '<target>Tee</target>') + unit('Wifi', '<target>Wifi</target>'),
    ' target-language="de"',
  );
  expect(fill(source, 'xliff', 'de')).toBe(source);
});

test('only the empty segments of a target are filled', () => {
  const marks = (one: string, two: string) => `<mrk mtype="seg" mid="1">${one}</mrk> <mrk mtype="seg" mid="2"${two}`;
  const rest = `<seg-source>${marks('One.', '>Two.</mrk>')}</seg-source><target>${marks('Eins.', '/>')}</target>`;
  const result = fill(xliff(unit('One. Two.', rest), ' target-language="de"'), 'xliff', 'de');
  expect(targetsOf(result)).toEqual([marks('Eins.', '>TWO.</mrk>')]);
});

test("Angular's plurals get the target's forms, with ids that XLIFF 2 allows", () => {
  const engine = knowing({ '1 cup': '1 чашка', '3 cups': '3 чашки', '5 cups': '5 чашек', '1.5 cups': '1,5 чашки' });
  const count = (id: string) => `<ph id="${id}" equiv="INTERPOLATION"/>`;
  expect(targetsOf(fill(fixture('shop-2.0.xlf'), 'xliff', 'ru', engine)).at(-1)).toBe(
    `{VAR_PLURAL, plural, one {${count('0')} чашка} few {${count('1')} чашки} many {${count('1-2')} чашек} other {${count('1-3')} чашки}}`,
  );
  expect(targetsOf(fill(fixture('shop-1.2.xlf'), 'xliff', 'ja')).at(-1)).toContain("=0 {IT'S EMPTY}");
});

test("a unit's name and notes are the key and the note", () => {
  expect(readFor(fixture('shop-1.2.xlf'), 'xliff', 'de').contextOf(0)).toEqual({
    key: 'cart.title',
    note: 'Above the list',
  });
  expect(readFor(fixture('shop-2.0.xlf'), 'xliff', 'de').contextOf(1)).toEqual({ key: '1', note: 'A greeting' });
});

test.each([
  [' target-language="de"', '<target>Tee</target>', /into German/],
  ['', '<target xml:lang="de">Tee</target>', /into German/],
  ['', '<target>Tee</target>', /does not say.*target-language="es"/],
])('translations into another language are not mixed with the target: %s%s', (label, target, message) => {
  expect(() => fill(xliff(unit('Tea', target) + unit('Cake'), label), 'xliff', 'es')).toThrow(
    refusal('wrong_target_language', message),
  );
});

test.each([
  [xliff('\n<trans-unit id="1"><source>Tea</trans-unit>'), 2, 43],
  [xliff('\n  <trans-unit id="1"/>'), 2, 3],
  ['<resources/>', 1, 1],
])('a malformed file is refused with its place (%#)', (source, line, column) => {
  expect(() => readFor(source, 'xliff', 'es')).toThrow(refusal('malformed_document', /line/, { line, column }));
});

test("a plural that cannot be given the target's forms draws a warning", () => {
  const units = [unit('{n, plural, one {A cat} other {Cats}}'), unit('{n, plural, one {A cat} few {Cats}}')];
  const { warnings } = readFor(xliff(units.join('\n')), 'xliff', 'ru');

  expect(warnings).toEqual([expect.objectContaining({ code: 'plural_forms_kept', line: 2 })]);
});
