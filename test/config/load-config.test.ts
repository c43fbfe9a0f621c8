import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadConfig } from '../../src/config/load-config.js';

const folder = mkdtempSync(join(tmpdir(), 'config-'));
afterAll(() => rmSync(folder, { recursive: true }));

function load(yaml: string | Buffer, env = {}, flags = {}) {
  const config = join(folder, 'transplice.yaml');
  writeFileSync(config, yaml);
  return loadConfig({ config, ...flags }, env);
}

test('no file is needed', () => {
  expect(loadConfig({}, { HOME: '/home/mia', DEEPL_API_KEY: 'abc' })).toMatchObject({
    host: '127.0.0.1',
    port: 8080,
    dataDir: '/home/mia/.local/share/transplice',
    redis: undefined,
    jobs: { retentionSeconds: 7 * 86_400, deadlineSeconds: 86_400 },
    memory: { days: 90 },
    providers: expect.arrayContaining([expect.objectContaining({ name: 'deepl' })]),
  });
});

test('a variable is a value, never YAML, and a key stays as it was typed', () => {
  const yaml =
    'apiKeys:\n  - { tenant: shop, key: "${KEY}" }\n  - key: 0012e3\njobs:\n  maxBacklog: ${MOST}\nwebhooks:\n';
  expect(load(yaml, { KEY: '"#a:{b}$&', MOST: '5', TRANSPLICE_API_KEYS: 'blog:k:1, bare' })).toMatchObject({
    apiKeys: [
      { tenant: 'shop', key: '"#a:{b}$&' },
      { tenant: 'default', key: '0012e3' },
      { tenant: 'blog', key: 'k:1' },
      { tenant: 'default', key: 'bare' },
    ],
    jobs: { maxBacklog: 5 },
  });
});

test('a key without a name gets one that is the same at every start and does not show the key', () => {
  const names = () =>
    load('apiKeys: [{ key: secret-1, name: app }, { key: secret-2 }]', { TRANSPLICE_API_KEYS: 'secret-3' }).apiKeys.map(
      ({ name }) => name,
    );
  expect(names()).toEqual(['app', expect.stringMatching(/^key-[0-9a-f]{8}$/), expect.stringMatching(/^key-/)]);
  expect(new Set([...names(), ...names()]).size).toBe(3);
});

test.each(['utf8', 'utf16le'] as const)('a file saved on Windows as %s reads as a clean one', (encoding) => {
  expect(load(Buffer.from('\uFEFFjobs:\r\n  maxBacklog: 5\r\n', encoding)).jobs.maxBacklog).toBe(5);
});

test.each([
  ['provider: {}', /"provider" is not a known setting. Use one of: defaultProvider, providers/],
  ['jobs: { retention: 5 }', /"jobs.retention" is not a known setting/],
  ['jobs: { maxBacklog: many }', /"jobs.maxBacklog".*number/],
  ['apiKeys: [{ tenant: "a:b", key: k }]', /"apiKeys\[0\].tenant"/],
  ['apiKeys: [{ key: k }, { key: k }]', /listed twice/],
  ['\napiKeys: [{ key: "${NOPE}" }]', /line 2: the variable NOPE is not set/],
  ['providers: { main: { type: azure, apiKey: k, limit: 5 } }', /providers.main.limit/],
  ['redis: { url: "localhost:6379" }', /redis:\/\/HOST:PORT/],
  ['redis: { sentinel: { name: main, hosts: ["a:99999"] } }', /"redis.sentinel.hosts\[0\]".*HOST:PORT/],
  ['apiKeys:\n  - key: *secret', /line 2: a value that starts with "\*" must be in quotes(?!.*secret)/],
  ['apiKeys: [{ key: k, name: k }]', /"apiKeys\[0\].name".*must not be the key/],
  ['tenants: { shop: { charactersPerMonth: 1.5 } }', /"tenants.shop.charactersPerMonth".*whole number/],
  ['tenants: { shop: { pricePerMonth: 100 } }', /"tenants.shop.pricePerMonth"/],
  ['tenants: { shop: { pricePerMonth: { dollars: 100 } } }', /amounts by currency/],
  ['tenants: { "a:b": {} }', /a tenant's name is/],
  ['- a', /expected settings/],
  ['apiKeys: [{ key: ${KEY} }]', /line 1: .* in quotes/],
  ['jobs:\n\tmaxBacklog: 5', /line 2: Tabs are not allowed as indentation\.$/],
])('%j stops start-up', (yaml, message) => {
  expect(() => load(yaml)).toThrow(
    expect.objectContaining({ name: 'StartupError', message: expect.stringMatching(message) }),
  );
});

test('a syntax error names its line, and does not quote the key on it', () => {
  expect(() => load('apiKeys:\n  - key: hunter2: x: [')).toThrow(/^(?!.*hunter2).*line 2/s);
});

test('one process of several needs a Redis to share', () => {
  expect(() => load('', {}, { role: 'worker' })).toThrow('REDIS_URL');
});

test('a timing can be set alone, and a misspelt one is refused', () => {
  expect(load('timings:\n  queueLockMs: 500\n').timings).toEqual({ queueLockMs: 500 });
  expect(() => load('timings:\n  queueLock: 500\n')).toThrow('queueLock');
});
