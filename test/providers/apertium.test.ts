import { spawnSync } from 'node:child_process';
import { setTimeout } from 'node:timers/promises';
import { warmUpFor } from '../../src/app/first-job.js';
import { ask, failureOf, providerOf, registryOf } from './setup.js';

async function translate(texts: string[], details = {}) {
  const provider = await providerOf({ type: 'apertium' });
  return (await provider.translate(ask(texts, details))).map(({ text }) => text);
}

test("Apertium's doubled and leading spaces are undone, and the writer's own are kept", async () => {
  expect(await translate(['It rains. We wait. The house is big.', 'dog  cat', 'It rains.  We wait.'])).toEqual([
    'Llueve. Esperamos. La casa es grande.',
    'Gato  de perro',
    'Llueve.  Esperamos.',
  ]);
});

test('words never move between texts or paragraphs', async () => {
  expect(await translate(['The big\n\nhouse', 'The red', 'dog'])).toEqual(['El grande\n\nCasa', 'El rojo', 'Perro']);
});

test.each(['/', ' / ', ' | ', '\\', ' & ', ' > ', ' — ', ' → ', '+', ' • '])('no word crosses %j', async (sign) => {
  expect(await translate([`red${sign}green house`, `Input${sign}output error`])).toEqual([
    `Rojo${sign}casa verde`,
    `Entrada${sign}error de salida`,
  ]);
});

test('an abbreviation at the end of a text takes no word from the next', async () => {
  expect(await translate(['Jan', 'Feb', 'Mr', 'big', 'U.S', 'army'])).toEqual([
    'Ene',
    'Feb',
    'Señor',
    'Grande',
    'EE.UU',
    'Ejército',
  ]);
});

test.each([
  ['The <g1>red</g1> house', 'La casa <g1>roja</g1>'],
  ['See the <g1>big red</g1> car <x2/> today.', 'Ver el coche <g1>rojo grande</g1> <x2/> hoy.'],
  ["<g1>New Zealand</g1>'s <g2>user guide</g2> [[1]]", 'La <g2>guía de usuario</g2> de <g1>Nueva Zelanda</g1> [[1]]'],
  ['<g1>The <g2>house</g2></g1> has a <g3>red</g3> door.', '<g1>La <g2>casa</g2></g1> tiene una puerta <g3>roja</g3>.'],
])('tags follow their words in %s', async (text, expected) => {
  expect(await translate([text], { markup: true })).toEqual([expected]);
});

test('tags whose word is dropped still come back, and the other texts keep theirs', async () => {
  const [dropped, other] = await translate(['Then <g1>I</g1> saw it.', 'A <g1>red</g1> car'], { markup: true });

  expect(dropped).toMatch(/<g1>.*<\/g1>/);
  expect(other).toBe('Un coche <g1>rojo</g1>');
});

test('the words in a web address stay', async () => {
  expect(await translate(['dog https://example.org/house/big'])).toEqual(['Perro https://example.org/house/big']);
});

test('no word crosses a sign between tags', async () => {
  expect(await translate(['<g1>red</g1>/green house'], { markup: true })).toEqual(['<g1>Rojo</g1>/casa verde']);
});

test('a word that it drops entirely comes back as it was', async () => {
  expect(await translate(['will', 'dog\n\nwill.'])).toEqual(['will', 'Perro\n\nwill.']);
  expect(await translate(['<p><g1>will</g1></p><p>dog</p>'], { markup: true })).toEqual([
    '<p><g1>will</g1></p><p>Perro</p>',
  ]);
});

test('no character ends the output, vanishes or turns into another', async () => {
  const ascii = Array.from({ length: 160 }, (_, code) => String.fromCharCode(code)).filter(
    (character) => !/[\n \p{L}]/u.test(character),
  );
  const odd = [
    ...ascii,
    ...'\uffff\ufffe\ufffd\ufeff\ue011\u2028\u200b\u00a0\u202f\u{10ffff}😀',
    '&#233;',
    '<p>',
    '</p>',
    '<u65/>',
    '<!--',
    '<xqz',
    '[[',
    '\\]',
    '$&',
  ];
  const texts = odd.map((characters) => `7${characters}8, dog`);
  expect(await translate(texts)).toEqual(odd.map((characters) => `7${characters}8, perro`));
});

test('a dropped word leaves no space before the full stop', async () => {
  expect((await translate(['Diseases were the major factor.']))[0]).toMatch(/importante\.$/);
});

