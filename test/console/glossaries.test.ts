import { readFile } from 'node:fs/promises';
import { TranspliceClient } from '../../src/client/index.js';
import { sharedGateway } from '../support/shared-gateway.js';
import { button, consoleTabs, expectAccessible, field, shown } from './setup.js';

const shared = sharedGateway({ main: {} });
const open = consoleTabs();
const glossaries = () => new TranspliceClient({ url: shared.gateway.url }).glossaries;

test('a glossary is made and filled in, and what is typed is not lost unasked', async () => {
  const { page, errors } = await open(`${shared.gateway.url}/#glossaries`);
  await field(page, 'Name').fill('shop');
  await field(page, 'Source language').fill('en');
  await field(page, 'Target languages').fill('es');
  await button(page, 'Create').click();
  await button(page, 'Add term').click();
  await page.keyboard.type('Acme');
  await button(page, 'Save').click();
  await shown(page, '“Acme” has no translation');
  await field(page, 'Keep Acme').check();
  await button(page, 'Add term').click();
  await page.keyboard.type('<b>cart</b>');
  await field(page, 'Language').fill('AR');
  await button(page, 'Add language').click();
  await field(page, 'Arabic for <b>cart</b>').fill('سلة');

  await Promise.all([
    page.waitForEvent('dialog').then((dialog) => dialog.dismiss()),
    page.getByRole('link', { name: 'Jobs' }).click(),
  ]);
  await page.waitForURL(/glossaries=shop/);
  await expectAccessible(page);
  await button(page, 'Save').click();

  await shown(page, '2 terms saved');
  expect(await glossaries().get('shop')).toMatchObject({
    terms: { es: {}, ar: { '<b>cart</b>': 'سلة' } },
    keep: ['Acme'],
  });
  expect(errors).toEqual([]);
});

test("a save takes in another editor's changes, and asks where both changed one term", async () => {
  const put = (es: Record<string, string>) => glossaries().put('both', { from: 'en', terms: { es } });
  await put({ cart: 'cesta', bag: 'bolsa', box: 'caja' });
  const { page } = await open(`${shared.gateway.url}/#glossaries=both`);
  await field(page, 'Spanish for cart').fill('carro');
  await button(page, 'Remove box').click();
  const theirs = { cart: 'carrito', bag: 'saco', box: 'caja', order: 'pedido' };
  await put(theirs);

  await button(page, 'Save').click();
  await shown(page, 'they have “carrito”, and you have “carro”');
  expect((await glossaries().get('both')).terms.es).toEqual(theirs);
  await button(page, 'Save with mine').click();

  await shown(page, '3 terms saved');
  expect((await glossaries().get('both')).terms.es).toEqual({ cart: 'carro', bag: 'saco', order: 'pedido' });
});

test("Excel's file is imported once its encoding is chosen, searched, downloaded and deleted", async () => {
  const rows = Array.from({ length: 200 }, (_, index) => `part ${index};pieza ${index}\r\n`);
  const buffer = Buffer.from(`en;es\r\n${rows.join('')}bus;camión\r\n`, 'latin1');
  const { page } = await open(`${shared.gateway.url}/#glossaries`);
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, 'Import a file').click()]);
  await chooser.setFiles({ name: 'Spare parts.csv', mimeType: 'application/vnd.ms-excel', buffer });
  await field(page, 'Encoding').selectOption('windows-1252');
  await shown(page, '1 to 50 of 201');

  await field(page, 'Search').fill('CAMI');
  expect(await field(page, 'Spanish for bus').inputValue()).toBe('camión');
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Download CSV').click()]);
  expect(await readFile(await download.path(), 'utf8')).toContain('bus,camión,\r\n');
  page.once('dialog', (dialog) => void dialog.accept());
  await button(page, 'Delete').click();

  await shown(page, 'New glossary');
  await expect(glossaries().get('Spare-parts')).rejects.toMatchObject({ code: 'not_found' });
});

test('a translation uses the glossary that is ticked', async () => {
  await glossaries().put('brand', { keep: ['Acme'] });
  const { page } = await open(shared.gateway.url);

  await field(page, 'brand').check();
  await page.locator('textarea').first().fill('Welcome to Acme');
  await button(page, 'Translate').click();

  await shown(page, 'WELCOME TO Acme');
});
