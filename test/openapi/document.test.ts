import { validate } from '@readme/openapi-parser';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { startBrowser } from '../support/browser.js';
import { endedBy } from '../support/lifetime.js';
import { sharedGateway } from '../support/shared-gateway.js';

const shared = sharedGateway({ engine: {} }, { apiKeys: [{ key: 'key-of-the-shop-0123' }] });
const keep = endedBy(afterEach);
const readDocument = async () => (await shared.gateway.call('GET', '/openapi.json')).json;

test('the document is valid OpenAPI 3.1, and needs no key', async () => {
  const document = await readDocument();
  const ajv = new Ajv2020();

  expect(document.openapi).toBe('3.1.0');
  expect(
    Object.keys(document.components.schemas).filter((name) => !ajv.validateSchema(document.components.schemas[name])),
  ).toEqual([]);
  expect(await validate(document)).toMatchObject({ valid: true, warnings: [] });
});

test('an operation asks for a key exactly when the document says so, in the header that it names', async () => {
  const { paths, components } = await readDocument();
  const PREFIXES: Record<string, string> = { BearerKey: 'Bearer ', DeepLKey: 'DeepL-Auth-Key ', IntentoKey: '' };

  for (const [template, methods] of Object.entries<object>(paths)) {
    for (const [method, { security }] of Object.entries(methods)) {
      const refused = async (headers = {}) =>
        [401, 403].includes(
          (await shared.gateway.call(method.toUpperCase(), template.replace(/[{}]/g, ''), { headers })).status,
        );
      const [scheme] = Object.keys(security[0] ?? {});
      const key = scheme && {
        [components.securitySchemes[scheme].name ?? 'Authorization']: `${PREFIXES[scheme]}key-of-the-shop-0123`,
      };
      expect([method, template, await refused(), await refused(key)]).toEqual([
        method,
        template,
        Boolean(scheme),
        false,
      ]);
    }
  }
});

test('the page shows every operation, links to its schemas, fits a phone and loads nothing else', async () => {
  const { paths, webhooks } = await readDocument();
  const url = `${shared.gateway.url}/docs`;
  const browser = await keep(startBrowser());
  const { page, requests, errors } = await browser.open(url, { viewport: { width: 375, height: 700 } });

  await page.locator('#getJob').getByRole('link', { name: 'Job', exact: true }).click();

  expect(await page.locator(':target').innerText()).toContain('sentCharacters');
  const found = await page.evaluate(() => ({
    ids: [...document.querySelectorAll('[id]')].map(({ id }) => id),
    links: [...document.querySelectorAll('a[href^="#"]')].map((link) => link.getAttribute('href')!.slice(1)),
    width: document.documentElement.scrollWidth,
  }));
  const operations = Object.values<object>({ ...paths, ...webhooks }).flatMap(Object.values);
  expect(found.ids).toEqual(
    expect.arrayContaining([...found.links, ...operations.map(({ operationId }) => operationId)]),
  );
  expect(new Set(found.ids).size).toBe(found.ids.length);
  expect(found.width).toBeLessThanOrEqual(375);
  expect({ requests, errors }).toEqual({ requests: [url], errors: [] });
});
