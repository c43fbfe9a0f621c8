import { json, text } from 'node:stream/consumers';
import type { Page, Route } from 'playwright-core';
import { TranspliceClient } from '../../src/client/index.js';
import { eventually } from '../support/lifetime.js';
import { sharedGateway } from '../support/shared-gateway.js';
import { button, consoleTabs, download, expectAccessible, faultOf, field, shown, tabTo } from './setup.js';

const shared = sharedGateway({ main: {} });
const open = consoleTabs();

const PHRASES = [
  { id: 'greeting', text: 'Hello, {name}', context: 'On the <b>home</b> page' },
  { id: 'nights', singular: 'One night', plural: 'Several nights' },
  { id: 'pay', text: 'Pay' },
];

async function translatedCatalog(name: string) {
  const catalog = new TranspliceClient({ url: shared.gateway.url }).catalog(name);
  await catalog.configure({ sourceLocale: 'en', targetLocales: ['ru', 'ar'], syntax: 'icu' });
  await catalog.addPhrases(PHRASES);
  await eventually(async () =>
    expect((await catalog.status()).coverage).toMatchObject({ ru: { current: 3 }, ar: { current: 3 } }),
  );
  return catalog;
}

const expectListed = (page: Page, ids: string[]) =>
  eventually(async () => expect(await page.locator('.phrase code').allTextContents()).toEqual(ids));

test('coverage is shown, and phrases are filtered by missing, stale and machine text', async () => {
  const { page, errors } = await open(`${shared.gateway.url}/#catalogs`);
  await shown(page, 'No catalogs yet');
  const catalog = await translatedCatalog('shop');
  await catalog.setTranslation('pay', 'ru', 'Оплатить');
  shared.main.replyAlways(400);
  await catalog.addPhrases([
    { id: 'pay', text: 'Pay now' },
    { id: 'refund', text: 'Refund' },
  ]);
  await shown(page, '4 phrases in English');
  await expectAccessible(page);
  await page.getByRole('link', { name: 'shop' }).click();

  await shown(page, /1 missing · 1 stale/);
  await shown(page, /translations? failed/);
  await shown(page, 'On the <b>home</b> page');
  await expectAccessible(page);
  for (const [filter, ids] of Object.entries({
    Missing: ['refund'],
    Stale: ['pay'],
    Machine: ['greeting', 'nights'],
  })) {
    await field(page, filter).check();
    await expectListed(page, ids);
  }
  await field(page, 'Search').fill('night');
  await expectListed(page, ['nights']);

  shared.main.reset();
  await page.getByText(/translations? failed/).click();
  await button(page, 'Retry now').click();
  await shown(page, '100%');
  expect(errors).toEqual([]);
});

test('a person corrects a phrase with the keyboard, and is told of a lost placeholder', async () => {
  const catalog = await translatedCatalog('site');
  const { page } = await open(`${shared.gateway.url}/#catalogs=site`);
  await field(page, 'Language').selectOption('ar');
  await page.locator('[lang=ar][dir=rtl]').first().waitFor();

  await tabTo(page, 'Edit greeting');
  await page.keyboard.press('Enter');
  await field(page, 'Translation').fill('مرحبا');
  await page.keyboard.press('Control+Enter');
  expect(await faultOf(page, 'Translation')).toContain('it lacks {name}');
  await page.keyboard.type(' {name}');
  await page.keyboard.press('Control+Enter');

  await button(page, 'Edit greeting').and(page.locator(':focus')).waitFor();
  await shown(page, 'مرحبا {name}');
  expect(await catalog.getPhrase('greeting', { locale: 'ar' })).toMatchObject({
    text: 'مرحبا {name}',
    origin: 'person',
  });
});

test('a plural phrase has a field for each form of the target', async () => {
  const catalog = await translatedCatalog('hotel');
  const { page } = await open(`${shared.gateway.url}/#catalogs=hotel`);
  const forms = { one: 'ночь', few: 'ночи', many: 'ночей', other: 'ночи' };
  await button(page, 'Edit nights').click();
  for (const [category, form] of Object.entries(forms)) await page.getByLabel(`${category} (`).fill(form);
  await expectAccessible(page);
  await button(page, 'Save').click();

  await button(page, 'Edit nights').waitFor();
  expect(await catalog.getPhrase('nights', { locale: 'ru' })).toMatchObject({ forms, origin: 'person' });
});

const expectTyped = (page: Page, text: string) =>
  eventually(async () => expect(await field(page, 'Translation').inputValue()).toBe(text));

async function openEditor(name: string, id: string, text: string) {
  const tab = await open(`${shared.gateway.url}/#catalogs=${name}`);
  await button(tab.page, `Edit ${id}`).click();
  await field(tab.page, 'Translation').fill(text);
  return tab.page;
}

