import { readFileSync } from 'node:fs';
import { sharedGateway } from '../support/shared-gateway.js';
import { say, seenInWord, WORD_TYPE, wordFile } from '../support/word.js';
import { button, consoleTabs, expectAccessible, shown } from './setup.js';

const shared = sharedGateway({ main: {} });
const open = consoleTabs();

test('a Word file is chosen, translated and downloaded, and its bytes are never shown as text', async () => {
  const { page, errors } = await open(shared.gateway.url);
  const buffer = wordFile(say('Good morning'));
  await page.locator('input[type=file]').setInputFiles({ name: 'report.docx', mimeType: WORD_TYPE, buffer });
  await button(page, 'Translate').click();

  await shown(page, 'Word files have no preview here. Review or download the translation to read it.');
  const downloading = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Download' }).click();
  const download = await downloading;

  expect(download.suggestedFilename()).toBe('report.es.docx');
  expect(seenInWord(readFileSync(await download.path())).get('word/document.xml')!.texts).toEqual(['GOOD MORNING']);
  expect(await page.locator('body').textContent()).not.toContain('Content_Types');
  await expectAccessible(page);
  expect(errors).toEqual([]);
});
