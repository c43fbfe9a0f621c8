import type { Page } from 'playwright-core';
import { TranspliceClient } from '../../src/client/index.js';
import { eventually } from '../support/lifetime.js';
import { sharedGateway } from '../support/shared-gateway.js';
import { button, consoleTabs, expectAccessible, faultOf, field, shown, tabTo } from './setup.js';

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
