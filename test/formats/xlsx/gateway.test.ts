import { buffer } from 'node:stream/consumers';
import { TranspliceClient } from '../../../src/client/index.js';
import { sharedGateway } from '../../support/shared-gateway.js';
import { zip } from '../../support/zip.js';
import { seenInWorkbook } from './seen-in-workbook.js';
import { entriesOf } from './workbooks.js';

const shared = sharedGateway({ engine: {} });

test('a job names the cells that were left, before and after translating', async () => {
  const rows = [
    ['Apple', '=LEN(A1)', 'Plum'],
    ['Pear', 'Lime', '=A2=B2'],
  ];
  const document = zip(entriesOf({ sheets: { Sheet1: { rows } } }));
  const { jobs } = new TranspliceClient({ url: shared.gateway.url });
  const glossary = { es: { Pear: 'Fruta', Lime: 'Fruta' } };

  const job = await jobs.run({ document, filename: 'Fruit.xlsx', from: 'en', to: 'es', glossary });

  const { texts } = seenInWorkbook(await buffer(jobs.streamResult(job.id, { to: 'es' })));
  expect(texts).toEqual(['Apple', 'PLUM', 'Fruta', 'Lime']);
  expect(job.warnings).toMatchObject([
    {
      code: 'text_left',
      section: 'Sheet1!A1',
      message: expect.stringContaining('Sheet1!B1 depends on its characters'),
    },
    { code: 'translation_unused', section: 'Sheet1!B2', to: 'es' },
  ]);
});