test('two reviewers edit one phrase, and neither loses a word', async () => {
  const catalog = await translatedCatalog('two');
  const inRussian = () => catalog.getPhrase('pay', { locale: 'ru' });
  const first = await openEditor('two', 'pay', 'Оплатить');
  const second = await openEditor('two', 'pay', 'Заплатить');
  // The second hears no news, so only the gateway's refusal can stop the save.
  await second.route('**/v1/catalogs/two', () => undefined);
  await button(first, 'Save').click();
  await button(first, 'Edit pay').waitFor();
  await button(second, 'Save').click();

  await second.getByRole('alert').getByText('Оплатить').waitFor();
  await expectTyped(second, 'Заплатить');
  await expectAccessible(second);
  await field(second, 'Translation').press('Control+Enter');
  expect((await inRussian()).text).toBe('Оплатить');
  await button(second, 'Replace it with mine').click();
  await shown(first, 'Заплатить');
  await button(first, 'History: pay').click();
  await first.getByRole('group', { name: 'Russian history' }).getByText('Оплатить').waitFor();

  await button(first, 'Edit pay').click();
  await field(first, 'Translation').fill('Купить');
  await catalog.setPhrase('pay', 'Pay later');
  await first.getByRole('alert').getByText('Pay later').waitFor();
  await field(first, 'Translation').press('Control+Enter');
  expect(await inRussian()).toMatchObject({ text: 'Заплатить', stale: true });
  await field(first, 'Translation').fill('Купить позже');
  await button(first, 'Save for the new source').click();
  await button(first, 'Edit pay').waitFor();
  expect(await inRussian()).toMatchObject({ text: 'Купить позже', stale: false });
});

test('typed text outlasts a search, a reload, a failure and a slow save, and is trimmed as its source is', async () => {
  const catalog = await translatedCatalog('typed');
  await catalog.setPhrase('pay', 'Pay: ');
  const page = await openEditor('typed', 'pay', ' Оплатить:\n');
  const asked = async (action: () => Promise<unknown>) => {
    const question = page.waitForEvent('dialog').then((dialog) => dialog.dismiss());
    await Promise.all([question, action()]);
    await expectTyped(page, ' Оплатить:\n');
  };
  await asked(() => field(page, 'Search').fill('night'));
  await asked(() => page.evaluate(() => void setTimeout(() => location.reload())));
  await asked(() => field(page, 'Translation').press('Escape'));

  const list = (url: URL) => url.pathname.endsWith('/phrases');
  await page.route(list, (route) => route.fulfill({ status: 500 }));
  await catalog.addPhrase({ id: 'new', text: 'New' });
  await catalog.wait();
  await button(page, 'Try again').waitFor();
  await button(page, 'Try again').click();
  await page.unroute(list);
  await expectTyped(page, ' Оплатить:\n');

  const saving = new Promise<Route>((hold) => void page.route('**/translations/ru', hold, { times: 1 }));
  await button(page, 'Save').click();
  const slow = await saving;
  expect(await button(page, 'Cancel').getAttribute('aria-disabled')).toBe('true');
  await field(page, 'Translation').press('Escape');
  await shown(page, 'Saving…');
  await slow.continue();
  await button(page, 'Edit pay').waitFor();
  expect((await catalog.getPhrase('pay', { locale: 'ru' })).text).toBe('Оплатить: ');
});

test('rows show what apps get as it arrives, and an idle page asks for little', async () => {
  const catalog = await translatedCatalog('live');
  await catalog.setTranslation('greeting', 'ru', 'Привет, {name}');
  const { page, requests } = await open(`${shared.gateway.url}/#catalogs=live`);
  await shown(page, 'Привет, {name}');
  await catalog.setPhrase('greeting', 'Hello, {user}');
  await catalog.addPhrase({ id: 'song', text: 'Canción' });
  await shown(page, 'Its placeholders no longer fit the source. Apps get English:');
  await shown(page, 'CANCIÓN');
  await shown(page, '75%');
  await field(page, 'Search').fill('cancion');
  await expectListed(page, ['song']);

  await page.getByText('Translating').waitFor({ state: 'hidden' });
  await page.clock.install();
  await page.reload();
  await expectListed(page, ['song']);
  const before = requests.length;
  await page.clock.runFor(50_000);
  expect(requests.slice(before).filter((url) => !url.endsWith('/events'))).toEqual([]);
});

test('a reviewer goes through 5,000 phrases by keyboard, and comes back to the same one', async () => {
  const catalog = new TranspliceClient({ url: shared.gateway.url }).catalog('long');
  await catalog.configure({ sourceLocale: 'en', targetLocales: ['sw'] });
  await catalog.addPhrases(Array.from({ length: 5000 }, (_, at) => ({ id: `p${1000 + at}`, text: `Text ${at}` })));
  const { page } = await open(`${shared.gateway.url}/#catalogs=long&status=missing&phrase=p1047`);
  const focusIsOn = (id: string) => button(page, `Edit ${id}`).and(page.locator(':focus')).waitFor();
  const editing = (id: string) => page.locator('.phrase', { hasText: id }).locator('textarea:focus').waitFor();
  await shown(page, 'The provider does not translate from English into Swahili');
  await focusIsOn('p1047');
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  for (const id of ['p1048', 'p1049', 'p1050']) {
    await editing(id);
    await page.keyboard.type(id);
    await page.keyboard.press('Control+Shift+Enter');
  }
  await editing('p1051');
  await page.keyboard.press('Alt+ArrowDown');
  await editing('p1052');
  await shown(page, '4,997 phrases');
  expect(await page.locator('.phrase code').first().textContent()).toBe('p1050');

  await page.waitForURL(/phrase=p1052/);
  await page.reload();
  await focusIsOn('p1052');
  await shown(page, 'Page 2');
  // More phrases arrive within this page than it can show, and Next skips none of them.
  await catalog.addPhrases(Array.from({ length: 60 }, (_, at) => ({ id: `p1051.${10 + at}`, text: 'New' })));
  await shown(page, 'p1051.58');
  await button(page, 'Next').click();
  await shown(page, 'p1051.59');
  expect(await catalog.bundle('sw')).toMatchObject({
    p1048: 'p1048',
    p1049: 'p1049',
    p1050: 'p1050',
    p1051: 'Text 51',
  });
});

