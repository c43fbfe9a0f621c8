import { execFile } from 'node:child_process';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import type { ApiDocument } from '../../src/http/openapi/document.js';
import { forFile } from '../production/setup.js';
import { cleanEnvironment, CLI, startGateway, type Gateway } from '../support/gateway.js';
import { eventually } from '../support/lifetime.js';
import { startRedis } from '../support/redis.js';

const SHOP_KEYS = [
  { tenant: 'shop', name: 'old', key: 'old-secret', expiresAt: '2020-01-31' },
  { tenant: 'shop', name: 'browser', key: 'browser-secret', readCatalogs: ['web'] },
  { tenant: 'shop', name: 'app', key: 'app-secret', scope: 'submit', expiresAt: '2999-01-01T12:00:00+02:00' },
  { tenant: 'shop', name: 'admin', key: 'admin-secret' },
  { tenant: 'shop', name: 'spare', key: 'spare-secret' },
];
const APP = { key: 'app-secret' };

/** Every call but a GET that a `submit` key may make. Before adding one, be sure that it changes nothing but jobs. */
const OPEN_TO_APPS = [
  'POST /ai/text/translate',
  'POST /v1/catalogs/{name}/export',
  'POST /v1/catalogs/{name}/lookup',
  'POST /v1/catalogs/{name}/past',
  'POST /v1/datasets/{name}/export',
  'POST /v1/datasets/{name}/needed-files',
  'POST /v1/jobs',
  'POST /v1/jobs/retry',
  'POST /v1/jobs/{id}/cancel',
  'POST /v1/jobs/{id}/retry',
  'POST /v1/jobs/{id}/webhook',
  'POST /v1/plans',
  'POST /v2/document',
  'POST /v2/document/{id}',
  'POST /v2/document/{id}/result',
  'POST /v2/languages',
  'POST /v2/translate',
  'POST /v2/usage',
];

let one: Gateway;
let other: Gateway;

beforeAll(async () => {
  const { url: redisUrl } = await forFile(startRedis());
  const config = { apiKeys: SHOP_KEYS, defaultProvider: 'pseudo', timings: { keySweepMs: 100 } };
  const withOperator = { ...config, apiKeys: [...SHOP_KEYS, { tenant: 'it', key: 'it-secret', operator: true }] };
  [one, other] = await Promise.all([
    forFile(startGateway({ config, redisUrl, key: 'admin-secret' })),
    forFile(startGateway({ config: withOperator, redisUrl, role: 'api', key: 'admin-secret' })),
  ]);
});

/** In the way of the API that the path belongs to. */
function callWith(key: string, method: string, path: string) {
  const authorization = `${/^\/v[23]\//.test(path) ? 'DeepL-Auth-Key' : 'Bearer'} ${key}`;
  return one.call(method, path, { headers: { authorization, apikey: key } });
}

test('of all routes, a submit key may call only those that read or work on jobs', async () => {
  const { paths } = (await one.call('GET', '/openapi.json')).json as ApiDocument;
  const calls = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => [method.toUpperCase(), path] as const),
  );
  const refused: string[] = [];
  for (const [method, path] of calls) {
    const { status, text } = await callWith(APP.key, method, path.replace(/\{\w+\}/g, 'x'));
    if (status === 403 && text.includes('scope: submit')) refused.push(`${method} ${path}`);
    else expect([path, status === 401 || status === 403]).toEqual([path, false]);
  }

  const writes = calls.filter(([method]) => method !== 'GET').map((call) => call.join(' '));
  expect(refused).toEqual(writes.filter((call) => !OPEN_TO_APPS.includes(call)));
  expect(writes).toEqual(expect.arrayContaining([...OPEN_TO_APPS, 'DELETE /v1/memory', 'DELETE /v2/glossaries/{id}']));
});

test('a submit key translates and reads a catalog, which it cannot erase', async () => {
  await one.call('PUT', '/v1/catalogs/web', { body: { sourceLocale: 'en', targetLocales: [] } });

  expect(await one.translate({ text: 'Hello' }, APP)).toMatchObject({ status: 'completed' });
  expect(await one.call('DELETE', '/v1/catalogs/web', APP)).toMatchObject({ status: 403, json: { code: 'forbidden' } });
  expect(await one.call('GET', '/v1/catalogs/web', APP)).toMatchObject({ status: 200 });
});

test('a submit key cannot replace what the memory holds, in a small job or a large one', async () => {
  for (const text of ['Hello', 'Hello. '.repeat(20_000)]) {
    const body = { text, from: 'en', to: 'es', memory: 'refresh' };
    expect(await one.call('POST', '/v1/jobs', { body, ...APP })).toMatchObject({
      status: 403,
      json: { field: 'memory' },
    });
  }
});

test.each([
  ['/v1/jobs', 401],
  ['/v1/catalogs/web/changes', 401],
  ['/v2/usage', 403],
  ['/ai/text/translate', 403],
])('%s tells the holder of an expired key when it expired', async (path, status) => {
  expect(await callWith('old-secret', 'GET', path)).toMatchObject({
    status,
    text: expect.stringContaining('expired at 2020-01-31T00:00:00.000Z'),
  });
});

test("a key's last use is seen at another process, and the key itself never", async () => {
  const spare = async () => (await other.call('GET', '/v1/keys')).json.keys.at(-1);
  expect(await spare()).toMatchObject({ name: 'spare', scope: 'full', lastUsedAt: null, current: false });

  const before = Date.now();
  await one.call('GET', '/v1/jobs', { key: 'spare-secret' });

  await eventually(async () => expect(Date.parse((await spare()).lastUsedAt)).toBeGreaterThanOrEqual(before));
  expect((await other.call('GET', '/v1/keys')).text).not.toContain('secret');
});

test('a key lists those of its tenant, an operator all, and a submit key only itself', async () => {
  const seenBy = async (key: string) => (await other.call('GET', '/v1/keys', { key })).json.keys;

  expect(await seenBy('admin-secret')).toMatchObject(SHOP_KEYS.map(({ name }) => ({ name, expired: name === 'old' })));
  expect(await seenBy('it-secret')).toHaveLength(SHOP_KEYS.length + 1);
  expect(await seenBy(APP.key)).toMatchObject([{ name: 'app', expiresAt: '2999-01-01T10:00:00.000Z', current: true }]);
});

test('the command lists the keys, and of those in the file takes one that can do anything', async () => {
  const env = cleanEnvironment({ TRANSPLICE_CONFIG: one.configFile, TRANSPLICE_DATA_DIR: dirname(one.configFile) });
  const { stdout } = await promisify(execFile)(process.execPath, [CLI, 'keys'], { env });

  expect(stdout).toMatch(/^admin \(this key\) +key-\w{8} +shop +full +never +\d{4}-/m);
  expect(stdout).toMatch(/^old .* 2020-01-31 00:00 \(expired\) +never/m);
});
