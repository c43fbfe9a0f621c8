import { faultOf, tidy } from '../../src/corrections/check-correction.js';
import { findCorrections } from '../../src/corrections/matching/find-corrections.js';
import { indexEntries } from '../../src/corrections/matching/fingerprint.js';
import { fitAroundUnseen } from '../../src/corrections/matching/unseen-marks.js';
import { idOf, type StoredCorrection } from '../../src/corrections/stored-correction.js';
import type { PartlyCorrected } from '../../src/pipeline/corrected.js';
import { join } from '../../src/pipeline/cutting/recipe.js';
import { overlay } from '../../src/pipeline/partly-corrected.js';

type Given = [source: string, target: string, more?: Partial<StoredCorrection>];

async function find(given: Given[], segment: string, to = 'es', from = 'en') {
  const stored = new Map<string, StoredCorrection>();
  const index = new Map<string, string>();
  for (const [source, target, more] of given) {
    const correction = { from, to: 'es', source, target, version: 1, at: 0, via: 'api' as const, ...more };
    const id = idOf(correction, source);
    stored.set(id, { ...correction, id });
    for (const [field, word] of indexEntries(id, correction, correction.to))
      index.set(field, `${index.get(field) ?? ''} ${word}`.trim());
  }
  const store = {
    lookUp: async (fields: string[]) => fields.map((field) => index.get(field) ?? null),
    read: async (ids: string[]) => ids.map((id) => stored.get(id)),
  };
  return (await findCorrections(store, [segment], from, to)).get(0)?.[0];
}

/** What no correction covers is left as it is. */
async function corrected(...args: Parameters<typeof find>) {
  const found = await find(...args);
  if (!found || 'translation' in found) return found?.translation;
  return join(
    found.recipe,
    found.recipe.slices.map(({ text }, index) => found.translations[index] ?? text),
  );
}

describe('a correction fits the same sentence', () => {
  test.each([
    [
      'with other numbers and letters',
      'Hi <x5/>, <g2>pay</g2>',
      '<g2>Paga</g2>, <x5/>',
      'Hi <o1/>, <g2>pay</g2>',
      '<g2>Paga</g2>, <o1/>',
    ],
    ['with other spaces and quotes', "It's  free now", 'Es gratis', 'It’s free\u00a0now', 'Es gratis'],
    [
      'with a space inside a pair',
      'Pay <g1>here</g1> now',
      'Paga <g1>aquí</g1> ya',
      'Pay <g1>here </g1>now',
      'Paga <g1>aquí</g1> ya',
    ],
    ['with its accents composed', 'Cafe\u0301 open', 'Abierto', 'Café open', 'Abierto'],
    ['inside a pair', 'Pay <x1/> now', 'Paga <x1/> ya', '<g1>Pay <x2/> now</g1>', '<g1>Paga <x2/> ya</g1>'],
    ['without its own pair', '<g1>Pay <x2/> now</g1>', '<g1>Paga <x2/> ya</g1>', 'Pay <x1/> now', 'Paga <x1/> ya'],
    ['without any formatting', 'Pay <g1>here</g1>.', 'Paga <g1>aquí</g1>.', 'Pay here.', 'Paga aquí.'],
    [
      'where nested tags are one mark',
      'Pay <g1><g2>here</g2></g1>',
      '<g1><g2>Aquí</g2></g1> no',
      'Pay <g1>here</g1>',
      '<g1>Aquí</g1> no',
    ],
    ['where codes that touch are one mark', 'A <x1/><x2/> b', 'B <x1/><x2/> a', 'A <x1/> b', 'B <x1/> a'],
    ['without the codes at its ends', '<x1/>Pay now.<x2/>', '<x1/>Paga ya.<x2/>', 'Pay now.', 'Paga ya.'],
    [
      'where placeholders are marks',
      '{a} paid {b} at https://a.example/b.',
      '{b}: {a}, https://a.example/b.',
      '<x1/> paid <x2/> at <x3/>.',
      '<x2/>: <x1/>, <x3/>.',
    ],
    [
      "where OmegaT's tags are text",
      '&lt;f0&gt;Red&lt;/f0&gt; &lt;f1&gt;hat&lt;/f1&gt; for &lt;x2/&gt; {n}',
      '&lt;f1&gt;Gorro&lt;/f1&gt; &lt;f0&gt;rojo&lt;/f0&gt; para {n} &lt;x2/&gt;',
      '<g1>Red</g1> <g2>hat</g2> for <x3/> <x4/>',
      '<g2>Gorro</g2> <g1>rojo</g1> para <x4/> <x3/>',
    ],
    [
      "where HTML's tags are text",
      'Pay &lt;a href="https://a.example/b"&gt;here&lt;/a&gt;&lt;br&gt;now',
      'Paga &lt;a href="https://a.example/b"&gt;aquí&lt;/a&gt;&lt;br&gt;ya',
      'Pay <g1>here</g1><x2/>now',
      'Paga <g1>aquí</g1><x2/>ya',
    ],
  ])('%s', async (_, source, target, segment, expected) => {
    expect(await corrected([[source, target]], segment)).toBe(expected);
  });
});

