import i18next from 'i18next';
import IntlMessageFormat from 'intl-messageformat';
import { runPipeline } from '../support/pipeline.js';
import { readDocument } from '../support/read-document.js';
import { expectTranslated, hostile, readIndependently, SETUPS, translateData } from './data-oracles.js';

const I18NEXT = `{
  "app": "shop",
  "status": "Status",
  "welcome": "Welcome to $t(app), {{name}}",
  "both": "They have $t(item, {\\"count\\": {{n}} }) left",
  "item_one": "{{count}} item",
  "item_open": "Open",
  "item_other": "{{count}} items",
  "place_ordinal_one": "{{count}}st place",
  "place_ordinal_two": "{{count}}nd place",
  "place_ordinal_few": "{{count}}rd place",
  "place_ordinal_other": "{{count}}th place"
}`;

async function translator(json: string, lng: string) {
  const instance = i18next.createInstance();
  return instance.init({ lng, resources: { [lng]: { translation: JSON.parse(json) } } });
}

test('every message of a locale file is prose, whatever its key', () => {
  const marked =
    '{"type": "«type»", "url": "«Address»", "ok": "«ok»", "role": {"admin": "«admin»"}, "site": "https://a.example", "day": "MMM d, yyyy"}';
  expectTranslated(marked, 'json', { filename: 'en.json' });
  expectTranslated('{"save": "«save»", "status": "«Pending»", "hi": "«hello» {{name}}"}', 'json');
});

test('messages that look like data are translated, and the data beside them is not', () => {
  const marked =
    '{"answer_true": "«True»", "rtl": "False", "price": "/«person»", "about": "/about", "purge": "DELETE FROM books"}';
  expectTranslated(marked, 'json', { filename: 'en.json' });
  expect(readDocument('{"remove": "DELETE FROM LIBRARY"}', 'json', { filename: 'en.json' }).segments).toHaveLength(1);
});

test.each([
  '{"$schema": "https://a.example/s.json", "hi": {"message": "«Hello»", "description": "A greeting"}}',
  '{"@metadata": {"authors": ["Mia Green"], "message-documentation": "qqq"}, "hi": "«Hello»"}',
])('what describes the file or a message stays in %s', (marked) =>
  expectTranslated(marked, 'json', { filename: 'en.json' }),
);

test('a record with a language in its name keeps its enums', () => {
  expectTranslated('{"type": "article", "status": "draft", "title": "«Hats»"}', 'json', { filename: 'post.en.json' });
});

test('a short key that is also a language is no root locale key', () => {
  expectTranslated('{"ga": {"title": "«Visits»"}}', 'json');
});

test("i18next finds the target's plural forms, nested phrases and values", async () => {
  const russian = (text: string) =>
    text
      .replace(/\b3 items/, '3 штуки')
      .replace(/\b5 items/, '5 штук')
      .replace('place', 'место');
  const result = translateData(I18NEXT, 'json', {}, 'ru', russian);
  expect(Object.keys(JSON.parse(result)).slice(4)).toEqual([
    'item_one',
    'item_open',
    'item_few',
    'item_many',
    'item_other',
    'place_ordinal_other',
  ]);
  expect(result).toContain('\n  "item_few": "{{count}} штуки",\n  "item_many"');
  const t = await translator(result, 'ru');
  expect([t('item', { count: 22 }), t('both', { n: 11 })]).toEqual(['22 штуки', 'They have 11 штук left']);
});

test.each(SETUPS)('i18next reads what a hostile engine wrote (%j)', async (setup) => {
  const t = await translator(await runPipeline(I18NEXT, 'json', { ...setup, to: 'ar', engine: hostile }), 'ar');
  expect(t('welcome', { name: 'Ann' })).toMatch(/^[^$]*shop[^$]*Ann/);
  for (const count of [3, 11, 100]) expect(t('item', { count })).toMatch(new RegExp(`^[^{}]*${count}[^{}]*item`));
});

test('a message in Markdown keeps its values and nested phrases', () => {
  expectTranslated('{"a": "**«Hello»** {{name}}, «see» $t(b) «and» [«this»](/x)"}', 'json', { filename: 'en.json' });
});

test('forms that the target lacks are removed, and comments stay', () => {
  const json =
    '{\n  "a_one": "{{count}} cat", // Pets\n  "a_other": "{{count}} cats",\n  "step_one": "Go", "step_two": "On", "step_other": "Up"\n}';
  expect(translateData(json, 'json', {}, 'ja')).toBe(
    '{\n  // Pets\n  "a_other": "{{count}} CATS",\n  "step_one": "GO", "step_two": "ON", "step_other": "UP"\n}',
  );
});

