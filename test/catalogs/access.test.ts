import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { startBrowser } from '../support/browser.js';
import { startGateway, type Gateway } from '../support/gateway.js';
import { endedBy } from '../support/lifetime.js';
import { newCatalog } from './setup.js';

const keep = endedBy(afterAll);
const APP = '/v1/catalogs/app';
const READS = ['/bundles/es', '/phrases/a', '/phrases', '/changes'];
const config = { defaultProvider: 'pseudo' };

describe('with keys', () => {
  let gateway: Gateway;

  beforeAll(async () => {
    const apiKeys = [
      { tenant: 'shop', key: 'full' },
      { tenant: 'shop', key: 'public', readCatalogs: ['app'] },
      { tenant: 'rival', key: 'rival' },
    ];
    gateway = await keep(startGateway({ config: { ...config, apiKeys } }));
    for (const name of ['app', 'secret'])
      await (await newCatalog(gateway, { name, targetLocales: [] }, 'full')).addPhrase({ id: 'a', text: 'Hello' });
  });

  test.each(READS)(
    "%s is read with a read-only key, in a header or in the URL, and for that key's catalogs only",
    async (path) => {
      const statusOf = async (url: string, key?: string) => (await gateway.call('GET', url, { key })).status;
      expect(await statusOf(APP + path, 'public')).toBe(200);
      expect(await statusOf(`${APP}${path}?key=public`)).toBe(200);
      expect(await statusOf(APP + path)).toBe(401);
      expect(await statusOf(`${APP}${path}?key=full`)).toBe(403);
      expect(await statusOf(`/v1/catalogs/secret${path}`, 'public')).toBe(403);
      expect(await statusOf(APP + path, 'rival')).toBe(404);
    },
  );

  test('a read-only key reaches no other call of the whole API', async () => {
    const { paths } = (await gateway.call('GET', '/openapi.json')).json;
    const reached: string[] = [];
    for (const [path, methods] of Object.entries<Record<string, { security: unknown[] }>>(paths)) {
      for (const [method, { security }] of Object.entries(methods)) {
        if (security.length === 0 || path.endsWith('/events')) continue;
        const url = path
          .replace('{name}', 'app')
          .replace('{locale}', 'es')
          .replace(/\{\w+\}/g, 'a');
        const headers = { apikey: 'public', ...(path.startsWith('/v2') && { authorization: 'DeepL-Auth-Key public' }) };
        if ((await gateway.call(method.toUpperCase(), url, { key: 'public', headers })).status !== 403)
          reached.push(`${method} ${url}`);
      }
    }
    expect(reached.sort()).toEqual(READS.map((path) => `get ${APP}${path}`).sort());
  });

  test('a page of another site reads the catalog, hears its events, and can do nothing else', async () => {
    const site = createServer((_request, response) =>
      response.setHeader('content-type', 'text/html').end('<title>Shop</title>'),
    );
    await once(site.listen(0, '127.0.0.1'), 'listening');
    await keep(Promise.resolve(site));
    const { page } = await (
      await keep(startBrowser())
    ).open(`http://127.0.0.1:${(site.address() as AddressInfo).port}`);
    const seen = await page.evaluate(`(async (url) => {
      const call = (path, key, init) => fetch(url + path, { ...init, headers: { authorization: 'Bearer ' + key } });
      const bundle = await call('/bundles/en?v=3', 'public');
      const events = new EventSource(url + '/events?key=public');
      const heard = new Promise((resolve) => events.addEventListener('version', ({ data }) => resolve(JSON.parse(data).version)));
      return {
        bundle: await bundle.json(),
        etag: bundle.headers.has('etag'),
        event: await heard,
        refusal: (await (await call('/bundles/en', 'wrong')).json()).code,
        write: await call('/phrases/a', 'full', { method: 'DELETE' }).catch(() => 'blocked'),
      };
    })(${JSON.stringify(gateway.url + APP)})`);
    expect(seen).toEqual({ bundle: { a: 'Hello' }, etag: true, event: 2, refusal: 'unauthorized', write: 'blocked' });
    expect(gateway.log()).not.toContain('key=');
  });
});

test('a gateway without keys turns away every foreign page but a listed one, and that one may only read catalogs', async () => {
  const gateway = await keep(
    startGateway({ config: { ...config, catalogs: { allowedOrigins: ['https://Shop.example:443/'] } } }),
  );
  await (await newCatalog(gateway, { name: 'app' })).addPhrase({ id: 'a', text: 'Hello' });
  const from = (origin: string, method: string, path: string, more = {}) =>
    gateway.call(method, path, { headers: { origin, ...more } });
  const listed = 'https://shop.example';
  const read = await from(listed, 'GET', `${APP}/bundles/es`);
  expect([read.status, read.headers.get('access-control-allow-origin'), read.headers.get('vary')]).toEqual([
    200,
    listed,
    'Origin',
  ]);
  const refused = await Promise.all([
    from('https://other.example', 'GET', `${APP}/bundles/es`),
    from('https://other.example', 'OPTIONS', `${APP}/bundles/es`, { 'access-control-request-method': 'GET' }),
    from(listed, 'OPTIONS', `${APP}/phrases/a`, { 'access-control-request-method': 'DELETE' }),
    from(listed, 'POST', `${APP}/phrases`),
    from(listed, 'POST', `${APP}/missing`),
    from(listed, 'GET', '/v1/jobs'),
  ]);
  for (const { status, headers } of refused)
    expect([status, headers.get('access-control-allow-origin')]).toEqual([403, null]);
});