describe('a correction does not fit', () => {
  test.each([
    ['other capitals', 'Pay now', 'Paga ya', 'PAY NOW'],
    ['other punctuation', 'Pay now.', 'Paga ya.', 'Pay now?'],
    ['other figures', 'Pay 1.5 now', 'Paga 1,5 ya', 'Pay 15 now'],
    ['a link that it has no place for', 'Pay here now', 'Paga aquí', 'Pay <g1>here</g1> now'],
    ['a pair around other words', 'Pay <g1>here</g1> now', 'Paga <g1>aquí</g1>', 'Pay here <g1>now</g1>'],
    ['a text without its placeholder', 'Delete <x1/>', 'Eliminar a <x1/>', 'Delete'],
    ['marks whose order it would change', '<x1/> of <x2/>', '<x2/> tiene <x1/>', '<o1/> of <o2/>'],
    ['tags that its target lacks', 'Pay &lt;b&gt;now&lt;/b&gt;', 'Paga &lt;b&gt;ya', 'Pay <g1>now</g1>'],
    ['a placeholder that touches a word', 'Player wins', 'Gana', 'Player<o1/> wins'],
    ['the end of a sentence', 'Smith is here.', 'Ya llegó.', 'Dr. Smith is here.'],
    ['the start of a sentence', 'Ask Dr.', 'Pregunta.', 'Ask Dr. Smith today.'],
  ])('%s', async (_, source, target, segment) => {
    expect(await corrected([[source, target]], segment)).toBeUndefined();
  });
});

describe("in a word processor's file", () => {
  const plain = { source: 'Pay the bill now.', target: 'Paga ya la cuenta.' };
  const bold = { source: 'Pay <g1>the bill</g1> now.', target: 'Paga ya <g1>la cuenta</g1>.' };
  test.each([
    [plain, 'Pay <o1/>the bill now.', 'Paga <o1/>ya la cuenta.'],
    [plain, 'Pay the<o1/> bill now.', 'Paga ya <o1/>la cuenta.'],
    [plain, '<o1/>Pay the <o2/>bill now.<o3/>', '<o1/>Paga ya <o2/>la cuenta.<o3/>'],
    [bold, 'Pay <o1/><g2>the bill</g2> now.', 'Paga <o1/>ya <g2>la cuenta</g2>.'],
  ])('a correction keeps the bookmarks that it does not have: %#', (correction, segment, expected) => {
    expect(fitAroundUnseen(correction, segment)?.translation).toBe(expected);
  });

  test.each(['Pay the <o1/> bill now.', 'Pay the bill now. <o1/>', 'Pay the <x1/>bill now.'])(
    'a correction does not pass over a word or a picture: %s',
    (segment) => {
      expect(fitAroundUnseen(plain, segment)).toBeUndefined();
    },
  );
});

describe('within a paragraph', () => {
  const given: Given[] = [
    ['It is free.', 'Es gratis.'],
    ['Ask Dr. Smith. He knows.', 'Pregunta al doctor, que sabe.'],
    ['He knows.', 'Él sabe.'],
    ['<x1/> pays <g2>here</g2>.', '<g2>Aquí</g2> paga <x1/>.'],
  ];
  test.each([
    ['We ship. It is free. Order now.', 'We ship. Es gratis. Order now.'],
    ['It is free.  He knows.', 'Es gratis.  Él sabe.'],
    ['Hello! Ask Dr. Smith. He knows. Bye.', 'Hello! Pregunta al doctor, que sabe. Bye.'],
    ['We <g1>ship. It is free.</g1> Order now.', 'We <g1>ship. Es gratis.</g1> Order now.'],
    ['See <x1/>. <x2/> pays <g3>here</g3>.', 'See <x1/>. <g3>Aquí</g3> paga <x2/>.'],
    ['We ship.<x1/> It is free.<x2/> Bye.', 'We ship.<x1/> Es gratis.<x2/> Bye.'],
    ['It is free. 42', 'Es gratis. 42'],
  ])('%s', async (segment, expected) => {
    expect(await corrected(given, segment)).toBe(expected);
  });

  test('sentences are spaced as their own script is', async () => {
    expect(
      await corrected(
        [
          ['無料です。', 'Es gratis.'],
          ['今すぐ。', 'Ya.'],
        ],
        '無料です。今すぐ。',
        'es',
        'ja',
      ),
    ).toBe('Es gratis. Ya.');
  });

  test.each([
    ['Enviamos hoy. Es libre. Pide <g1>ya</g1>.', 'Enviamos hoy. Es gratis. Pide <g1>ya</g1>.'],
    ['Enviamos hoy y es libre. Pide <g1>ya</g1>.', undefined],
    ['Enviamos hoy. Es <g1>libre</g1>. Pide ya.', undefined],
    ['Sí. Lo enviamos hoy mismo sin falta alguna y además no cuesta nada de nada. <g1>Ya</g1>.', undefined],
  ])(
    'a finished translation takes it only if its sentences answer to the source: %s',
    async (translation, expected) => {
      const found = await find(given, 'We ship it all today without fail. It is free. Order <g1>now</g1>.');
      expect(overlay(found as PartlyCorrected, translation, 'es')).toBe(expected);
    },
  );
});

