import { type Browser, startBrowser } from '../support/browser.js';
import { shout, translate } from './engines.js';

let browser: Browser;
let page: Awaited<ReturnType<Browser['open']>>['page'];

beforeAll(async () => {
  browser = await startBrowser();
  ({ page } = await browser.open('about:blank'));
}, 60_000);
afterAll(() => browser.close());

const FORM = `<form>
  <select name=size multiple><option selected>Small<optgroup label="More"><option selected>
      Very   large &amp; "wide"&nbsp;<!-- note -->
    <option selected label="Huge">Extra &copy2020 <option selected value=t>Tiny<option selected>Café <b>noir</b></select>
  <input name=town list=towns value="Bath" placeholder="Town"><datalist id=towns><option>Bath<option value=Wells></datalist>
  <textarea name=note>Dear team,
  hello</textarea>
  <label><input type=checkbox name=gift value=yes checked> Gift</label><input type=hidden name=step value="Check out">
  <input type=SUBMIT name=action value=Delete><input type=submit value=Send>
  <button name=action value=save>Save</button><button name=bare>Keep</button><input type=reset name=undo value=Undo>
</form>`;

async function readForm(html: string) {
  await page.setContent(html);
  return page.evaluate(() => {
    const form = document.forms[0];
    const buttons = [...form.querySelectorAll<HTMLButtonElement>('button, [type=submit]')];
    return {
      posts: buttons.map((button) => [...new FormData(form, button)]),
      suggestions: [...form.querySelectorAll<HTMLOptionElement>('datalist option')].map(({ value }) => value),
      labels: [...form.querySelector('select')!.options].map(({ label }) => label),
      buttons: buttons.map((button) => button.textContent || button.value),
    };
  });
}

test('a translated form posts the same values by each of its buttons, and shows translated labels', async () => {
  const before = await readForm(FORM);
  const after = await readForm(translate(FORM, 'html', shout, {}, 'es'));

  expect(before.posts[0]).toEqual(
    expect.arrayContaining([
      ['size', 'Small'],
      ['action', 'Delete'],
    ]),
  );
  expect(after.posts).toEqual(before.posts);
  expect(after.suggestions).toEqual(before.suggestions);
  expect(after.labels).toEqual(before.labels.map((label) => label.toUpperCase()));
  expect(after.buttons).toEqual(['Delete', 'SEND', 'SAVE', 'KEEP']);
}, 30_000);

async function directionsOf(html: string) {
  await page.setContent(html);
  return page.$$eval('[id]', (elements) =>
    elements.map(
      (element) =>
        `${element.id} ${element.closest('[lang]')!.getAttribute('lang')} ${getComputedStyle(element).direction}`,
    ),
  );
}

test('into Arabic, translated text runs right to left, and what is left keeps its direction', async () => {
  const source = `<html lang="en"><body dir="ltr" lang="en"><p id=plain>Tea<div id=marked lang=en-GB dir=ltr>Milk</div>
    <p id=styled style="direction:ltr">Call <span id=number dir=ltr>+1 555</span> or run <code id=flag>--all</code><pre id=code>go();</pre>
    <blockquote id=quote lang=fr>Pain et chat <i id=gloss lang=en>bread</i></blockquote>`;
  expect(await directionsOf(translate(source, 'html', shout, { from: 'en' }, 'ar'))).toEqual([
    'plain ar rtl',
    'marked ar rtl',
    'styled ar rtl',
    'number ar ltr',
    'flag ar ltr',
    'code ar ltr',
    'quote fr ltr',
    'gloss ar rtl',
  ]);
}, 30_000);

test('out of Arabic likewise', async () => {
  const source = `<html lang="ar" dir="rtl"><body dir="rtl"><p id=marked lang=ar-EG dir=rtl>شاي أخضر
    <span id=name dir=ltr>Acme</span><p id=quote lang=he>שלום.`;
  expect(await directionsOf(translate(source, 'html', shout, {}, 'en'))).toEqual([
    'marked en ltr',
    'name en ltr',
    'quote he rtl',
  ]);
}, 30_000);
