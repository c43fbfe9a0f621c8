import { sharedGateway } from '../support/shared-gateway.js';
import { button, consoleTabs, expectAccessible, faultOf, field, shown } from './setup.js';

const KEY = 'key-of-the-shop-0123456789';
const shared = sharedGateway({ main: {} }, { apiKeys: [{ tenant: 'shop', key: KEY }] });
const open = consoleTabs();

test('a gateway with keys asks for one, and keeps it for the tab alone', async () => {
  const { page, requests } = await open(`${shared.gateway.url}/#jobs`);
  await shown(page, 'Enter your API key');
  await page.keyboard.type('wrong\n');
  expect(await faultOf(page, 'API key')).toBe('The gateway does not know this key.');
  await expectAccessible(page);

  await field(page, 'API key').fill(` ${KEY} `);
  await page.keyboard.press('Enter');
  await shown(page, 'No jobs yet');
  await page.reload();
  await shown(page, 'No jobs yet');
  expect(await page.context().storageState()).toEqual({ cookies: [], origins: [] });
  expect(requests.join()).not.toContain(KEY);

  await button(page, 'Forget key').click();
  await shown(page, 'Enter your API key');
  expect(await page.evaluate(() => sessionStorage.length)).toBe(0);
});

test('a key that has been withdrawn is asked for again', async () => {
  const { page } = await open(shared.gateway.url);
  await field(page, 'API key').waitFor();
  await page.evaluate(() => sessionStorage.setItem('transplice-key', 'withdrawn'));
  await page.reload();
  await shown(page, 'Enter your API key');
  expect(await page.evaluate(() => sessionStorage.length)).toBe(0);
});

test('typed text waits while a withdrawn key is replaced', async () => {
  const { page } = await open(shared.gateway.url);
  await field(page, 'API key').fill(KEY);
  await page.keyboard.press('Enter');
  await page.route('**/v1/plans', (route) => route.continue({ headers: { authorization: 'Bearer gone' } }), {
    times: 1,
  });
  await field(page, 'Text').fill('Half a thought');
  await field(page, 'API key').fill(KEY);
  await page.keyboard.press('Enter');

  await shown(page, '1 request to main');
  expect(await field(page, 'Text').inputValue()).toBe('Half a thought');
});

test('the console runs only its own script, and cannot be framed', async () => {
  const { headers } = await shared.gateway.call('GET', '/');
  expect(headers.get('content-security-policy')).toMatch(/^default-src 'none'; script-src 'sha256-[^']+';/);
  expect(headers.get('content-security-policy')).toContain("frame-ancestors 'none'");
});

test("the usage page lists the tenant's keys", async () => {
  const { page } = await open(`${shared.gateway.url}/#usage`);
  await field(page, 'API key').fill(KEY);
  await page.keyboard.press('Enter');

  const cells = page.getByRole('region', { name: 'API keys' }).getByRole('cell');
  await cells.first().waitFor();
  expect((await cells.allTextContents()).slice(1)).toEqual([
    'shop',
    'Everything',
    'Never',
    expect.stringMatching(/\d/),
  ]);
  await expectAccessible(page);
});
