import { StartupError } from '../../src/core/errors.js';
import { readProviderConfigs } from '../../src/engines/provider-config.js';
import { BARE, providerOf, registryOf } from './setup.js';

const WITH_APERTIUM = { PATH: process.env.PATH };
const DEEPL = { type: 'deepl', apiKey: 'a-key' };

const read = (entries, env = {}) => readProviderConfigs(entries, { ...BARE, ...env }, '/etc/gateway');
const refusal = (code: string, words: string) =>
  expect.objectContaining({ code, message: expect.stringContaining(words) });

describe('settings', () => {
  test('overrides apply, also when they come from variables as strings', async () => {
    const provider = await providerOf({
      ...DEEPL,
      limits: { maxItemLength: '500' },
      concurrency: '3',
      markup: 'false',
      requestsPerSecond: '0.5',
      fallback: 'pseudo',
    });
    expect(provider).toMatchObject({
      concurrency: 3,
      markup: false,
      requestsPerSecond: 0.5,
      fallback: ['pseudo'],
      limits: { maxItemLength: { max: 500, unit: 'codePoints' }, maxArrayLength: { max: 50 } },
    });
  });

  test.each([
    [
      { main: { ...DEEPL, limits: { maxItemLength: 0 } } },
      'providers.main.limits.maxItemLength must be a whole number above 0.',
    ],
    [
      { main: { ...DEEPL, limits: { maxItems: 5 } } },
      'providers.main.limits.maxItems is not a setting. Use any of: maxItemLength,',
    ],
    [{ main: { ...DEEPL, limits: 5 } }, 'providers.main.limits must be a mapping'],
    [
      { main: { type: 'deepl', apikey: 'a-key' } },
      'providers.main.apikey is not a setting. Use any of: type, apiKey, url, limits,',
    ],
    [{ main: { ...DEEPL, concurrency: '' } }, 'providers.main.concurrency must be a whole number above 0.'],
    [{ main: { ...DEEPL, markup: 'maybe' } }, 'providers.main.markup must be true or false.'],
    [{ main: { type: 'deepl' } }, 'providers.main.apiKey (or DEEPL_API_KEY) must be a key'],
    [{ main: { type: 'deepl', apiKey: 'a-key\nmore' } }, 'providers.main.apiKey must be a key'],
    [{ main: { ...DEEPL, url: 'https://me:a-key@mt.example' } }, 'providers.main.url must be an http or https URL'],
    [{ main: { ...DEEPL, url: 'mt.example' } }, 'providers.main.url must be an http or https URL'],
    [{ main: { ...DEEPL, url: 'http://mt.example:port' } }, 'providers.main.url must be a valid URL'],
    [
      { main: { type: 'openai', model: 'm', url: 'localhost:11434' } },
      'providers.main.url must be an http or https URL',
    ],
    [{ main: { type: 'deeple' } }, 'providers.main.type must be one of: amazon, apertium,'],
    [{ main: 'deepl' }, 'providers.main must be a mapping'],
    [{ 'a:b': DEEPL }, 'providers.a:b: a name has up to 64 letters'],
    [{ main: { ...DEEPL, fallback: ['other'] } }, 'providers.main.fallback names "other"'],
    [{ main: { ...DEEPL, fallback: ['main'] } }, 'providers.main.fallback names "main"'],
    [{ google: {} }, 'or "credentials" must be given'],
    [{ google: { apiKey: 'a-key', location: 'us-central1' } }, 'must be given to use "project" or "location"'],
    [{ google: { credentials: '{"private_key":"a-key"}' } }, 'providers.google.credentials must be the path'],
    [{ amazon: { region: 'eu-west-1', accessKeyId: 'a-key' } }, 'must be given together'],
    [{ openai: { model: 'm' } }, 'providers.openai.apiKey (or OPENAI_API_KEY) must be given'],
  ])('%j stops start-up, naming the setting and never the key', (entries, message) => {
    expect(() => read(entries)).toThrow(StartupError);
    expect(() => read(entries)).toThrow(message);
    expect(() => read(entries)).not.toThrow('a-key');
  });

  test('a path is relative to the configuration file', () => {
    expect(read({ own: { type: 'module', module: './own.mjs' } })[0].settings.module).toBe('/etc/gateway/own.mjs');
  });
});

