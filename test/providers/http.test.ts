import { execFile, execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { HttpClient } from '../../src/engines/http.js';
import { amazon } from '../support/vendors/amazon.js';
import { deepl } from '../support/vendors/deepl.js';
import { googleV3 } from '../support/vendors/google.js';
import { startProxy } from '../support/vendors/proxy.js';
import { startVendor } from '../support/vendors/vendor.js';
import { ask, BARE, closeAfterTest, connect, failureOf, folder, registryOf } from './setup.js';

test.each([
  [{ 'retry-after': '7' }, 7000],
  [{ 'retry-after': '7', 'retry-after-ms': '250' }, 250],
  [{ 'retry-after': 'Wed, 21 Oct 2015 07:28:00 GMT' }, 0],
  [{ 'retry-after': 'soon' }, undefined],
  [{}, undefined],
])('a 429 with %j asks for a wait of %s ms', async (headers, retryAfterMs) => {
  const { vendor, provider } = await connect(deepl);
  vendor.replyInOrder({ status: 429, headers });
  expect(await failureOf(provider.translate(ask(['Hi'])))).toMatchObject({ kind: 'throttled', retryAfterMs });
});

test('a redirect is not followed, so the key and the text go nowhere else', async () => {
  const { vendor, provider } = await connect(deepl);
  const elsewhere = closeAfterTest(await startVendor(deepl));
  vendor.replyInOrder({ status: 307, headers: { location: `${elsewhere.url}/v2/translate` } });
  expect((await failureOf(provider.translate(ask(['Hi'])))).message).toContain('redirects are not followed');
  expect(elsewhere.requests).toEqual([]);
});

test.each(['directly', 'through a proxy'])('a huge reply is given up, %s', async (way) => {
  const [vendor, proxy] = [closeAfterTest(await startVendor(deepl)), closeAfterTest(await startProxy())];
  const http = closeAfterTest(new HttpClient(way === 'directly' ? {} : { HTTP_PROXY: proxy.address }));
  vendor.replyInOrder({ body: `"${'a'.repeat(17 * 2 ** 20)}"` });
  expect((await failureOf(http.json({ url: vendor.url }))).message).toBe('The reply is larger than 16 MB.');
});

test('closing the registry ends a call in flight', async () => {
  const vendor = closeAfterTest(await startVendor(deepl));
  const registry = await registryOf({ main: vendor.entry });
  vendor.replyInOrder('stall');
  const failure = failureOf(registry.choose().translate(ask(['Hi'])));
  await registry.close();
  expect(await failure).toMatchObject({ kind: 'transient', message: 'The gateway is shutting down.' });
});

test('a proxy variable that is no URL stops start-up without being quoted', () => {
  expect(() => new HttpClient({ HTTPS_PROXY: 'http://me:secret@' })).toThrow(/^HTTPS_PROXY must be a URL such as \S+$/);
});

// Node reads NODE_EXTRA_CA_CERTS once, as it starts, so these run the built code in a process of their own.
describe('behind a proxy and a private CA', () => {
  const [key, cert] = [join(folder, 'tls.key'), join(folder, 'tls.crt')];
  const startTls = async (protocol) =>
    closeAfterTest(await startVendor(protocol, { key: readFileSync(key), cert: readFileSync(cert) }));

  beforeAll(() => {
    const options = 'req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=vendor -addext subjectAltName=IP:127.0.0.1';
    execFileSync('openssl', [...options.split(' '), '-keyout', key, '-out', cert], { stdio: 'ignore' });
  });

  async function check(entry: unknown, env: NodeJS.ProcessEnv) {
    const script = `
      import { readProviderConfigs } from './dist/src/engines/provider-config.js';
      import { ProviderRegistry } from './dist/src/engines/registry.js';
      import { checkProvider } from './dist/src/engines/check-provider.js';
      const registry = await ProviderRegistry.create(readProviderConfigs({ main: ${JSON.stringify(entry)} }, process.env, '.'));
      console.log(JSON.stringify(await checkProvider(registry.choose())));
      await registry.close();`;
    const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script], {
      env: { ...BARE, HOME: folder, ...env },
    });
    return JSON.parse(stdout);
  }

  test('an unknown CA is refused, with the cure', async () => {
    const vendor = await startTls(deepl);
    expect(await check(vendor.entry, {})).toMatchObject({
      ok: false,
      error: expect.stringContaining('NODE_EXTRA_CA_CERTS'),
    });
  });

  test('HTTP_PROXY is used with its password, and NO_PROXY goes around it', async () => {
    const [vendor, proxy] = [closeAfterTest(await startVendor(deepl)), closeAfterTest(await startProxy())];
    const HTTP_PROXY = `http://me:pw@${proxy.address}`;
    expect(await check(vendor.entry, { HTTP_PROXY, NO_PROXY: 'example.org, 127.0.0.1' })).toMatchObject({ ok: true });
    expect(proxy.seen).toEqual([]);
    expect(await check(vendor.entry, { HTTP_PROXY })).toMatchObject({ ok: true });
    expect(proxy.seen).toContainEqual({
      method: 'POST',
      target: `${vendor.url}/v2/translate`,
      authorization: `Basic ${btoa('me:pw')}`,
    });
  });

  test("Google's token call goes through HTTPS_PROXY too", async () => {
    const protocol = googleV3(folder);
    const [tokens, vendor, proxy] = [
      await startTls(protocol),
      await startTls(protocol),
      closeAfterTest(await startProxy()),
    ];
    expect(
      await check({ ...tokens.entry, url: vendor.url }, { HTTPS_PROXY: proxy.address, NODE_EXTRA_CA_CERTS: cert }),
    ).toMatchObject({ ok: true });
    expect(new Set(proxy.seen.map(({ target }) => `https://${target}`))).toEqual(new Set([tokens.url, vendor.url]));
  });

  test("Amazon's call for a role's credentials goes through HTTPS_PROXY too", async () => {
    const [sts, vendor, proxy] = [await startTls(amazon), await startTls(amazon), closeAfterTest(await startProxy())];
    writeFileSync(join(folder, 'identity'), 'web-identity');
    const result = await check(
      { type: 'amazon', region: 'eu-west-1', url: vendor.url },
      {
        HTTPS_PROXY: proxy.address,
        NODE_EXTRA_CA_CERTS: cert,
        AWS_EC2_METADATA_DISABLED: 'true',
        AWS_ENDPOINT_URL_STS: sts.url,
        AWS_ROLE_ARN: 'arn:aws:iam::123456789012:role/translate',
        AWS_WEB_IDENTITY_TOKEN_FILE: join(folder, 'identity'),
      },
    );
    expect(result).toMatchObject({ ok: true });
    expect(vendor.requests[0].headers['x-amz-security-token']).toBe('session');
    expect(new Set(proxy.seen.map(({ target }) => `https://${target}`))).toEqual(new Set([sts.url, vendor.url]));
  });
});
