import type { Page } from 'playwright-core';
import { shout } from '../support/engine.js';
import { sentences, sharedGateway } from '../support/shared-gateway.js';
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

const shared = sharedGateway({ main: {} });
const open = consoleTabs();

const rows = (page: Page) => page.locator('[data-row]');
const editor = (page: Page) => page.getByRole('textbox', { name: 'Translation' });
const stored = async (q: string) => (await shared.gateway.call('GET', `/v1/corrections?q=${q}`)).json.corrections;
const correct = (body: object) =>
  shared.gateway.call('POST', '/v1/corrections', { body: { from: 'en', to: 'es', ...body } });

async function review(job: Record<string, unknown>) {
  const { id } = await shared.gateway.translate(job);
  const tab = await open(`${shared.gateway.url}/#jobs=${id}`);
  await rows(tab.page).first().waitFor();
  return tab;
}

async function press(page: Page, ...keys: string[]) {
  for (const key of keys) await page.keyboard.press(key);
}

async function upload(page: Page, name: string, content: string) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, name).click()]);
  await chooser.setFiles({ name: 'sent.xml', mimeType: 'text/xml', buffer: Buffer.from(content) });
}

test('a sentence corrected once is in the download, and comes back in a later job with nothing sent', async () => {
  const { page, errors } = await open(shared.gateway.url);
  await field(page, 'From').selectOption('en');
  await chooseFile(page, 'shop.html', 'text/html', '<h1>Welcome</h1><p>Fish &amp; chips are ready.</p>');
  await button(page, 'Translate').click();
  await page.getByRole('link', { name: 'Review' }).click();
  await button(page, 'Edit segment 2').click();
  await editor(page).fill('Pescado & patatas <ya>.');
  await expectAccessible(page);
  await press(page, 'Enter');
  await rows(page).nth(1).getByText('Person').waitFor();

  expect((await download(page)).text).toBe('<h1>WELCOME</h1><p>Pescado &amp; patatas &lt;ya&gt;.</p>');
  await shared.gateway.call('DELETE', '/v1/memory');
  await page.getByRole('link', { name: 'Translate' }).click();
  await chooseFile(page, 'later.txt', 'text/plain', 'Fish & chips are ready.');
  await button(page, 'Translate').click();
  await shown(page, /0 characters sent · \d+ from corrections/);
  expect(await download(page)).toMatchObject({ name: 'later.es.txt', text: 'Pescado & patatas <ya>.' });
  expect(shared.main.requests).toHaveLength(1);
  expect(errors).toEqual([]);
});

test('a doubtful segment comes first with its reason, and can be approved', async () => {
  shared.main.translate = (text, request) => (text.startsWith('Read') ? 'LEE <i>ESTO</i>' : shout(text, request));
  const { page } = await review({ text: '<p>All is well.</p><p>Read <b>this</b> now.</p>', format: 'html' });
  const { segments } = (await shared.gateway.call('GET', `/v1/jobs/${page.url().split('=')[1]}/segments`)).json;

  expect(await rows(page).first().textContent()).toContain(segments[1].warnings[0].message);
  await expectAccessible(page);
  await field(page, 'In order').check();
  await rows(page).first().getByText('All is well.', { exact: true }).waitFor();
  await button(page, 'Approve segment 2').click();
  await rows(page).nth(1).getByText('Person').waitFor();
  expect(await stored('LEE')).toMatchObject([{ target: segments[1].target }]);
  expect(await page.getByText('Doubtful', { exact: true }).count()).toBe(0);
});

test('marks are chips that the keyboard moves and puts back, and a lost one is named', async () => {
  const { page } = await review({ text: '<p>A <b>red</b> hat</p><p>A blue cap</p>', format: 'html' });
  await button(page, 'Edit segment 1').press('Enter');
  await press(page, 'Control+A');
  await page.keyboard.type('Un gorro ');
  await press(page, 'Enter');
  expect(
    await page
      .getByRole('alert')
      .getByRole('img')
      .evaluateAll((chips) => chips.map((chip) => chip.getAttribute('alt'))),
  ).toEqual(['start of mark 1', 'end of mark 1']);
  await expectAccessible(page);

  await press(page, 'Control+,');
  await page.keyboard.type('rojo');
  await button(page, 'Insert end of mark 1').click();
  await press(page, ...Array(6).fill('Shift+ArrowLeft'), 'Control+X', 'Backspace', 'Home', 'Control+V', 'Space');
  await press(page, 'Control+Shift+Enter');
  await editor(page).getByText('A BLUE CAP').waitFor();
  expect(await stored('gorro')).toMatchObject([{ target: '<g1>rojo</g1> Un gorro' }]);

  await press(page, 'Escape', 'ArrowUp');
  expect(await page.evaluate(() => document.activeElement!.ariaLabel)).toBe('Edit segment 1');
});

