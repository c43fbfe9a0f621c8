// Each vendor's own SDK calls our local server. That it can read the reply checks the server, and its request checks ours.
// Every SDK is given its address and its credentials, so that it looks for neither.
import { TranslateClient, TranslateTextCommand, paginateListLanguages } from '@aws-sdk/client-translate';
import createAzureClient from '@azure-rest/ai-translation-text';
import google from '@google-cloud/translate';
import { DeepLClient } from 'deepl-node';
import OpenAI from 'openai';
import { amazon } from '../support/vendors/amazon.js';
import { azure } from '../support/vendors/azure.js';
import { deepl, fieldsOf } from '../support/vendors/deepl.js';
import { googleV2, googleV3 } from '../support/vendors/google.js';
import { openai } from '../support/vendors/openai.js';
import { KEY, type Vendor, type VendorRequest } from '../support/vendors/vendor.js';
import { ask, closeAfterTest, connect, folder } from './setup.js';

const TEXT = '<g1>Tea</g1> &amp; 山';
const TRANSLATION = '<g1>TEA</g1> &amp; 山';

/** The server has had our request and then the SDK's. They must agree in all that `read` gives, and in these headers. */
function expectSameRequest({ requests }: Vendor, headerNames: string[], read = queryAndJson) {
  const [ours, theirs] = requests.map((request) => ({
    method: request.method,
    path: request.url.pathname,
    headers: headerNames.map((name) => request.headers[name]),
    content: read(request),
  }));
  expect(requests).toHaveLength(2);
  expect(theirs.headers).not.toContain(undefined);
  expect(ours).toEqual(theirs);
}

function queryAndJson({ url, body }: VendorRequest): unknown {
  return [Object.fromEntries(url.searchParams), JSON.parse(body)];
}

test("DeepL's SDK makes the request that we make", async () => {
  const { vendor, provider } = await connect(deepl);
  const options = { formality: 'more', context: 'A shop', glossaryId: 'g-1' } as const;
  await provider.translate(ask([TEXT], { to: 'pt', markup: true, options }));

  const sdk = new DeepLClient(KEY, { serverUrl: vendor.url, maxRetries: 0 });
  const [{ text }] = await sdk.translateText([`<root>${TEXT}</root>`], 'en', 'pt-BR', {
    formality: 'prefer_more',
    context: 'A shop',
    glossary: 'g-1',
    preserveFormatting: true,
    tagHandling: 'xml',
    tagHandlingVersion: 'v2',
    outlineDetection: false,
    splittingTags: ['p'],
  });
  expect(text).toBe(`<root>${TRANSLATION}</root>`);
  expect((await sdk.getTargetLanguages()).map(({ code }) => code)).toContain('pt-BR');

  // It sends a form, where we send JSON, and always asks for the billed characters. Codes may be in any case.
  const asInForm = (name: string, value: unknown) =>
    name.endsWith('_lang') ? String(value).toUpperCase() : String(typeof value === 'boolean' ? Number(value) : value);
  expectSameRequest(vendor, ['authorization'], ({ body }) =>
    Object.entries(fieldsOf(body))
      .filter(([name]) => name !== 'show_billed_characters')
      .map(([name, value]) => `${name}=${asInForm(name, value)}`)
      .sort(),
  );
});

test("Azure's SDK makes the request that we make", async () => {
  const { vendor, provider } = await connect(azure, { category: 'tea' });
  await provider.translate(ask([TEXT], { to: 'zh', markup: true }));

  const sdk = createAzureClient(vendor.url, { key: KEY, region: 'westeurope' }, { allowInsecureConnection: true });
  const { body } = await sdk.path('/translate').post({
    body: [{ text: TEXT }],
    queryParameters: { from: 'en', to: 'zh-Hans', textType: 'html', category: 'tea' },
  });
  expect(body).toEqual([{ translations: [{ text: TRANSLATION, to: 'zh-Hans' }] }]);
  // Azure's reference writes "Text" and its SDK "text".
  expectSameRequest(vendor, ['ocp-apim-subscription-key', 'ocp-apim-subscription-region'], (request) =>
    queryAndJson({ ...request, body: request.body.replace('"Text"', '"text"') }),
  );
});

test("Google's SDK for v2 makes the request that we make", async () => {
  const { vendor, provider } = await connect(googleV2);
  await provider.translate(ask([TEXT], { to: 'zh-Hant', markup: true }));

  // Its option for another endpoint insists on HTTPS.
  const sdk = Object.assign(new google.v2.Translate({ key: KEY }), { baseUrl: `${vendor.url}/language/translate/v2` });
  const [texts] = await sdk.translate([TEXT], { from: 'en', to: 'zh-TW', format: 'html' });
  expect(texts).toEqual([TRANSLATION]);
  expect((await sdk.getLanguages())[0].map(({ code }) => code)).toContain('zh-TW');
  // It puts the key in the query, which we keep out of URLs.
  expectSameRequest(vendor, ['content-type'], ({ url, headers, body }) => [
    headers['x-goog-api-key'] ?? url.searchParams.get('key'),
    JSON.parse(body),
  ]);
});