describe('the environment', () => {
  test.each([
    ['deepl', { DEEPL_API_KEY: ' k:fx\r\n' }, { apiKey: 'k:fx' }],
    [
      'azure',
      { AZURE_TRANSLATOR_KEY: 'k', AZURE_TRANSLATOR_REGION: 'westeurope' },
      { apiKey: 'k', region: 'westeurope' },
    ],
    ['google', { GOOGLE_TRANSLATE_API_KEY: 'k' }, { apiKey: 'k' }],
    ['google', { GOOGLE_TRANSLATE_CREDENTIALS: '/keys/mt.json' }, { credentials: '/keys/mt.json' }],
    ['amazon', { AMAZON_TRANSLATE_REGION: 'eu-west-1' }, { region: 'eu-west-1' }],
    ['libretranslate', { LIBRETRANSLATE_URL: 'http://mt.example/' }, { url: 'http://mt.example' }],
    ['openai', { OPENAI_TRANSLATE_MODEL: 'm', OPENAI_API_KEY: 'k' }, { model: 'm', apiKey: 'k' }],
  ])('turns on %s with %j', (name, env, settings) => {
    expect(read({}, env)[0]).toEqual({ name, type: name, settings, fallback: [] });
  });

  test('keys that other programs use, and empty ones, turn nothing on', () => {
    const env = {
      OPENAI_API_KEY: 'k',
      AWS_ACCESS_KEY_ID: 'k',
      AWS_REGION: 'eu-west-1',
      GOOGLE_APPLICATION_CREDENTIALS: '/k',
      GOOGLE_API_KEY: 'k',
      DEEPL_API_KEY: '',
    };
    expect(read({}, env).map(({ name }) => name)).toEqual(['pseudo']);
  });

  test("gives its key to an entry without one, but never to an entry's own server", () => {
    const configs = read(
      { main: { type: 'deepl' }, local: { type: 'openai', model: 'm', url: 'http://llm.example' } },
      { DEEPL_API_KEY: 'k', OPENAI_API_KEY: 'k' },
    );
    expect(configs.map(({ name, settings }) => [name, settings.apiKey])).toEqual([
      ['main', 'k'],
      ['local', undefined],
      ['pseudo', undefined],
    ]);
  });
});

describe('the provider of a job that names none', () => {
  test('is Apertium, until one other is set up', async () => {
    expect((await registryOf({}, WITH_APERTIUM)).describeDefault()).toBe('Default provider: apertium.');
    const registry = await registryOf({ main: DEEPL, fake: { type: 'pseudo' } }, WITH_APERTIUM);
    expect([registry.choose().name, registry.choose('apertium').name]).toEqual(['main', 'apertium']);
    expect(registry.describeDefault()).toBe('Default provider: main (deepl).');
  });

  test('must be named among several, unless there is a defaultProvider', async () => {
    const entries = { one: DEEPL, two: DEEPL };
    const registry = await registryOf(entries, WITH_APERTIUM);
    expect(() => registry.choose()).toThrow(refusal('provider_required', 'one of: one, two.'));
    expect(() => registry.choose('three')).toThrow(refusal('unknown_provider', 'one, two, apertium, pseudo'));
    expect((await registryOf(entries, BARE, 'two')).choose().name).toBe('two');
    await expect(registryOf(entries, BARE, 'three')).rejects.toThrow('defaultProvider is "three"');
  });

  test('is never pseudo: with nothing else, the error says what to install or set', async () => {
    const registry = await registryOf({});
    expect(() => registry.choose()).toThrow(refusal('no_provider', 'apt-get install apertium'));
    expect([registry.default, registry.choose('pseudo').name]).toEqual([undefined, 'pseudo']);
  });
});
