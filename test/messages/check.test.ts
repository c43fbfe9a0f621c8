import { checkMessage, checkTranslation } from '../../src/messages/check.js';
import type { Message, Syntax } from '../../src/messages/message.js';

const asMessage = (given: string | Message) => (typeof given === 'string' ? { text: given } : given);
const check =
  (syntax: Syntax, source: string | Message, translation: string | Message, to = 'ru') =>
  () =>
    checkTranslation(asMessage(source), asMessage(translation), { syntax, from: 'en', to, pluralType: 'cardinal' });

const NIGHTS = '{n, plural, one{a night} other{# nights}}';
const FILES = { forms: { one: 'One file', other: '%d files' } };

test.each<[Syntax, string | Message, string | Message, string]>([
  ['icu', 'Hi {name}', 'Привет {имя}', 'it lacks {name}, and it has {имя}'],
  ['icu', 'Hi {name}', "l'{name}", 'it lacks {name}'],
  ['icu', 'Hi {name}', 'Привет {name', 'not valid ICU MessageFormat (expect argument closing brace, at character 8)'],
  ['icu', 'Hi', ' ', 'it is empty'],
  ['icu', '<b>Hi</b>', '<b>Привет', 'it lacks <b>'],
  ['icu', '{p, number, percent} done', '{p} готово', 'it lacks {p, number, percent}'],
  ['icu', NIGHTS, '{n, plural, one{ночь} other{# ночи}}', 'one of its forms or branches lacks {n}'],
  ['icu', NIGHTS, '{n, plural, один{# ночь} other{# ночи}}', 'not a plural category'],
  ['icu', NIGHTS, '{m, plural, other{{n} ночи}}', 'a choice by {m}'],
  [
    'icu',
    '{s, select, open{Open} other{Shut}}',
    '{s, select, открыт{Открыто} other{Нет}}',
    'it lacks {s, select, open}',
  ],
  ['i18next', 'Hi {{name}}', 'Привет {{- name}}', 'it has {{- name}}'],
  ['i18next', 'Hi {{name}}', 'Привет {{name}', 'not closed'],
  ['i18next', 'See $t(help)', 'См. $t(помощь)', 'it lacks $t(help)'],
  ['i18next', 'Hi', 'Привет <script>x</script>', 'it has <script>'],
  ['plain', '%s has %d', '%d у %s', 'it lacks %1$s and %2$d'],
  ['plain', FILES, { forms: { one: 'Один файл', other: '%d файла' } }, 'one of its forms or branches lacks %1$d'],
  ['plain', FILES, 'файлы', 'the phrase has plural forms'],
])('%s: a translation of %j as %j is refused with the reason', (syntax, source, translation, reason) => {
  expect(check(syntax, source, translation)).toThrow(reason);
});

test.each<[Syntax, string | Message, string | Message, string]>([
  ['icu', NIGHTS, '{n}泊', 'ja'],
  ['icu', NIGHTS, '{n, plural, =1{ночь} one{# ночь} few{# ночи} many{# ночей} other{# ночи}}', 'ru'],
  ['icu', '{n, plural, one{# night} other{# nights}}', '{n, plural, one{ليلة} two{ليلتان} other{# ليلة}}', 'ar'],
  ['icu', '{n} nights', '{n, plural, one{# Nacht} other{# Nächte}}', 'de'],
  ['icu', 'Due {d, date, short}', 'Am {d, date, long}', 'de'],
  ['i18next', '{{a}} of {{ b, number }}', '{{b}} из {{ a }}', 'ru'],
  ['plain', '%s has %d', '%2$d у %1$s', 'ru'],
  ['plain', 'Read <file> as %02X', '<Datei> als %02x lesen', 'de'],
  ['plain', '%b %d, %I:%M %p', '%d. %b, %H:%M', 'de'],
  ['plain', '100% sure, 20%off, see https://a.example/a%20site', 'Sicher: https://b.example', 'de'],
  ['plain', FILES, { forms: { one: 'Un fichier', other: '%d fichiers' } }, 'fr'],
])('%s: a translation of %j as %j is accepted', (syntax, source, translation, to) => {
  expect(check(syntax, source, translation, to)).not.toThrow();
});

test('an ICU plural in a catalog of another syntax is refused rather than translated as prose', () => {
  expect(() => checkMessage({ text: NIGHTS }, 'plain')).toThrow('it is ICU MessageFormat');
});

test.each([30, 5000])('nesting %i deep is refused', (depth) => {
  expect(() => checkMessage({ text: '<a>'.repeat(depth) + '</a>'.repeat(depth) }, 'icu')).toThrow(
    'nests more than 20 deep',
  );
});