test.each([
  ['es-ES', 'es', true],
  ['es', 'es-ES', true],
  ['es-419', 'es-MX', true],
  ['es-MX', 'es', false],
  ['es', 'es-MX', true],
  ['fr', 'fr-CA', true],
  ['es-ES', 'es-MX', false],
  ['pt', 'pt-PT', false],
  ['en', 'en-GB', false],
  ['zh', 'zh-TW', false],
  ['pt-BR', 'pt', true],
  ['pt-BR', 'pt-PT', false],
  ['zh-CN', 'zh-Hans', true],
  ['zh-TW', 'zh', false],
  ['sr-Latn', 'sr', false],
  ['nb-NO', 'no', true],
])('a correction into %s holds for a job into %s: %s', async (stored, wanted, holds) => {
  expect(await corrected([['Tea', 'Té', { to: stored }]], 'Tea', wanted)).toBe(holds ? 'Té' : undefined);
});

test("a country's own correction outranks a later one for its region", async () => {
  expect(
    await corrected(
      [
        ['Car', 'Carro', { to: 'es-MX' }],
        ['Car', 'Auto', { to: 'es-419', at: 9 }],
      ],
      'Car',
      'es-MX',
    ),
  ).toBe('Carro');
});

test("a region's correction outranks a later one for the bare language", async () => {
  const given: Given[] = [
    ['Car', 'Coche', { to: 'es', at: 9 }],
    ['Car', 'Auto', { to: 'es-419' }],
  ];
  expect(await corrected(given, 'Car', 'es-MX')).toBe('Auto');
});

test.each([
  ['%s of %s', '%2$s: %1$s'],
  ['A 5% fee', '5%-os díj'],
  ['A <x1/>% fee', '<x1/>%-os díj'],
  ['{n, plural, one {Night} other {Nights}}', '{n, plural, one {Noc} few {Noce} other {Nocy}}'],
  ['5% off', '%5 indirim'],
])('%s can be corrected to %s', (source, target) => {
  expect(faultOf({ source, target })).toBeUndefined();
});

test.each([
  ['Hi <x1/>', 'Hola <x1/> {{name}}', /placeholder \{\{name\}\}, which the source has not/],
  ['One file', '%d archivos', /placeholder %d/],
  ['A <x1/>', 'B', /lacks <x1\/>/],
  ['A <g1>b</g1>', 'B <b>a</b>', /lacks <g1>, <\/g1>/],
  ['A', 'B <x2/>', /has <x2\/>, which the source has not/],
  ['A <x1/>', '<x1/> B <x1/>', /<x1\/> twice/],
  ['<g1>A</g1> <g2>b</g2>', '<g1>A <g2>b</g1></g2>', /<g2> must be closed first/],
  ['<g1>A <x2/></g1> b', '<g1>A</g1> <x2/>', /into or out of a pair/],
  ['A <g1>b</g1>', 'A b <g1></g1>', /no words between <g1> and <\/g1>/],
  ['<o1/> of <o2/>', '<o2/> de <o1/>', /in their order: <o1\/>, <o2\/>/],
  ['A <g1>b', 'A <g1>b', /source never closes <g1>/],
  ['A', ' \n', /has no text/],
  ['A', 'B\u0007', /U\+0007/],
])('%s cannot be corrected to %j', (source, target, message) => {
  expect(faultOf({ source: tidy(source), target: tidy(target) })?.message).toMatch(message);
});