test('a long run without spaces comes back whole', async () => {
  const runs = [
    'a.'.repeat(5000),
    'é.'.repeat(3000),
    'a<'.repeat(300),
    '1'.repeat(20_000),
    'aGk/no+the/0Zm9v'.repeat(40),
  ];
  expect(await translate(runs.map((run) => `dog ${run} cat`))).toEqual(runs.map((run) => `Perro ${run} Gato`));
});

test.each([',', ';'])('words joined by %j are translated, however many', async (sign) => {
  const [translation] = await translate([`dog${sign}house${sign}`.repeat(500)]);
  expect(translation.toLowerCase()).toBe(`perro${sign}casa${sign}`.repeat(500));
});

test('soft hyphens and decomposed accents do not hide a word', async () => {
  expect(await translate(['cora\u00adzo\u0301n'], { from: 'es', to: 'en' })).toEqual(['Heart']);
});

test('a part of its full size comes back whole', async () => {
  const provider = await providerOf({ type: 'apertium' });
  const texts = Array.from({ length: provider.limits.maxTotalLength.max / 24 }, (_, index) =>
    `The house is big, ${index + 10_000}.`.slice(0, 24),
  );
  const translations = await provider.translate(ask(texts));
  expect(translations.map(({ text }) => text)).toEqual(
    texts.map((text) => text.replace('The house is big', 'La casa es grande')),
  );
});

test('it offers the installed pairs and their variants, and needs "from"', async () => {
  const provider = await providerOf({ type: 'apertium' });
  expect(await provider.matchPair('en-GB', 'es-MX')).toEqual({ from: 'en', to: 'es' });
  expect(await provider.matchPair('en', 'ja')).toBeUndefined();
  expect([
    await translate(['color'], { from: 'es', to: 'en-US' }),
    await translate(['color'], { from: 'es', to: 'en-GB' }),
  ]).toEqual([['Color'], ['Colour']]);
  expect(await failureOf(provider.translate(ask(['dog'], { to: 'ja' })))).toMatchObject({
    code: 'unsupported_language_pair',
  });
  expect(await failureOf(provider.translate(ask(['dog'], { from: undefined })))).toMatchObject({
    code: 'source_language_required',
  });
});

const pids = (...filter: string[]) =>
  spawnSync('pgrep', filter, { encoding: 'utf8' }).stdout.split('\n').filter(Boolean);
const pipelines = () => pids('-P', String(process.pid), '-f', 'wblank-mode');

/** A registry whose provider has translated once, and the process group that did it. */
async function warmedUp() {
  const earlier = pipelines();
  const registry = await registryOf({ apertium: {} });
  await registry.choose().translate(ask(['The dog is small.']));
  return { registry, group: pipelines().find((pid) => !earlier.includes(pid))!, earlier };
}

test('one pipeline serves request after request', async () => {
  const { registry, group, earlier } = await warmedUp();

  expect(await registry.choose().translate(ask(['The house is big.']))).toEqual([{ text: 'La casa es grande.' }]);
  expect(pipelines().filter((pid) => !earlier.includes(pid))).toEqual([group]);
});

test("the pipeline that is opened for a command's first job is the one that serves it", async () => {
  const earlier = pipelines();
  const registry = await registryOf({ apertium: {} });
  const opened = () => pipelines().filter((pid) => !earlier.includes(pid));

  for (const job of [{ to: 'es' }, { from: 'en', to: 'ja' }, { from: 'en', to: 'es', provider: 'other' }])
    warmUpFor(job, registry);
  expect(opened()).toEqual([]);
  warmUpFor({ from: 'EN', to: 'es' }, registry);
  const [group] = opened();

  expect(await registry.choose().translate(ask(['The house is big.']))).toEqual([{ text: 'La casa es grande.' }]);
  expect(opened()).toEqual([group]);
});

test('a pipeline that loses a program is replaced', async () => {
  const { registry, group } = await warmedUp();
  process.kill(Number(pids('-g', group, 'apertium-tagger')[0]), 'SIGKILL');
  await ended(group);

  expect(await registry.choose().translate(ask(['The house is big.']))).toEqual([{ text: 'La casa es grande.' }]);
});

test('closing the registry ends a pipeline that hangs, with all its programs', async () => {
  const { registry, group } = await warmedUp();
  process.kill(-Number(group), 'SIGSTOP');
  const call = failureOf(registry.choose().translate(ask(['The house is big.'])));
  while (pids('-P', String(process.pid), 'apertium-des').length > 0) await setTimeout(5);

  await registry.close();
  expect(await call).toMatchObject({ kind: 'transient' });
  await ended(group);
});

async function ended(group: string) {
  while (pids('-g', group, '-r', 'R,S,D,T').length > 0) await setTimeout(5);
}
