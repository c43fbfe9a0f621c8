import { mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DiskBlobs } from '../../src/blobs/disk-blobs.js';
import { FileBudget } from '../../src/jobs/state/file-budget.js';
import { startGateway } from '../support/gateway.js';
import { endedBy } from '../support/lifetime.js';

const keep = endedBy(afterEach);
const SHOP = { tenant: 'shop', key: 'shop-key-0123456789abcdef' };
const BLOG = { tenant: 'blog', key: 'blog-key-0123456789abcdef' };

test('the tenant whose files fill the disk is refused first, until it deletes its jobs', async () => {
  const dir = mkdtempSync(join(tmpdir(), 'files-'));
  await keep({ close: () => rmSync(dir, { recursive: true }) });
  const config = { defaultProvider: 'pseudo', apiKeys: [SHOP, BLOG], storage: { dir } };
  const gateway = await keep(startGateway({ config }));
  const redis = gateway.redis.client;
  const page = {
    text: `<!--${'padding '.repeat(40_000)}--><p>Hello</p>`,
    format: 'html',
    to: ['es', 'de'],
    from: 'en',
  };
  const { id } = await gateway.translate(page, SHOP);
  const folder = join(dir, `${id}_shop`);
  const stored = readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);
  const withFree = (bytes: number) =>
    new FileBudget(redis, Object.assign(new DiskBlobs(dir), { freeBytes: async () => bytes }), () => true);

  await withFree(stored / 4 + 1).require('shop', 0, 0);
  await expect(withFree(stored / 4 - 1).require('shop', 0, 0)).rejects.toMatchObject({ code: 'overloaded' });
  await withFree(stored / 4 - 1).require('blog', 0, stored / 8);

  // The real disk is far from full, so the tenant is made to hold more than any disk.
  await redis.hincrby('transplice:stored-files', 'shop', 1e15);
  expect(await gateway.call('POST', '/v1/jobs', { body: page, ...SHOP })).toMatchObject({ status: 503 });
  expect(readdirSync(dir).filter((name) => name.endsWith('_shop'))).toHaveLength(1);
  expect(await gateway.translate(page, BLOG)).toMatchObject({ status: 'completed' });

  await gateway.call('DELETE', `/v1/jobs/${id}`, SHOP);
  expect(await gateway.translate(page, SHOP)).toMatchObject({ status: 'completed' });
});
