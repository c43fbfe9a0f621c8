import { once } from 'node:events';
import { mkdtemp, rm, utimes, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { endedBy, eventually } from '../support/lifetime.js';
import { sentences, sharedGateway } from '../support/shared-gateway.js';
import { button, chooseFile, consoleTabs, download, expectAccessible, faultOf, field, shown, tabTo } from './setup.js';

const shared = sharedGateway({
  main: { limits: { maxArrayLength: 2, maxItemLength: 40, maxTotalLength: 100 }, settings: { concurrency: 1 } },
  roomy: {},
});
const open = consoleTabs();
const keep = endedBy(afterEach);

const frame = (page: Page, title: string) => page.frameLocator(`iframe[title=${title}]`);
const textPane = (page: Page, name: string) => page.getByRole('region', { name, exact: true });
const paragraphs = (count: number) =>
  sentences(count)
    .map((sentence) => `<p>${sentence}</p>`)
    .join('');

test('the keyboard alone takes a text from its plan to its translation, with nothing loaded from elsewhere', async () => {
  const { page, requests, errors } = await open(shared.gateway.url);
  await shown(page, 'See the cost before you pay it');
  await expectAccessible(page);

  await tabTo(page, 'Text');
  await page.keyboard.type('Good <b>day</b> & night');
  await tabTo(page, 'To');
  await page.keyboard.type('French');
  await shown(page, '1 request to main');
  expect(shared.main.requests).toEqual([]);
  await tabTo(page, 'Translate');
  await page.keyboard.press('Enter');

  expect(await textPane(page, 'Translation').textContent()).toBe('GOOD <b>DAY</b> & NIGHT');
  expect(await textPane(page, 'Source').textContent()).toBe('Good <b>day</b> & night');
  expect(shared.main.requests).toMatchObject([{ to: 'fr' }]);
  await tabTo(page, 'Download');
  expect(requests.filter((url) => !url.startsWith(shared.gateway.url))).toEqual([]);
  expect(errors).toEqual([]);
});

test('a dropped page shows its plan, its progress, both sides and a download', async () => {
  const { page, errors } = await open(shared.gateway.url);
  const html = `<html lang="en"><body>${paragraphs(14)}</body></html>`;
  await field(page, 'From').selectOption('en');
  const dataTransfer = await page.evaluateHandle((content) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([content], 'menu.html', { type: 'text/html' }));
    return transfer;
  }, html);
  await page.dispatchEvent('body', 'drop', { dataTransfer });

  await shown(page, '7 requests to main');
  const plan = (
    await shared.gateway.call('POST', '/v1/plans', { body: { text: html, format: 'html', from: 'en', to: 'es' } })
  ).json;
  await shown(page, `${html.length - plan.usage.sentCharacters} of ${html.length} characters are not sent`);
  expect(
    (await page.locator('tbody tr').first().getByRole('cell').allTextContents()).map((cell) => cell.trim()),
  ).toEqual(expect.arrayContaining(['2', '26', '52']));
  await button(page, 'Next').click();
  await shown(page, '6–7 of 7');

  const release = shared.main.hold(3);
  await button(page, 'Translate').click();
  await page.getByRole('status').filter({ hasText: '3 of 7 parts' }).waitFor();
  await expectAccessible(page);
  release();

  await frame(page, 'Translation').getByText('THIS IS SENTENCE NUMBER 13.', { exact: true }).waitFor();
  await frame(page, 'Source').getByText('This is sentence number 13.', { exact: true }).waitFor();
  expect(await download(page)).toMatchObject({
    name: 'menu.es.html',
    text: html.replace('"en"', '"es"').replace(/This[^<]+/g, (text) => text.toUpperCase()),
  });
  await expectAccessible(page);
  expect(errors).toEqual([]);
});

