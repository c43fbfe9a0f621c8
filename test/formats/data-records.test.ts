import { readDocument } from '../support/read-document.js';
import { checkOnlyWordsChange, expectTranslated, translateData } from './data-oracles.js';

const RECORD = `{
  "id": "a1b2", "sku": "TS-100-RED", "slug": "red-shirt", "status": "published", "type": "Product",
  "big": 12345678901234567890, "price": 1.50, "2": null, "1": true,
  "title": "«Red shirt»", "name": "«Shirt»", "label": "«new»", "color": "«Red»", "imageAlt": "«shirt»",
  "url": "https:\\/\\/example.com\\/a", "image": "img/red.png", "email": "ann@example.com", "phone": "+1 555 0100",
  "created": "2024-01-15T10:30:00Z", "sent": "Mon, 15 Jan 2024 10:30:00 GMT", "currency": "USD", "locale": "en-US",
  "className": "btn btn-primary", "handler": "onClick", "event": "order.created", "version": "1.2.0-beta",
  "author": { "name": "Jane Baker", "bio": "«writes about shirts»" }, "state": "«Your order is on its way.»",
  "body": "<p class=\\"a\\">«Soft» <a href=\\"\\/x\\" title=\\"«More»\\">«cotton»<\\/a>.<\\/p>\\n<pre><code>wash()</code></pre>",
  "notes": "«First line.»\\n\\n«Second, for» {name}.",
  "parts": [{ "id": "sleeve", "kind": "long", "what": "«a long sleeve»" }, { "id": "collar", "what": "«collar»" }]
}`;
const source = RECORD.replace(/[«»]/g, '');

test('prose is translated, and ids, addresses, dates, enums, codes, numbers and order stay', () => {
  expectTranslated(RECORD, 'json');
});

test('so do fonts, icons, packages, user agents, mailboxes and dates in words', () => {
  const marked = `{"fontFamily": "Open Sans, serif", "icon": "fa-solid fa-house", "uses": "@acme/tool", "packageName": "Acme Tool",
    "userAgent": "Mozilla/5.0 (X11; Linux)", "to": "Ann Lee <ann@example.com>", "due": "Friday, March 3, 2024", "family": "«Wild cats»"}`;
  expectTranslated(marked, 'json');
});

test('whatever the engine writes, JSON keeps its structure', async () => {
  await checkOnlyWordsChange(source, 'json');
});

test('a value in Markdown keeps its code and its links', () => {
  expectTranslated(
    '{"body": "## «Start»\\n\\n«Run» `npm ci`, «then» [«read»](docs/a.md).\\n\\n```\\nmake all\\n```\\n"}',
    'json',
  );
});

test.each([
  ['items.*.title', '{"title": "Top", "items": [{"title": "«One»", "text": "Two"}]}'],
  ['$.items[*].title', '{"title": "Top", "items": [{"title": "«One»"}]}'],
  ['items.title', '{"title": "Top", "items": [{"title": "«One»"}]}'],
  ['items[1]', '{"items": ["One", "«Two»"]}'],
  ['**.title', '{"title": "«Top»", "a": {"b": [{"title": "«One»", "text": "Two"}]}}'],
  ['status', '[{"status": "«draft»", "title": "Top"}]'],
  ['menu.open', '{"menu.open": "«Open»", "menu.close": "Close"}'],
  ['seo', '{"seo": {"type": "«page»", "words": ["«one»"]}, "seo2": "Two"}'],
  ['*_text', '{"alt_text": "«One»", "text": "Two"}'],
])('"fields" with %s takes exactly that', (path, marked) => expectTranslated(marked, 'json', { fields: [path] }));

test('"skipFields" leaves what it names, even among "fields"', () => {
  const marked = '{"a": {"title": "«One»", "text": "Two"}}';
  expectTranslated(marked, 'json', { skipFields: ['a.text'] });
  expectTranslated(marked, 'json', { fields: ['a'], skipFields: ['*.text'] });
});

