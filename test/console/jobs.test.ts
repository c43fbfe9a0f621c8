import { endedBy } from '../support/lifetime.js';
import { startReceiver } from '../support/receiver.js';
import { sharedGateway } from '../support/shared-gateway.js';
import { button, consoleTabs, expectAccessible, field, shown, tabTo } from './setup.js';

const shared = sharedGateway({ main: {} }, { webhooks: { allow: ['127.0.0.1'] } });
const open = consoleTabs();
const keep = endedBy(afterEach);

test('a new gateway says that it has no jobs, and a job that is gone says so', async () => {
  const { page } = await open(`${shared.gateway.url}/#jobs`);
  await shown(page, 'No jobs yet');
  await page.goto(`${shared.gateway.url}/#jobs=gone`);
  await shown(page, (await shared.gateway.call('GET', '/v1/jobs/gone')).json.detail);
});

test('a failed job shows its error and webhook attempts as text, and Retry finishes it', async () => {
  const receiver = await keep(startReceiver());
  receiver.replyInOrder(500);
  await shared.gateway.translate({ text: 'Fine', to: ['de', 'fr'] });
  shared.main.replyInOrder({ status: 400, body: JSON.stringify({ error: { message: 'No <img src=x> today' } }) });
  const job = await shared.gateway.translate({ text: 'Hello', label: '<i>spring</i>', webhookUrl: receiver.url });
  const { page, errors } = await open(`${shared.gateway.url}/#jobs`);

  await shown(page, job.error!.message);
  await shown(page, '<i>spring</i>');
  await expectAccessible(page);
  await page.getByRole('link', { name: 'English to Spanish' }).click();
  await page.getByRole('listitem').filter({ hasText: '500' }).waitFor();
  await shown(page, job.error!.reason!);
  await expectAccessible(page);

  await button(page, 'Retry').click();
  await shown(page, /^HELLO$/);
  await field(page, 'Document').check();
  expect(await page.getByRole('region', { name: 'Translation' }).textContent()).toBe('HELLO');
  await receiver.waitForCalls(1, ({ body }) => body.includes('job.completed'));
  await button(page, 'Send again').click();
  await receiver.waitForCalls(2, ({ body }) => body.includes('job.completed'));
  expect(errors).toEqual([]);
});

test('the keyboard cancels a running job from the list, and resumes it', async () => {
  const release = shared.main.hold();
  const { id } = await shared.gateway.submit({ text: 'Slow' });
  const { page } = await open(`${shared.gateway.url}/#jobs`);
  await button(page, 'Cancel').waitFor();

  await tabTo(page, 'Cancel');
  await page.keyboard.press('Enter');
  await shown(page, 'Cancelled 1');
  release();
  await page.keyboard.press('Enter');
  await shown(page, 'Cancelled 0');
  expect(await shared.gateway.finished(id)).toMatchObject({ status: 'completed' });
});

test('jobs are paged and filtered, and Back and a reload keep the page', async () => {
  await Promise.all(Array.from({ length: 27 }, () => shared.gateway.translate({ text: 'Many', label: 'batch' })));
  const { page } = await open(`${shared.gateway.url}/#jobs`);
  await field(page, 'Label').fill('batch');
  await page.waitForURL(/label=batch/);
  await shown(page, 'Completed 27');

  await button(page, 'Next').click();
  await page.getByRole('listitem').nth(2).waitFor({ state: 'detached' });
  expect(await page.getByRole('listitem').count()).toBe(2);
  await page.getByRole('listitem').getByRole('link').first().click();
  await page.goBack();
  await page.reload();
  await shown(page, 'Page 2');
  await button(page, 'Previous').click();
  await page.getByRole('listitem').nth(24).waitFor();
  await field(page, 'Failed 0').check();
  await shown(page, 'No job matches');
});

test('a lost connection is reported, and the page recovers by itself', async () => {
  const { page } = await open(`${shared.gateway.url}/#jobs`);
  await page.context().setOffline(true);
  await shown(page, 'The gateway cannot be reached.');
  await page.context().setOffline(false);
  await page.getByRole('alert').waitFor({ state: 'detached' });
});
