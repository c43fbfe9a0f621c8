import { readFile } from 'node:fs/promises';
import type { AxeResults } from 'axe-core';
import type { BrowserContextOptions, Page } from 'playwright-core';
import { startBrowser, type Browser } from '../support/browser.js';
import { endedBy } from '../support/lifetime.js';

const AXE = await readFile('node_modules/axe-core/axe.min.js', 'utf8');

/** One browser for a file. Gives the function that opens the console, in a tab that is closed after the test. */
export function consoleTabs() {
  const keep = endedBy(afterAll);
  const keepForTest = endedBy(afterEach);
  let browser: Browser;
  beforeAll(async () => void (browser = await keep(startBrowser())));

  return async (url: string, options?: BrowserContextOptions) => {
    const tab = await browser.open(url, { locale: 'en-US', ...options });
    await keepForTest(tab.page);
    return tab;
  };
}

export const field = (page: Page, label: string) => page.getByLabel(label, { exact: true }).filter({ visible: true });
export const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
export const shown = (page: Page, text: string | RegExp) =>
  page.getByText(text).filter({ visible: true }).first().waitFor();

export async function chooseFile(page: Page, name: string, mimeType: string, content: string | Buffer) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, 'Choose files').click()]);
  await chooser.setFiles({ name, mimeType, buffer: Buffer.from(content) });
  await shown(page, name);
}

export async function download(page: Page, name = 'Download') {
  const [file] = await Promise.all([page.waitForEvent('download'), button(page, name).first().click()]);
  const bytes = await readFile(await file.path());
  return { name: file.suggestedFilename(), bytes, text: bytes.toString() };
}

/** Does something that makes the page ask a question, and answers it. Gives the kind of dialog. */
export async function answering(page: Page, answer: 'accept' | 'dismiss', act: () => Promise<unknown>) {
  const asked = page.waitForEvent('dialog').then(async (dialog) => (await dialog[answer](), dialog.type()));
  return (await Promise.all([asked, act()]))[0];
}

/** What a screen reader says is wrong with a field, once something is. */
export async function faultOf(page: Page, label: string) {
  const id = await field(page, label).and(page.locator('[aria-invalid=true]')).getAttribute('aria-describedby');
  return page.locator(`[id="${id}"]`).textContent();
}

/** Presses Tab until the focus is on the control of this name, which must show that it has it. */
export async function tabTo(page: Page, name: string) {
  for (let presses = 0; presses < 40; presses++) {
    await page.keyboard.press('Tab');
    const focused = await page.evaluate(() => {
      const element = document.activeElement as HTMLInputElement;
      const label = element.ariaLabel ?? (element.labels?.[0] ?? element).textContent;
      return { label, outline: getComputedStyle(element).outlineStyle };
    });
    if (focused.label === name) return expect(focused.outline).toBe('solid');
  }
  throw new Error(`The keyboard does not reach "${name}".`);
}

/** In light on a wide screen and in dark on a phone's: axe-core finds nothing, and nothing scrolls sideways. */
export async function expectAccessible(page: Page) {
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(AXE);
  for (const [colorScheme, width] of [
    ['dark', 360],
    ['light', 1280],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    // The frames hold the user's documents. Describing all that passes would take as long as the checks.
    const violations = await page.evaluate<AxeResults['violations']>(
      "axe.run({ iframes: false, resultTypes: ['violations'] }).then(({ violations }) => violations)",
    );
    expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
  }
}
