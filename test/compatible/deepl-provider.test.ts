import { MAX_CONTEXT_LENGTH } from '../../src/jobs/model/request.js';
import { startGateway } from '../support/gateway.js';
import { endedBy } from '../support/lifetime.js';
import { sentences } from '../support/shared-gateway.js';
import { amazon } from '../support/vendors/amazon.js';
import { deepl } from '../support/vendors/deepl.js';
import { startVendor, type Vendor } from '../support/vendors/vendor.js';

const keep = endedBy(afterAll);
let gateway: Awaited<ReturnType<typeof startGateway>>;
let vendor: Vendor;

beforeAll(async () => {
  vendor = await keep(startVendor(deepl));
  const providers = {
    main: vendor.entry,
    small: { ...vendor.entry, limits: { maxItemLength: 60, maxTotalLength: 150 } },
    amazon: (await keep(startVendor(amazon))).entry,
  };
  gateway = await keep(startGateway({ config: { defaultProvider: 'main', providers } }));
});
beforeEach(() => void vendor.requests.splice(0));

const translate = (fields: object) =>
  gateway.call('POST', '/v2/translate', { body: { text: 'Hello', source_lang: 'FR', target_lang: 'DE', ...fields } });
const bodies = () => vendor.requests.map(({ body }) => JSON.parse(body));

test.each([
  ['main', 'DE', 'more', 200],
  ['main', 'EN-GB', 'more', 400],
  ['main', 'ZH', 'less', 400],
  ['main', 'EN-GB', 'prefer_more', 200],
  ['amazon', 'PT', 'more', 200],
  ['amazon', 'PT-BR', 'more', 400],
])('at %s, %s with the formality %s is answered with %i', async (provider, target_lang, formality, status) => {
  const answer = await translate({ provider, target_lang, formality });
  expect(answer.status).toBe(status);
  if (status === 400) expect(answer.json.message).toContain(`"prefer_${formality}"`);
});

test('each target says whether it has formality', async () => {
  const { json } = await gateway.call('GET', '/v2/languages?type=target');
  const formal = json.filter(({ supports_formality }) => supports_formality).map(({ language }) => language);
  expect(formal).toEqual(['DE', 'DE-CH', 'ES', 'ES-419', 'FR', 'FR-CA', 'PT-BR', 'PT-PT']);
});

test('a long context arrives whole, in requests that keep within the size limit', async () => {
  const context = '川'.repeat(MAX_CONTEXT_LENGTH);
  expect((await translate({ text: sentences(2000).join(' '), context })).status).toBe(200);
  expect(new Set(bodies().map((body) => body.context))).toEqual(new Set([context]));
  expect(Math.max(...vendor.requests.map(({ body }) => Buffer.byteLength(body)))).toBeLessThanOrEqual(131_072);
});

test('a context past the limit is refused, unless no provider would be given it', async () => {
  const context = 'x'.repeat(MAX_CONTEXT_LENGTH + 1);
  expect((await translate({ context })).json.message).toContain(`"context" has more than ${MAX_CONTEXT_LENGTH}`);
  expect((await translate({ context, provider: 'amazon' })).status).toBe(200);
});

test("the root tags count toward an operator's own limits", async () => {
  const text = `<p><b>Go</b> ${'on and '.repeat(40)}on</p>${sentences(20)
    .map((each) => `<p><i>So</i> ${each}</p>`)
    .join('')}`;
  expect((await translate({ text, tag_handling: 'html', provider: 'small' })).status).toBe(200);
  expect(bodies()[0].text[0]).toContain('<root>');
  for (const { text: sent } of bodies()) {
    expect(Math.max(...sent.map((each) => each.length))).toBeLessThanOrEqual(60);
    expect(sent.join('').length).toBeLessThanOrEqual(150);
  }
});
