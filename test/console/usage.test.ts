import { sentences, sharedGateway } from '../support/shared-gateway.js';
import { consoleTabs, download, expectAccessible, field, shown } from './setup.js';

const shared = sharedGateway(
  { main: { settings: { pricePerMillionCharacters: 1000, currency: 'EUR' } } },
  { tenants: { default: { charactersPerMonth: 1000 } } },
);
const open = consoleTabs();

test('usage is drawn over time, broken down, set against the budget and downloaded', async () => {
  const { gateway } = shared;
  for (const label of ['<b>news</b>', 'again']) await gateway.translate({ text: sentences(10), label });
  const tooLong = { text: 'word '.repeat(180), from: 'en', to: 'es' };
  expect(await gateway.call('POST', '/v1/jobs', { body: tooLong })).toMatchObject({ status: 402 });
  const { page } = await open(`${gateway.url}/#usage`);

  await shown(page, '260 of 1,000 characters spent');
  expect(await page.locator('.meter .badge').allTextContents()).toEqual(['Some work did not fit']);
  const column = page.getByRole('img', { name: /^Characters by day/ }).locator('.step:has(i)');
  expect(await column.locator('i').evaluateAll((parts) => parts.map(({ style }) => parseInt(style.height)))).toEqual([
    43, 43,
  ]);
  await page.getByText('Price in EUR').click();
  await page.locator('.step:has(i)').hover();
  await shown(page, 'Paid 0.26 EUR');

  await page.getByRole('radiogroup', { name: 'Group by' }).getByText('Label').click();
  await shown(page, '<b>news</b>');
  expect(await page.getByRole('row').nth(2).getByRole('cell').allTextContents()).toEqual(['0', '260', '0', '0.00 EUR']);
  await expectAccessible(page);
  expect((await download(page, 'Download CSV')).text).toContain(',default,main,en,es,,<b>news</b>,260,');

  await field(page, 'Period (UTC)').selectOption('Last month');
  await shown(page, 'No usage in this period');
});
