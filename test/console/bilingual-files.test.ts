import { sharedGateway } from '../support/shared-gateway.js';
import { button, chooseFile, consoleTabs } from './setup.js';

const shared = sharedGateway({ main: {} });
const open = consoleTabs();

test.each([
  [
    'a.pot',
    Buffer.from(
      'msgid ""\nmsgstr "Content-Type: text/plain; charset=ISO-8859-1\\n"\n\nmsgid "Café"\nmsgstr ""\n',
      'latin1',
    ),
    'msgstr "CAFÉ"',
  ],
  ['a.srt', Buffer.from('1\n00:00:01,000 --> 00:00:02,000\n<i>Café</i>\n'), '00:00:02,000\n<i>CAFÉ</i>'],
])('%s is shown as it is written, beside its translation', async (name, bytes, translated) => {
  const { page, errors } = await open(shared.gateway.url);
  await chooseFile(page, name, 'application/octet-stream', bytes);
  await button(page, 'Translate').click();

  const pane = (title: string) => page.getByRole('region', { name: title, exact: true }).textContent();
  expect(await pane('Translation')).toContain(translated);
  expect(await pane('Source')).toContain('Café');
  expect(errors).toEqual([]);
});
