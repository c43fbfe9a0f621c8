import { sentences, sharedGateway } from '../support/shared-gateway.js';
import { button, consoleTabs, expectAccessible, field, shown } from './setup.js';

const shared = sharedGateway(
  {
    main: { languages: ['en', 'es'], limits: { maxArrayLength: 1 }, settings: { concurrency: 1 } },
    asia: { languages: ['en', 'ja'], limits: { maxArrayLength: 7 } },
  },
  {
    defaultProvider: undefined,
    routes: [
      { to: 'ja', provider: 'asia' },
      { to: 'es', provider: 'main' },
    ],
  },
);
const open = consoleTabs();

test("the routes choose each language's provider, and the plan shows it with that provider's limits", async () => {
  const { page, errors } = await open(shared.gateway.url);
  await field(page, 'Text').fill('Hello');
  await button(page, 'Add language').click();

  await shown(page, '2 requests to main (es) and asia (ja)');
  expect(await page.getByRole('row').filter({ hasText: 'ja, asia' }).textContent()).toContain('1 of 7');
  await expectAccessible(page);
  await button(page, 'Translate').click();
  await shown(page, 'Completed');

  expect([shared.main, shared.asia].map(({ requests }) => requests.map(({ to }) => to))).toEqual([['es'], ['ja']]);
  expect(errors).toEqual([]);
});

test('the list and the page of a job say what it waits for', async () => {
  const release = shared.main.hold();
  const { id } = await shared.gateway.submit({ text: sentences(20) });

  const { page } = await open(`${shared.gateway.url}/#jobs`);
  await shown(page, 'waiting for its turn at main');
  await page.goto(`${shared.gateway.url}/#jobs=${id}`);
  await page.getByRole('region', { name: 'Job', exact: true }).getByText('waiting for its turn at main').waitFor();

  release();
  await shown(page, 'Completed');
  expect(await page.getByText('waiting for').count()).toBe(0);
});

test('a job that a provider has told to slow down says so', async () => {
  shared.main.replyInOrder({ status: 429, headers: { 'retry-after': '60' } });
  const { id } = await shared.gateway.submit({ text: 'Patience' });
  const { page } = await open(`${shared.gateway.url}/#jobs=${id}`);

  await shown(page, /main has asked for a pause, until \d/);
  await button(page, 'Cancel').click();
  await shown(page, 'Cancelled');
});
