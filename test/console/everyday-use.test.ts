import type { Page } from 'playwright-core';
import { endedBy, eventually } from '../support/lifetime.js';
import { sharedGateway } from '../support/shared-gateway.js';
import { deepl } from '../support/vendors/deepl.js';
import { startVendor, type Vendor } from '../support/vendors/vendor.js';
import { unzip } from '../support/zip.js';
import {
  answering,
  button,
  chooseFile,
  consoleTabs,
  download,
  expectAccessible,
  faultOf,
  field,
  shown,
} from './setup.js';

const keep = endedBy(afterAll);
const others: Record<string, unknown> = {};
let vendor: Vendor;
beforeAll(async () => {
  vendor = await keep(startVendor(deepl));
  others.deepl = vendor.entry;
});
const shared = sharedGateway({ main: {}, small: { languages: ['en', 'es'] } }, { providers: others });
const open = consoleTabs();

const jobsLabelled = async (label: string) => (await shared.gateway.call('GET', `/v1/jobs?label=${label}`)).json.jobs;
const link = (page: Page, name: string) => page.getByRole('link', { name, exact: true }).first();
const asFiles = (files: Record<string, string>) =>
  Object.entries(files).map(([name, text]) => ({ name, mimeType: '', buffer: Buffer.from(text) }));

async function openWithOptions(options: Record<string, string>) {
  const tab = await open(shared.gateway.url);
  await tab.page.getByText('More options').click();
  for (const [label, value] of Object.entries(options)) await field(tab.page, label).fill(value);
  return tab;
}

test('a double click makes one job, and so does a second try after a lost answer', async () => {
  const { page } = await openWithOptions({ Text: 'Once', Label: 'once' });
  // With the clock stopped, this is a gateway that finishes the job between two clicks.
  await page.clock.setFixedTime(Date.now());
  await button(page, 'Translate').click();
  await shown(page, 'Completed');
  await button(page, 'Translate').dblclick();

  await field(page, 'Text').fill('Lost');
  await page.route('**/v1/jobs?*', (route) => route.fetch().then(() => route.fulfill({ status: 400, body: 'Proxy' })), {
    times: 1,
  });
  await button(page, 'Translate').click();
  await page.getByRole('alert').waitFor();
  await button(page, 'Translate').click();
  await shown(page, /^LOST$/);
  expect(await jobsLabelled('once')).toHaveLength(2);
});

test('a language stays when the provider changes, and the page says that the provider lacks it', async () => {
  const { page } = await openWithOptions({ Text: 'Guten Tag', Label: 'lacking' });
  await field(page, 'From').selectOption('de');
  await field(page, 'To').selectOption('fr');
  await field(page, 'Provider').selectOption('small');
  await button(page, 'Translate').click();

  expect(await faultOf(page, 'From')).toContain('small does not translate from German');
  expect(await field(page, 'From').inputValue()).toBe('de');
  await field(page, 'From').selectOption('en');
  expect(await faultOf(page, 'To')).toContain('from English into French');
  expect(await field(page, 'To').inputValue()).toBe('fr');
  expect(await jobsLabelled('lacking')).toEqual([]);
});

test('an empty file says so, and so does one with nothing to translate', async () => {
  const { page } = await open(shared.gateway.url);
  await page.locator('[type=file]').setInputFiles(asFiles({ 'none.txt': '', 'blank.md': '\ufeff \r\n' }));
  expect(await faultOf(page, 'Text')).toBe('"none.txt" is empty.\n"blank.md" is empty.');

  await page.locator('[type=file]').setInputFiles(asFiles({ 'none.txt': '', 'scan.pdf': '%PDF-1.4' }));
  await shown(page, /"none.txt" is empty.\s.*PDF/);

  await chooseFile(page, 'bare.html', 'text/html', '<hr><script>run()</script>');
  await page.getByRole('region', { name: 'Plan' }).getByText('no text to translate').waitFor();
  await button(page, 'Translate').click();
  await page.getByRole('region', { name: 'Job', exact: true }).getByText('no text to translate').waitFor();
});

test('the options reach the job, and a message names the control that cures it', async () => {
  const { page } = await openWithOptions({
    Text: '<nav>Home</nav><p>Try Acme, Inc. <b>today</p>',
    'Terms to keep': ' Acme, Inc. \n\n',
    'Most characters to send': '3',
    'Skip these elements': 'nav',
  });
  await shown(page, 'Turn on “Add missing tags” to insert');
  await field(page, 'Add missing tags').check();
  await page.getByText('More options').click();
  await button(page, 'Translate').click();
  expect(await faultOf(page, 'Most characters to send')).toContain('“Most characters to send” allows 3');
  await expectAccessible(page);

  await field(page, 'Most characters to send').fill('few');
  await shown(page, /“Most characters to send” .*number/);
  await field(page, 'Most characters to send').fill('1,000');
  await button(page, 'Translate').click();
  expect((await download(page)).text).toBe('<nav>Home</nav><p>TRY Acme, Inc. <b>TODAY</b></p>');

  await field(page, 'Memory').selectOption('refresh');
  await button(page, 'Translate').click();
  await eventually(() => expect(shared.main.requests).toHaveLength(2));
});