const ARB = `{
  "@@locale": "en",
  "hello": "Hello {name}",
  "@hello": { "description": "On the first page", "placeholders": { "name": { "type": "String", "example": "Ann Lee" } } },
  "files": "You have {count, plural, =0{no files} one{one file} other{{count} files}} here",
  "who": "{sex, select, f{She} other{They}} left"
}`;

test("ARB gets the target's locale, and its metadata stays and becomes notes", () => {
  const result = JSON.parse(translateData(ARB, 'json', {}, 'pt-BR'));
  expect(result).toMatchObject({ '@@locale': 'pt_BR', hello: 'HELLO {name}', '@hello': JSON.parse(ARB)['@hello'] });
  expect(readDocument(ARB, 'json', {}).contextOf(0)).toEqual({ key: 'hello', note: 'On the first page' });
  expect(translateData(ARB, 'json', { updateLang: false })).toContain('"@@locale": "en"');
});

test.each(SETUPS)('ICU reads what a hostile engine wrote (%j)', async (setup) => {
  const result = JSON.parse(await runPipeline(ARB, 'json', { ...setup, to: 'pl', engine: hostile }));
  const format = (key: string, values: Record<string, unknown>) =>
    new IntlMessageFormat(result[key], 'pl').format(values);
  expect(format('hello', { name: 'Ann' })).toContain('Ann');
  expect(result.files).toMatch(/few \{.*many \{/);
  expect(format('files', { count: 22 })).toContain('22 ');
  expect(format('who', { sex: 'f' })).toContain('She');
});

test("of a browser extension's entries only the message is translated", () => {
  const marked =
    '{"hi": {"message": "«hello» $user$, $1 «for» $$", "description": "A greeting", "placeholders": {"user": {"content": "$1", "example": "Ann Lee"}}}}';
  expectTranslated(marked, 'json');
  const document = readDocument(marked.replace(/[«»]/g, ''), 'json', {});
  expect([document.segments, document.contextOf(0)]).toEqual([
    ['hello <x1/>, <x2/> for <x3/>'],
    { key: 'hi', note: 'A greeting' },
  ]);
});

const RAILS = `en:
  # Shown in the basket
  items:
    zero: Empty
    one: One item # rare
    other: "%{count} items"
  days: { one: a day, other: "%{count} days" }
  date:
    formats: { long: "%B %d, %Y" }
    order: [year, month]
  link: :other_key
  agree: Yes
`;

test("a Rails file gets the target's root key and plural keys, and its formats stay", () => {
  expect(translateData(RAILS, 'yaml', {}, 'pl')).toBe(`pl:
  # Shown in the basket
  items:
    zero: EMPTY
    one: ONE ITEM # rare
    few: "%{count} ITEMS"
    many: "%{count} ITEMS"
    other: "%{count} ITEMS"
  days: { one: A DAY, few: "%{count} DAYS", many: "%{count} DAYS", other: "%{count} DAYS" }
  date:
    formats: { long: "%B %d, %Y" }
    order: [year, month]
  link: :other_key
  agree: Yes
`);
  const results = [translateData(RAILS, 'yaml', {}, 'ja'), translateData(RAILS, 'yaml', {}, 'no')];
  expect(readIndependently('yaml', results)).toEqual([
    [
      {
        ja: expect.objectContaining({
          items: { zero: 'EMPTY', other: '%{count} ITEMS' },
          days: { other: '%{count} DAYS' },
        }),
      },
    ],
    [{ no: expect.objectContaining({ agree: true }) }],
  ]);
});

test("Hugo's plurals show their number in every form that serves several", () => {
  const yaml = '- id: cats\n  translation:\n    one: A cat\n    other: "{{ .Count }} cats"\n';
  const form = '{{ .Count }} CATS';
  expect(readIndependently('yaml', [translateData(yaml, 'yaml', {}, 'ru')])).toEqual([
    [[{ id: 'cats', translation: { one: form, few: form, many: form, other: form } }]],
  ]);
});

test('a bare Yes, which Rails reads as true, is reported', () => {
  expect(readDocument(RAILS, 'yaml', {}).warnings).toMatchObject([{ code: 'fields_left', line: 12 }]);
});

test('paths may leave out the root locale key', () => {
  expect(readDocument(RAILS, 'yaml', { fields: ['items.zero'] }).segments).toEqual(['Empty']);
});
