import type { Page } from 'playwright-core';
import { startBrowser } from '../test/support/browser.js';
import { sentences } from '../test/support/shared-gateway.js';
import { row, timeOf, type Row } from './figures.js';
import { withRig, type Rig } from './rig.js';

const [MANY, FEW] = [50_000, 200];

/** What a reviewer waits for in the console, in a job of many segments against one of few. */
export async function review(): Promise<Row[]> {
  const browser = await startBrowser();
  try {
    return await withRig({}, async (rig) => {
      const { page } = await browser.open('about:blank');
      // The first visit pays for starting the browser's page and the gateway's threads.
      await waitsIn(page, rig, FEW, 'first');
      const [few, many] = [await waitsIn(page, rig, FEW, 'short'), await waitsIn(page, rig, MANY, 'long')];
      return Object.keys(many).map((step) => row(`${step}, 50,000 segments against 200`, 'ms', many[step], few[step]));
    });
  } finally {
    await browser.close();
  }
}

async function waitsIn(
  page: Page,
  { run, gateway }: Rig,
  count: number,
  word: string,
): Promise<Record<string, number>> {
  const paragraphs = sentences(count, word).map((sentence) => `<p>${sentence.replace('sentence', '<b>$&</b>')}</p>\n`);
  const { id } = await run(Buffer.from(paragraphs.join('')), { format: 'html' });
  const segment = (number: number) => page.locator(`[data-row="${number}"]`);
  const press = (name: string) => page.locator(`button:text-is("${name}"):visible`).first().click();
  const until = (done: () => Promise<unknown>, act: () => Promise<unknown>) =>
    timeOf(() => Promise.all([done(), act()]));
  await page.goto('about:blank');

  const waits: Record<string, number> = {};
  waits['Opening the job'] = await until(
    () => segment(1).waitFor(),
    () => page.goto(`${gateway.url}/#jobs=${id}`),
  );
  waits['The next page'] = await until(
    () => segment(51).waitFor(),
    () => press('Next'),
  );
  waits['A search for the last'] = await until(
    () => segment(count).waitFor(),
    () => page.locator('[type=search]').fill(`${word} ${count - 1}`),
  );
  await press('Edit');
  await page.keyboard.type(' Bien.');
  waits['Saving a correction'] = await until(
    () => page.getByText('Person').waitFor(),
    () => page.keyboard.press('Enter'),
  );
  waits['The corrected download'] = await until(
    () => page.waitForEvent('download'),
    () => press('Download'),
  );
  return waits;
}