test('Formality and Context reach the provider', async () => {
  const { page } = await openWithOptions({ Text: 'Come in', Context: 'A sign on a door' });
  await field(page, 'Provider').selectOption('deepl');
  await field(page, 'Formality').selectOption('Formal');
  await button(page, 'Translate').click();
  expect((await download(page)).text).toBe('COME IN');
  expect(JSON.parse(vendor.requests[0].body)).toMatchObject({ formality: 'prefer_more', context: 'A sign on a door' });
});

test('several files make a job each, and one that is refused stays to be put right', async () => {
  const { page, errors } = await openWithOptions({ Label: 'several' });
  await page
    .locator('[type=file]')
    .setInputFiles(asFiles({ 'a.html': '<p>One</p>', 'b.md': '# Two', 'c.tex': 'Three' }));
  await shown(page, '2 requests to main');
  expect(await faultOf(page, 'Files')).toMatch(/^c\.tex: This is LaTeX/);
  await button(page, 'Translate 3 files').click();
  await shown(page, '2 of 2 files translated');
  await expectAccessible(page);

  await field(page, 'Format').selectOption('text');
  await button(page, 'Translate').click();
  await shown(page, '3 of 3 files translated');
  const files = unzip((await download(page, 'Download all')).bytes);
  expect(Object.fromEntries([...files].map(([name, bytes]) => [name, String(bytes)]))).toEqual({
    'a.es.html': '<p>ONE</p>',
    'b.es.md': expect.stringContaining('TWO'),
    'c.es.tex': 'THREE',
  });
  expect(await jobsLabelled('several')).toHaveLength(3);
  expect(errors.filter((error) => !error.includes('status of 4'))).toEqual([]);
});

test('jobs are told apart by file, date and label, and the address holds the filter and the language', async () => {
  const body = { text: '<p>Soup</p>', filename: 'menu.html', to: ['es', 'de'], label: 'spring' };
  shared.main.translate = (text, { to }) => `${text} (${to})`;
  await shared.gateway.translate(body);
  const { page } = await open(`${shared.gateway.url}/#jobs`);
  await field(page, 'Label').fill('spring');
  await field(page, 'Completed 1').check();
  expect(await page.getByRole('listitem').textContent()).toMatch(
    /menu\.html.*Spanish, German · \w+ \d+, \d{4}.* · spring/,
  );

  await link(page, 'menu.html').click();
  await field(page, 'Language').selectOption('de');
  expect(await download(page)).toMatchObject({ name: 'menu.de.html', text: '<p>Soup (de)</p>' });
  await page.reload();
  expect(await field(page, 'Language').inputValue()).toBe('de');
  await page.goBack();
  await page.goBack();
  expect(await field(page, 'Completed 1').isChecked()).toBe(true);
  expect(await field(page, 'Label').inputValue()).toBe('spring');
});

test('the job and the plan on the Translate page are current when the user comes back', async () => {
  shared.main.replyInOrder(400);
  const { page } = await openWithOptions({ Text: 'Come back soon' });
  await field(page, 'From').selectOption('en');
  await button(page, 'Translate').click();
  await shown(page, 'Failed');
  await link(page, 'Jobs').click();
  await button(page, 'Retry').filter({ visible: true }).first().click();
  await shown(page, 'Failed 0');
  await link(page, 'Translate').click();

  await shown(page, /^COME BACK SOON$/);
  await shown(page, 'Nothing needs to be sent.');
});

test('a draft outlasts a look at another page, and a reload asks first', async () => {
  const { page } = await open(shared.gateway.url);
  await field(page, 'Text').pressSequentially('Draft');
  await link(page, 'Jobs').click();
  await page.goBack();

  expect(await answering(page, 'dismiss', () => page.evaluate(() => location.reload()))).toBe('beforeunload');
  expect(await field(page, 'Text').inputValue()).toBe('Draft');
});

test('an idle page asks ever less often, and at once when the user is back', async () => {
  const { page, requests } = await open('about:blank');
  await page.clock.install();
  await page.goto(`${shared.gateway.url}/#jobs`);
  await shown(page, /Completed \d/);
  const polls = () => requests.filter((url) => url.includes('/v1/jobs')).length;
  let answered = polls();
  page.on('requestfinished', () => answered++);

  for (let seconds = 0; seconds < 600; seconds += 10) {
    await page.clock.runFor(10_000);
    while (answered < polls()) await page.waitForEvent('requestfinished');
  }
  expect(polls()).toBeGreaterThan(3);
  expect(polls()).toBeLessThan(15);

  await shared.gateway.translate({ text: 'News', filename: 'news.txt' });
  await page.clock.runFor(5000);
  await page.mouse.move(5, 5);
  await link(page, 'news.txt').waitFor({ timeout: 5000 });
});