test('each target has its own result, in its own direction, with the warnings', async () => {
  const { page } = await open(shared.gateway.url);
  shared.roomy.translate = (text, { to }) => (to === 'ar' ? 'مرحبا بالعالم!' : text);
  await field(page, 'Text').fill('<p>Hello <b>big</b> world!</p>');
  await field(page, 'Provider').selectOption('roomy');
  await button(page, 'Add language').click();
  await field(page, 'Language 2').selectOption('ar');
  await button(page, 'Translate').click();
  const direction = (text: string) =>
    frame(page, 'Translation')
      .getByText(text)
      .first()
      .evaluate((element) => getComputedStyle(element).direction);

  expect(await direction('Hello')).toBe('ltr');
  await field(page, 'Language').selectOption('ar');
  expect(await direction('مرحبا')).toBe('rtl');
  const [job] = (await shared.gateway.call('GET', '/v1/jobs')).json.jobs;
  await shown(page, job.warnings[0].message);
  await expectAccessible(page);
});

test('a refusal stands by the field that can cure it', async () => {
  const { page } = await open(shared.gateway.url);
  await button(page, 'Translate').click();
  expect(await faultOf(page, 'Text')).toBe('Enter some text or choose a file.');

  await field(page, 'Text').fill('<?xml version="1.0"?>\n<a><b>Open</a>');
  await shown(page, 'No plan yet');
  expect(await faultOf(page, 'Text')).toMatch(/line 2/i);

  await chooseFile(page, 'old.txt', 'text/plain', Buffer.from('Un café', 'latin1'));
  expect(await faultOf(page, 'Encoding')).toBe(
    'The document is not valid UTF-8. Choose the encoding that it was saved in.',
  );
  await expectAccessible(page);
  await field(page, 'Encoding').selectOption('windows-1252');
  await button(page, 'Translate').click();
  expect(await textPane(page, 'Source').textContent()).toBe('Un café');
  expect(await textPane(page, 'Translation').textContent()).toBe('UN CAFÉ');
});

test('what no format reads is refused, pasted or chosen, until Text is chosen as its format', async () => {
  const { page } = await open(shared.gateway.url);
  await field(page, 'Text').fill('{\\rtf1 Sale}');
  expect(await faultOf(page, 'Text')).toContain('This is RTF');

  await chooseFile(page, 'guide.tex', '', 'Run it');
  expect(await faultOf(page, 'File')).toMatch(/This is LaTeX.*choose Text as its Format/);
  await field(page, 'Format').selectOption('text');
  await button(page, 'Translate').click();
  expect(await textPane(page, 'Translation').textContent()).toBe('RUN IT');
});

test('a file that was saved again after it was chosen is asked for again', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'console-'));
  await keep({ close: () => rm(folder, { recursive: true }) });
  const path = join(folder, 'note.txt');
  await writeFile(path, 'First');
  await utimes(path, 1e9, 1e9);
  const { page } = await open(shared.gateway.url);
  await page.locator('[type=file]').setInputFiles(path);
  await shown(page, '1 request to main');

  await writeFile(path, 'Second');
  await button(page, 'Translate').click();
  expect(await faultOf(page, 'File')).toContain('has changed');
});

test.each([
  ['a meta tag', 'a.html', 'text/html', Buffer.from('<meta charset=windows-1251><p>\xcc\xe8\xf0</p>', 'latin1')],
  [
    'an XML declaration',
    'a.xml',
    'text/xml',
    Buffer.from('<?xml version="1.0" encoding="koi8-r"?><p>\xed\xc9\xd2</p>', 'latin1'),
  ],
  ['a byte order mark', 'a.html', 'text/html', Buffer.from('\ufeff<p>Мир</p>', 'utf16le')],
])('a source is previewed in the encoding that %s names', async (_, name, type, bytes) => {
  const { page } = await open(shared.gateway.url);
  await chooseFile(page, name, type, bytes);
  await button(page, 'Translate').click();
  const side = (title: string) => (type === 'text/html' ? frame(page, title).locator('p') : textPane(page, title));

  expect(await side('Source').textContent()).toContain('Мир');
  expect(await side('Translation').textContent()).toContain('МИР');
});

