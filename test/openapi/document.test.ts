import { validate } from '@readme/openapi-parser';
import { Ajv2020 } from 'ajv/dist/2020.js';
import type { ApiDocument, Content } from '../../src/http/openapi/document.js';
import { EXAMPLES } from '../../src/http/openapi/examples.js';
import { startBrowser } from '../support/browser.js';
import { endedBy } from '../support/lifetime.js';
import { sharedGateway } from '../support/shared-gateway.js';
import { checkAgainstDocument } from './conformance.js';

const shared = sharedGateway({ engine: {} }, { apiKeys: [{ key: 'key-of-the-shop-0123' }] });
const keep = endedBy(afterEach);
const readDocument = async () => (await shared.gateway.call('GET', '/openapi.json')).json;

const PREFIXES: Record<string, string> = { BearerKey: 'Bearer ', DeepLKey: 'DeepL-Auth-Key ', IntentoKey: '' };
const keyFor = (scheme: string, { securitySchemes }: ApiDocument['components']) => ({
  [securitySchemes[scheme].name ?? 'Authorization']: `${PREFIXES[scheme]}key-of-the-shop-0123`,
});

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

  for (const [template, methods] of Object.entries<object>(paths)) {
    for (const [method, { security }] of Object.entries(methods)) {
      const refused = async (headers = {}) =>
        [401, 403].includes(
          (await shared.gateway.call(method.toUpperCase(), template.replace(/[{}]/g, ''), { headers })).status,
        );
      const [scheme] = Object.keys(security[0] ?? {});
      const key = scheme && keyFor(scheme, components);
      expect([method, template, await refused(), await refused(key)]).toEqual([
        method,
        template,
        Boolean(scheme),
        false,
      ]);
    }
  }
});

test('every example fits its schema, and a gateway accepts every example of a request', async () => {
  const { document, checkBody } = await checkAgainstDocument(shared.gateway);
  const operations = Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ ...operation, method, path })),
  );
  const examplesIn = (content: Content = {}) =>
    Object.entries(content).flatMap(([type, { examples = {} }]) =>
      Object.values(examples).map(({ value }) => ({ content, type, value })),
    );

  for (const name of Object.keys(EXAMPLES)) {
    const { method, path, security, parameters, requestBody, responses } = operations.find(
      (one) => one.operationId === name,
    )!;
    const requests = examplesIn(requestBody?.content);
    const all = [...requests, ...Object.values(responses).flatMap(({ content }) => examplesIn(content))];
    expect(all).not.toEqual([]);
    for (const { content, type, value } of all) checkBody(content, type, value);

    const url = path.replace(/\{(\w+)\}/g, (_, part) => parameters.find((one) => one.name === part)!.example!);
    for (const { type, value: body } of requests) {
      const query = typeof body === 'string' ? '?to=es' : '';
      const headers = { 'content-type': type, ...keyFor(Object.keys(security[0])[0], document.components) };
      const { status, text } = await shared.gateway.call(method.toUpperCase(), url + query, { body, headers });
      expect([name, status < 300 || text]).toEqual([name, true]);
    }
  }
});

test('the page shows every operation, tries an example, fits a phone and loads nothing from elsewhere', async () => {
  const { paths, webhooks } = await readDocument();
  const { url } = shared.gateway;
  const browser = await keep(startBrowser());
  const { page, requests, errors } = await browser.open(`${url}/docs/`);
  const press = (name: string) => page.getByRole('button', { name, exact: true }).first().click();

  await press('Authorize');
  await page.locator('#auth-bearer-value').fill('key-of-the-shop-0123');
  await press('Apply credentials');
  await press('Close');
  expect(await page.locator('.opblock').count()).toBe(
    Object.values<object>({ ...paths, ...webhooks }).flatMap(Object.values).length,
  );
  await page.getByText('Submit a text, a record, an array or a document').click();
  await press('Try it out');
  await page.getByPlaceholder('wait', { exact: true }).fill('30');
  await press('Execute');
  await page.locator('.live-responses-table').getByText('THE HOUSE IS BIG.').waitFor();

  await page.getByText('Submit a text, a record, an array or a document').click();
  await page.setViewportSize({ width: 375, height: 700 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(375);
  expect(requests.filter((asked) => !asked.startsWith(`${url}/`))).toEqual([]);
  expect(errors).toEqual([]);
});

test('the page runs only its own script', async () => {
  const policyOf = async () => (await shared.gateway.call('GET', '/docs')).headers.get('content-security-policy');
  expect(await policyOf()).toMatch(/^default-src 'none'; script-src 'nonce-[^']+';.*frame-ancestors 'none'/);
  expect(await policyOf()).not.toBe(await policyOf());
});