test('a newcomer makes a catalog, fills it, corrects it, goes back and takes a file away', async () => {
  const { page } = await open(`${shared.gateway.url}/#catalogs`);
  const catalog = new TranspliceClient({ url: shared.gateway.url }).catalog('owl');
  const expectGerman = (phrase: object) =>
    eventually(async () => expect(await catalog.getPhrase('title', { locale: 'de' })).toMatchObject(phrase));
  await button(page, 'New catalog').click();
  await field(page, 'Name').fill('owl');
  await field(page, 'Target languages').fill('german, Elvish');
  await button(page, 'Create').click();
  expect(await faultOf(page, 'Target languages')).toContain('“Elvish” is not a language');
  await expectAccessible(page);
  await field(page, 'Target languages').fill('german');
  await button(page, 'Create').click();

  await shown(page, 'No phrases yet');
  await button(page, 'Import').click();
  await page
    .locator('section input[type=file]')
    .first()
    .setInputFiles(
      Object.entries({ 'en.json': 'Owl', 'de.json': 'Eule' }).map(([name, title]) => ({
        name,
        mimeType: 'application/json',
        buffer: Buffer.from(JSON.stringify({ title })),
      })),
    );
  await button(page, 'Import 2 files').click();
  await shown(page, 'English: 1 added. German: 1 added.');
  await button(page, 'Settings').click();
  await field(page, 'Target languages').fill('de, French');
  await button(page, 'Save settings').click();
  await page.getByRole('list', { name: 'Coverage' }).getByText('French').waitFor();

  await button(page, 'Add phrase').click();
  await field(page, 'Id').fill('title');
  await field(page, 'Text').fill('Open\n');
  await button(page, 'Add').click();
  expect(await faultOf(page, 'Id')).toContain('has this id already');
  await field(page, 'Id').fill('open');
  await button(page, 'Add').click();
  await shown(page, 'Added open.');

  const { version } = await catalog.getPhrase('title', { locale: 'de' });
  await button(page, 'Give back to the machine: title').click();
  await expectGerman({ text: 'OWL', origin: 'machine' });
  await button(page, 'History: title').click();
  await page.getByRole('group', { name: 'German history' }).getByText('OWL').waitFor();
  await expectAccessible(page);
  await button(page, `Restore version ${version}`).click();
  await expectGerman({ text: 'Eule', origin: 'person' });

  await button(page, 'Edit source: title').click();
  page.once('dialog', (dialog) => dialog.accept());
  await button(page, 'Delete phrase: title').click();
  await button(page, 'Restore: title').click();
  await button(page, 'Edit title').waitFor();

  await catalog.wait();
  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  shared.main.replyAlways(() => held);
  await catalog.setPhrase('open', 'Open now');
  await button(page, 'Export').click();
  const downloadAfter = async (ending: () => unknown) => {
    await button(page, 'Download').click();
    await shown(page, 'Waiting for the translations');
    const [file] = await Promise.all([page.waitForEvent('download'), ending()]);
    return [file.suggestedFilename(), await json(await file.createReadStream())];
  };
  expect(await downloadAfter(() => button(page, 'Export without them').click())).toMatchObject([
    'de.json',
    { title: 'Eule' },
  ]);
  expect(await downloadAfter(release)).toEqual(['de.json', { open: 'OPEN NOW', title: 'Eule' }]);

  await field(page, 'Language of the file').selectOption('fr');
  const mine = '{\n\t// Ours\n\t"title": "OWL",\n\t"open": "OPEN NOW"\n}';
  const [updated] = await Promise.all([
    page.waitForEvent('download'),
    page
      .getByRole('region', { name: 'Export' })
      .locator('input[type=file]')
      .setInputFiles({ name: 'de.json', mimeType: 'application/json', buffer: Buffer.from(mine) }),
  ]);
  expect(await text(await updated.createReadStream())).toBe(mine.replace('OWL', 'Eule'));
  const archive = await download(page, 'Download with its origins file');
  expect(archive.name).toBe('de.json.zip');
  // Its files are stored as they are.
  expect(archive.text).toMatch(/\.transplice-de\.json\.origins[^]*"open" machine [^]*"title" person /);
});