test('a path that matches nothing is reported', () => {
  const { warnings } = readDocument('{"title": "One", "n": 1}', 'json', {
    fields: ['title', 'titel'],
    skipFields: ['n', 'x'],
  });
  expect(warnings.map(({ code, message }) => [code, message.split('"')[1]])).toEqual([
    ['field_not_found', 'titel'],
    ['field_not_found', 'x'],
  ]);
});

test('words that are left in doubt are reported, and every field is accounted for', () => {
  const { warnings, fields } = readDocument('[{"id": "a-1", "tags": ["sale", "new"], "title": "One"}]', 'json', {});
  expect(warnings).toMatchObject([
    { code: 'fields_left', message: expect.stringContaining('"*.tags.*"'), line: 1, column: 25 },
  ]);
  expect(fields).toEqual([
    { path: '*.id', translated: false, values: 1, reason: 'key' },
    { path: '*.tags.*', translated: false, values: 2, reason: 'word' },
    { path: '*.title', translated: true, values: 1 },
  ]);
});

test('text that a record gives in several languages is taken only in the source language', () => {
  expectTranslated('{"n": 1, "title": {"en": "«Red hat»", "fr": "Chapeau rouge"}}', 'json');
});

test('a sentence without spaces that starts with an address is prose', () => {
  expect(
    readDocument('{"a": "https://example.com をご覧ください。", "b": "www.example.com、こちらです。"}', 'json', {})
      .segments,
  ).toHaveLength(2);
});

test('comments stay, and are the notes of their segments', () => {
  const marked =
    '{\n  // Above\n  "a": {"b": "«One»"}, /* Before */\n  "c": "«Two»", // After\n  // Next\n  "d": ["«Three»",],\n}';
  expectTranslated(marked, 'json');
  expect(readDocument(marked.replace(/[«»]/g, ''), 'json', {}).contextOf(1)).toEqual({ key: 'c', note: 'After' });
});

test('JSON Lines, a byte order mark and repeated keys are read', () => {
  expectTranslated('\uFEFF{"id": "a", "text": "«One»"}\r\n{"text": "«Two»", "text": "«Three»"}\r\n', 'json');
});

test('a file that escapes all but ASCII stays so', () => {
  expect(translateData('{"text": "Caf\\u00e9 \\ud83d\\ude00 \\ud83d"}', 'json')).toBe(
    '{"text": "CAF\\u00c9 \\ud83d\\ude00 \\ud83d"}',
  );
});

test.each([
  ['{"a": "b",}', 1, 10],
  ['{\n  "a": "b"\n  "c": "d"\n}', 3, 3],
  ['{"a": "b\n"}', 1, 7],
  ['{"a": ["b"}', 1, 11],
  ["{'a': 1}", 1, 2],
  ['{"a": 01}', 1, 8],
  ['{"a": "\\x"}', 1, 7],
  ['{"a": 1} {"b": 2}', 1, 10],
  ['[,]', 1, 2],
  ['{"a": {', 1, 8],
])('%j is refused with its line and column', (json, line, column) => {
  expect(() => readDocument(json, 'json', {})).toThrow(
    expect.objectContaining({ code: 'malformed_document', details: { line, column } }),
  );
});

test('deep nesting is read', () => {
  const json = `${'{"text":"Go","a":'.repeat(20_000)}1${'}'.repeat(20_000)}`;
  expect(translateData(json, 'json', { fields: ['**.text'] })).toBe(json.replaceAll('Go', 'GO'));
});

test('a file for programs is left whole unless "fields" names its prose', () => {
  const api = '{"openapi": "3.1.0", "info": {"title": "«Pet store»"}}';
  expect(readDocument(api, 'json', {})).toMatchObject({ segments: [], warnings: [{ code: 'no_prose' }] });
  expectTranslated(api, 'json', { fields: ['info.title'] });
});