test("Google's SDK for v3 makes the request that we make", async () => {
  const { vendor, provider } = await connect(googleV3(folder), { location: 'us-central1' });
  await provider.translate(ask([TEXT], { markup: true, options: { glossaryId: 'tea' } }));

  // In place of Google's own authentication, which would search this machine and its network for credentials.
  const auth = {
    getClient: async () => auth,
    fetch(url: string, { method, headers, body }) {
      expect(new URL(url).origin).toBe(vendor.url);
      return fetch(url, { method, body, headers: [...headers, ['authorization', `Bearer ${KEY}`]] });
    },
  };
  const { hostname, port } = new URL(vendor.url);
  const sdk = new google.v3.TranslationServiceClient({
    fallback: true,
    protocol: 'http',
    apiEndpoint: hostname,
    port: Number(port),
    auth: auth as never,
  });
  const parent = sdk.locationPath('shop', 'us-central1');
  const glossary = sdk.glossaryPath('shop', 'us-central1', 'tea');
  const [reply] = await sdk.translateText({
    parent,
    contents: [TEXT],
    sourceLanguageCode: 'en',
    targetLanguageCode: 'es',
    mimeType: 'text/html',
    glossaryConfig: { glossary },
  });
  expect(reply.glossaryTranslations![0].translatedText).toBe(`${TRANSLATION} by ${glossary}`);
  const [{ languages }] = await sdk.getSupportedLanguages({ parent });
  expect(languages![0]).toMatchObject({ languageCode: 'en', supportSource: true, supportTarget: true });
  // It writes an empty map where there are no labels.
  expectSameRequest(vendor, ['authorization', 'content-type'], ({ body }) => ({ labels: {}, ...JSON.parse(body) }));
});

test("Amazon's SDK makes the request that we make, and knows the server's refusal by name", async () => {
  const { vendor, provider } = await connect(amazon);
  await provider.translate(
    ask([TEXT], { from: undefined, to: 'pt', markup: true, options: { formality: 'less', glossaryId: 'tea' } }),
  );

  const client = new TranslateClient({
    endpoint: vendor.url,
    region: 'eu-west-1',
    credentials: { accessKeyId: 'AKIDLOCAL', secretAccessKey: KEY },
    // "auto", which a profile could set, asks the machine's metadata service.
    defaultsMode: 'standard',
    maxAttempts: 1,
  });
  closeAfterTest({ close: async () => client.destroy() });
  const send = (Text: string) =>
    client.send(
      new TranslateTextCommand({
        Text,
        SourceLanguageCode: 'auto',
        TargetLanguageCode: 'pt',
        TerminologyNames: ['tea'],
        Settings: { Formality: 'INFORMAL' },
      }),
    );
  expect(await send(TEXT)).toMatchObject({ TranslatedText: TRANSLATION, SourceLanguageCode: 'en' });
  expectSameRequest(vendor, ['x-amz-target', 'content-type']);

  await expect(send('xyzzy')).rejects.toMatchObject({ name: 'DetectedLanguageLowConfidenceException' });
  const codes: unknown[] = [];
  for await (const page of paginateListLanguages({ client }, {}))
    codes.push(...page.Languages!.map((each) => each.LanguageCode));
  expect(codes).toEqual(expect.arrayContaining(['en', 'zh-TW']));
});

test("OpenAI's SDK makes the request that we make, and reads the server's refusals", async () => {
  const { vendor, provider } = await connect(openai);
  await provider.translate(ask([TEXT], { markup: true }));

  const sdk = new OpenAI({ baseURL: `${vendor.url}/v1`, apiKey: KEY, maxRetries: 0 });
  const { messages } = JSON.parse(vendor.requests[0].body);
  const create = () =>
    sdk.chat.completions.create({ model: 'small', messages, temperature: 0, response_format: { type: 'json_object' } });
  expect(JSON.parse((await create()).choices[0].message.content!).items).toMatchObject([{ text: TRANSLATION }]);
  expectSameRequest(vendor, ['authorization', 'content-type']);

  vendor.replyInOrder(...openai.refusals.provider_quota_exceeded);
  await expect(create()).rejects.toMatchObject({ status: 429, code: 'insufficient_quota' });
});