test('a preview runs no script and opens no connection', async () => {
  let connections = 0;
  const server = createServer((_, response) => response.end()).on('connection', () => connections++);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  await keep({ close: () => server.close().closeAllConnections() });
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  const hints = [
    'stylesheet',
    'prefetch',
    'preconnect',
    'dns-prefetch',
    'prerender',
    'preload',
    'modulepreload',
    'icon',
  ];
  const html = `<html><head><base href="${url}"><meta http-equiv="refresh" content="0;url=${url}">
    ${hints.map((rel) => `<link rel="${rel}" as="image" href="${url}${rel}">`).join('')}
    <style>@import "${url}import"; @font-face { font-family: far; src: url(${url}font) }
      h1 { color: rgb(1, 2, 3); font-family: far; background: url(${url}background) }</style>
    <script src="${url}script"></script><script>document.write('<i id=ran></i>')</script></head>
    <body background="${url}" onload="document.body.id = 'ran'"><h1>Hello</h1>
    <a href="${url}" ping="${url}">Link</a> <form action="${url}"><button formaction="${url}">Send</button></form>
    <img src="${url}img" srcset="${url}srcset 2x" onerror="this.id = 'ran'"><input type="image" src="${url}">
    <p style="background: url(${url}inline)">Styled</p><video src="${url}" poster="${url}" autoplay></video>
    <iframe src="${url}"></iframe><iframe srcdoc="<link rel=preconnect href=${url}>"></iframe>
    <object data="${url}"></object><embed src="${url}"><noscript><link rel="preconnect" href="${url}"></noscript>
    <div><template shadowrootmode="open"><link rel="preconnect" href="${url}"><iframe src="${url}"></iframe></template></div>
    <svg><image href="${url}"/><use href="${url}#a"/><a xlink:href="${url}"><text y="20">Drawn</text></a></svg></body></html>`;
  const { page } = await open(shared.gateway.url);
  await field(page, 'Provider').selectOption('roomy');
  await chooseFile(page, 'busy.html', 'text/html', html);
  await button(page, 'Translate').click();

  for (const side of [frame(page, 'Source'), frame(page, 'Translation')]) {
    for (const control of ['Link', 'Send', 'Drawn']) await side.getByText(control).click();
    expect(await side.locator('h1').evaluate((element) => getComputedStyle(element).color)).toBe('rgb(1, 2, 3)');
    expect(await side.locator('#ran').count()).toBe(0);
  }
  expect(await page.locator('iframe[sandbox=""]').count()).toBe(2);
  await field(page, 'Markup').check();
  expect(await textPane(page, 'Source').textContent()).toBe(html);
  expect(connections).toBe(0);

  // The same page does reach the server when nothing holds it back.
  await (await open('about:blank')).page.setContent(html, { waitUntil: 'commit' });
  await eventually(() => expect(connections).toBeGreaterThan(0));
});

test('Markdown is previewed as a page that runs no script, and as its markup', async () => {
  const markdown = '# Tea\n\nServe it **hot**. <img src=x onerror="this.id = \'ran\'"> [Shop](shop.md)\n';
  const { page } = await open(shared.gateway.url);
  await field(page, 'Provider').selectOption('roomy');
  await chooseFile(page, 'guide.md', '', markdown);
  await button(page, 'Translate').click();

  expect(await frame(page, 'Source').locator('h1').textContent()).toBe('Tea');
  expect(await frame(page, 'Translation').locator('strong').textContent()).toBe('HOT');
  expect(await frame(page, 'Translation').locator('#ran, [onerror], [href], [src]').count()).toBe(0);
  await field(page, 'Markup').check();
  expect(await textPane(page, 'Source').textContent()).toBe(markdown);
});

test('a plan of thousands of parts is shown a page at a time', async () => {
  const { page } = await open(shared.gateway.url);
  await field(page, 'From').selectOption('en');
  await chooseFile(page, 'long.html', 'text/html', paragraphs(6000));

  await shown(page, '1–5 of 3,000');
  expect(await page.locator('tbody tr').count()).toBe(5);
});

test('a long paste becomes a file, which is previewed in part and downloaded whole', async () => {
  const { page } = await open(shared.gateway.url);
  const text = 'Café au lait.\n\n'.repeat(100_000);
  await field(page, 'Text').evaluate((area, pasted) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', pasted);
    area.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
  }, text);
  await shown(page, 'Pasted text');
  await button(page, 'Translate').click();

  expect((await textPane(page, 'Translation').textContent())!.length).toBeLessThan(100_000);
  await shown(page, 'Showing the first 100 kB of 1.6 MB.');
  expect((await download(page)).text === text.toUpperCase()).toBe(true);
});
