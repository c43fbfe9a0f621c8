import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { TranspliceClient, type Catalog } from '../../src/client/index.js';
import { startGateway, type Gateway } from '../support/gateway.js';
import { endedBy, eventually } from '../support/lifetime.js';

const keep = endedBy(afterAll);
const GOOD = '\uFEFFsourceLocale: en\ntargetLocales: [es, no]\n';
let file: string | number = GOOD;
let gateway: Gateway;
let catalog: Catalog;

beforeAll(async () => {
  const host = createServer((request, response) => {
    if (request.headers['private-token'] !== 'secret') response.writeHead(401).end();
    else if (typeof file === 'number') response.writeHead(file).end();
    else response.end(file);
  });
  await once(host.listen(0, '127.0.0.1'), 'listening');
  await keep(Promise.resolve(host));
  const url = `http://127.0.0.1:${(host.address() as AddressInfo).port}/app.yaml?token=secret`;
  const settingsFrom = [{ name: 'app', url, headers: { 'private-token': 'secret' }, intervalSeconds: 0.05 }];
  gateway = await keep(startGateway({ config: { defaultProvider: 'pseudo', catalogs: { settingsFrom } } }));
  catalog = new TranspliceClient(gateway).catalog('app');
});

async function serveGoodFile() {
  file = GOOD;
  await eventually(async () =>
    expect(await catalog.status()).toMatchObject({ targetLocales: ['es', 'no'], remoteSettings: { error: null } }),
  );
}

test('the file makes the catalog, and a locale added to it is translated', async () => {
  await serveGoodFile();
  await catalog.addPhrase('Hello');
  file = '{"sourceLocale": "en", "targetLocales": ["es", "de"], "provider": "pseudo"}';
  await eventually(async () =>
    expect(await catalog.status()).toMatchObject({ provider: 'pseudo', coverage: { de: { current: 1 } } }),
  );
  await expect(catalog.configure({ sourceLocale: 'en', targetLocales: [] })).rejects.toMatchObject({
    code: 'catalog_conflict',
  });
});

test('a file for a tenant that has no key stops start-up', async () => {
  const config = {
    apiKeys: [{ tenant: 'shop', key: 'k' }],
    catalogs: { settingsFrom: [{ name: 'app', url: `${gateway.url}/app.yaml` }] },
  };
  await expect(startGateway({ config })).rejects.toThrow('Set its "tenant" to one of: shop');
});

test.each([
  [404, 'status 404'],
  ['targetLocales: [es', 'not valid JSON or YAML'],
  ['', 'The file is not valid'],
  ['sourceLocale: en\ntargetLocales: [cn]', 'Did you mean "zh"'],
  ['sourceLocale: en\ntargetLocales: []\nprovider: nobody', 'nobody'],
  [`sourceLocale: en\ntargetLocales: []\n#${'x'.repeat(100_000)}`, 'cannot be fetched'],
])('a bad file leaves the last good settings in force, and says why (%#)', async (bad, reason) => {
  await serveGoodFile();
  file = bad;
  await eventually(async () => expect((await catalog.status()).remoteSettings!.error).toContain(reason));
  expect((await catalog.status()).targetLocales).toEqual(['es', 'no']);
  expect(gateway.log()).not.toContain('secret');
});
