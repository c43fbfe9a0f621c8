import { sharedGateway } from '../support/shared-gateway.js';
import { button, consoleTabs, expectAccessible, field, shown } from './setup.js';

const shared = sharedGateway({ main: {} });
const open = consoleTabs();

test('a pasted table shows its fields in the plan, heeds "Fields", and comes back as a table', async () => {
  const { page, errors } = await open(shared.gateway.url);
  await field(page, 'Text').fill('id,title,status\na1,Red hat,draft\nb2,Blue scarf,live\n');
  const fields = page.getByRole('region', { name: 'Fields' });
  expect(await fields.textContent()).toMatch(/Translated: title.*Left by their key: id, status/);

  await field(page, 'Only these fields').fill('id, title, status');
  await field(page, 'Skip these fields').fill('id');
  await shown(page, 'Left by “Skip these fields”:');
  await button(page, 'Translate').click();

  const table = page.getByRole('region', { name: 'Translation', exact: true });
  await table.waitFor();
  expect(await table.getByRole('cell').allTextContents()).toEqual([
    'a1',
    'RED HAT',
    'DRAFT',
    'b2',
    'BLUE SCARF',
    'LIVE',
  ]);
  await expectAccessible(page);
  expect(errors).toEqual([]);
});