test('Arabic is shown and edited from right to left', async () => {
  shared.main.translate = () => 'صباح الخير';
  const { page } = await review({ text: 'Good morning', to: 'ar' });
  const direction = (element: Element) => getComputedStyle(element).direction;

  expect(await rows(page).getByText('صباح').evaluate(direction)).toBe('rtl');
  await rows(page).getByText('صباح').dblclick();
  expect(await editor(page).evaluate(direction)).toBe('rtl');
});

test('what another reviewer saved meanwhile is shown, and replaced only by choice', async () => {
  const { page } = await review({ text: 'Pay now' });
  await field(page, 'Your name').fill('Second');
  await button(page, 'Edit segment 1').click();
  await editor(page).fill('Paga ya');
  await correct({ source: 'Pay now', target: 'Pague ahora', author: 'First' });
  await press(page, 'Enter');

  expect(await page.getByRole('alert').textContent()).toContain('First saved this while you were editing:Pague ahora');
  expect(await editor(page).textContent()).toBe('Paga ya');
  await expectAccessible(page);
  await button(page, 'Save mine instead').click();
  await editor(page).waitFor({ state: 'detached' });
  expect(await stored('Pay')).toMatchObject([{ target: 'Paga ya', author: 'Second', version: 2 }]);
});

test('typed text is not lost unasked to Next, a search, a link, Back or Escape', async () => {
  const { page } = await review({ text: sentences(60) });
  await field(page, 'In order').check();
  await button(page, 'Edit segment 3').click();
  await editor(page).fill('A medias');
  const address = page.url();

  for (const leave of [
    () => button(page, 'Next').click(),
    () => field(page, 'Search').fill('59'),
    () => field(page, 'Doubtful first').click(),
    () => button(page, 'Edit segment 4').click(),
    () => page.getByRole('link', { name: 'Corrections' }).click(),
    () => page.evaluate(() => history.back()),
    () => editor(page).press('Escape'),
  ]) {
    await answering(page, 'dismiss', leave);
    await page.waitForFunction((expected) => location.href === expected, address);
    expect(await editor(page).textContent()).toBe('A medias');
  }
  expect([await field(page, 'Search').inputValue(), await field(page, 'In order').isChecked()]).toEqual(['', true]);

  await answering(page, 'accept', () => button(page, 'Next').click());
  await button(page, 'Edit segment 60').waitFor();
  expect(await rows(page).count()).toBe(10);
});

test('"Save and next" goes on at the top of the next page', async () => {
  const { page } = await review({ text: sentences(51, 'paged') });
  await button(page, 'Edit segment 50').click();
  await editor(page).fill('La última de la página.');
  await button(page, 'Save and next').click();
  await editor(page).getByText('THIS IS SENTENCE PAGED 50.').waitFor();

  expect(page.url()).toContain('page=2');
  expect(await button(page, 'Save and next').count()).toBe(0);
  await press(page, 'Control+A', 'F', 'i', 'n', 'Enter');
  await rows(page).getByText('Fin', { exact: true }).waitFor();
});

test('a job goes to a translator as XLIFF, and the reviewed file comes back as corrections', async () => {
  const { page } = await review({ text: 'Open daily', filename: 'sign.txt' });
  const { name, text } = await download(page, 'Export XLIFF');
  await upload(page, 'Import XLIFF', text.replace(/(<target[^>]*>)OPEN DAILY/, '$1Abierto a diario'));

  expect(name).toBe('sign.es.xlf');
  await shown(page, 'sent.xml: 1 correction added.');
  await rows(page).getByText('Abierto a diario').waitFor();
});

test('corrections are added, found, edited, restored and deleted, and go out and in as TMX', async () => {
  const { page } = await open(`${shared.gateway.url}/#corrections`);
  await button(page, 'Add correction').click();
  await field(page, 'To').selectOption('fr');
  await field(page, 'Source').fill('A <b> song');
  await button(page, 'Add').click();
  expect(await faultOf(page, 'Translation')).toBe('Enter its translation.');
  await expectAccessible(page);
  await field(page, 'Translation').fill('Une mélodie\n');
  await button(page, 'Add').click();
  await field(page, 'Languages').selectOption('en fr');
  await field(page, 'Search').fill('melodie');
  await page.waitForURL(/q=melodie/);
  await rows(page).getByText('A <b> song').waitFor();

  await button(page, 'Edit').click();
  await editor(page).fill('Une chanson');
  await press(page, 'Enter');
  await button(page, 'History').click();
  await button(page, 'Restore version 1').click();
  await button(page, 'Restore version 2').waitFor();
  expect(await stored('song')).toMatchObject([{ target: 'Une mélodie', version: 3 }]);
  await expectAccessible(page);

  const { name, text } = await download(page, 'Export TMX');
  expect(name).toBe('corrections-en-fr.tmx');
  await button(page, 'Delete').click();
  await button(page, 'Undo').waitFor();
  expect(await stored('song')).toEqual([]);
  await upload(page, 'Import TMX', text);
  await shown(page, '1 correction added');
  await button(page, 'Delete').waitFor();
});
