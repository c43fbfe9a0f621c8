import { mkdir, rename, rm, symlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { stringify } from 'yaml';
import { forFile, lines, post } from '../production/setup.js';
import { startEngine, type Engine } from '../support/engine.js';
import { startGateway, type Gateway } from '../support/gateway.js';
import { eventually } from '../support/lifetime.js';
import { startRedis } from '../support/redis.js';
import { QUICK_TIMINGS } from '../support/timings.js';
import { openai } from '../support/vendors/openai.js';
import { startVendor, type Vendor } from '../support/vendors/vendor.js';

const ADMIN = { tenant: 'shop', key: 'admin-secret' };

let engine: Engine;
let model: Vendor;
let base: Record<string, unknown>;
let api: Gateway;
let worker: Gateway;

beforeAll(async () => {
  engine = await forFile(startEngine());
  model = await forFile(startVendor(openai));
  const { url: redisUrl } = await forFile(startRedis());
  const timings = { ...QUICK_TIMINGS, configCheckMs: 25, keySweepMs: 50 };
  base = {
    providers: { main: engine.provider(), model: model.entry },
    defaultProvider: 'main',
    apiKeys: [ADMIN],
    timings,
  };
  const start = (role: 'api' | 'worker') => forFile(startGateway({ config: base, redisUrl, role, key: ADMIN.key }));
  [api, worker] = await Promise.all([start('api'), start('worker')]);
});
beforeEach(() => engine.reset());

async function metric(gateway: Gateway, name: string) {
  const { text } = await gateway.call('GET', '/metrics');
  return Number(text.split(`\ntransplice_config_${name} `)[1]!.split('\n')[0]);
}
const applied = (gateway: Gateway) => metric(gateway, 'reloads_total{outcome="applied"}');

let edits = 0;
const textOf = (more: object) => `# ${++edits}\n${stringify({ ...base, ...more }, { aliasDuplicateObjects: false })}`;

async function replaceFile(path: string, text: string) {
  await writeFile(`${path}.new`, text);
  await rename(`${path}.new`, path);
}

/** Resolves once the settings are in force. */
async function configure(more: object, gateway = api, write: typeof replaceFile = replaceFile) {
  const before = await applied(gateway);
  await write(gateway.configFile, textOf(more));
  await eventually(async () => expect(await applied(gateway)).toBeGreaterThan(before), 10_000);
}

const withKeys = (...keys: object[]) => ({ apiKeys: [ADMIN, ...keys] });
const shopKey = (key: string, more = {}) => ({ tenant: 'shop', key, ...more });
const statusFor = async (key: string) => (await api.call('GET', '/v1/formats', { key })).status;

test('a key is replaced under load with no failed call', async () => {
  await configure(withKeys(shopKey('old')));
  const calls: { key: string; status: string }[] = [];
  let key: string | undefined = 'old';
  const open = new Map<number, string>();
  const callers = Array.from({ length: 8 }, async (_, caller) => {
    for (let used = key; used; used = key) {
      open.set(caller, used);
      const body = { text: lines(1), from: 'en', to: 'es' };
      const { status, json } = await api.call('POST', '/v1/jobs?wait=60', { body, key: used });
      calls.push({ key: used, status: `${status} ${json.status}` });
    }
  });
  const moreCalls = (least = calls.length + 16) => eventually(() => expect(calls.length).toBeGreaterThan(least));

  try {
    await moreCalls();
    await configure(withKeys(shopKey('old'), shopKey('new')));
    key = 'new';
    await eventually(() => expect([...open.values()]).not.toContain('old'));
    await configure(withKeys(shopKey('new')));
    await moreCalls();
  } finally {
    key = undefined;
    await Promise.all(callers);
  }

  expect(new Set(calls.map((call) => `${call.key} ${call.status}`))).toEqual(
    new Set(['old 200 completed', 'new 200 completed']),
  );
  expect(await statusFor('old')).toBe(401);
});

/** As the kubelet does: the file is a link into `..data`, itself a link that is swapped for each version. */
async function swapAsKubernetes(path: string, text: string) {
  const version = join(dirname(path), `..${edits}`);
  await mkdir(version);
  await writeFile(join(version, 'config'), text);
  await symlink(version, `${version}.link`);
  await rename(`${version}.link`, join(dirname(path), '..data'));
}

test('the file may be edited in place, or swapped behind a symlink', async () => {
  await configure(withKeys(shopKey('in-place')), api, writeFile);
  expect(await statusFor('in-place')).toBe(200);

  await configure(withKeys(shopKey('first')), api, async (path, text) => {
    await swapAsKubernetes(path, text);
    await rm(path);
    await symlink(join('..data', 'config'), path);
  });
  await configure(withKeys(shopKey('second')), api, swapAsKubernetes);
  expect([await statusFor('first'), await statusFor('second')]).toEqual([401, 200]);
});

test('SIGHUP reads the file again and stops nothing', async () => {
  const before = await applied(worker);
  process.kill(worker.pid, 'SIGHUP');

  await eventually(async () => expect(await applied(worker)).toBe(before + 1));
  expect(await api.translate({ text: lines(1) })).toMatchObject({ status: 'completed' });
});

test('a bad file is reported and changes nothing, until it is mended', async () => {
  await configure(withKeys(shopKey('kept')));
  await replaceFile(api.configFile, textOf({ apiKeys: [] }));

  await eventually(() => expect(api.log()).toContain('would open the gateway to all'));
  expect(await metric(api, 'refused')).toBe(1);
  expect([await statusFor('kept'), await statusFor('')]).toEqual([200, 401]);
  await configure({});
  expect(await metric(api, 'refused')).toBe(0);
  expect(api.log()).not.toContain(ADMIN.key);
});

test('routes change for small jobs, for those read on a running thread, and for the drop-in calls', async () => {
  const large = { text: 'A sentence. '.repeat(12_000), from: 'en', to: ['de', 'es'] };
  const plan = async () => (await api.call('POST', '/v1/plans', { body: large })).json.providers;
  expect(await plan()).toEqual({ de: 'main', es: 'main' });

  await configure({ routes: [{ to: 'de', provider: 'pseudo' }] });
  expect(await plan()).toEqual({ de: 'pseudo', es: 'main' });
  expect((await api.translate({ text: lines(1), to: 'de' })).provider).toBe('pseudo');

  await configure({ defaultProvider: 'pseudo' });
  const headers = { authorization: `DeepL-Auth-Key ${ADMIN.key}` };
  const body = { text: lines(1), source_lang: 'EN', target_lang: 'ES' };
  expect((await api.call('POST', '/v2/translate', { body, headers })).status).toBe(200);
  expect(await plan()).toEqual({ de: 'pseudo', es: 'pseudo' });
  expect(engine.requests).toEqual([]);
});

test("a tenant's new style reaches the model, from a small job and from one read on a running thread", async () => {
  await configure({ tenants: { shop: { style: 'Be solemn.' } } });
  const body = (padding: number) =>
    JSON.stringify({ text: lines(1), from: 'en', to: 'es', provider: 'model' }) + ' '.repeat(padding);
  const headers = { 'content-type': 'application/json' };
  for (const padding of [0, 200_000]) await api.call('POST', '/v1/jobs?wait=60', { body: body(padding), headers });

  expect(model.requests.map((request) => request.body.includes('Be solemn.'))).toEqual([true, true]);
});

test('a new tenant works at once, with its own data and a budget that can be raised', async () => {
  const blog = { key: 'blog-secret' };
  const withBudget = (charactersPerMonth: number) => ({
    ...withKeys({ tenant: 'blog', ...blog }),
    tenants: { blog: { charactersPerMonth } },
  });
  await Promise.all([api, worker].map((each) => configure(withBudget(2), each)));
  expect(await post(api, {}, blog)).toMatchObject({ json: { code: 'budget_exceeded' } });

  await Promise.all([api, worker].map((each) => configure(withBudget(100), each)));
  const release = engine.hold();
  const { id } = await api.submit({ text: 'Hello' }, blog);
  await eventually(async () =>
    expect((await worker.call('GET', '/metrics')).text).toContain('jobs_unfinished{status="running"} 1'),
  );
  release();

  expect(await api.finished(id, blog)).toMatchObject({ translations: { es: 'HELLO' } });
  expect((await api.call('GET', '/v1/jobs', blog)).json.jobs).toHaveLength(1);
  expect((await api.call('GET', '/v1/usage', blog)).json.budgets).toMatchObject([{ limit: 100, spent: 5 }]);
});

test("the streams and waits of a key end when it is removed or expires, and other keys' go on", async () => {
  await configure(withKeys(shopKey('removed'), shopKey('expiring')));
  await api.call('PUT', '/v1/catalogs/web', { body: { sourceLocale: 'en', targetLocales: [] } });
  const release = engine.hold();
  const { id } = await api.submit({ text: lines(1) });
  const listen = (key: string) =>
    fetch(`${api.url}/v1/catalogs/web/events`, { headers: { authorization: `Bearer ${key}` } });
  const waits = ['removed', 'expiring', ADMIN.key].map((key) =>
    api.call('GET', `/v1/jobs/${id}/result?wait=100`, { key }),
  );
  const streams = await Promise.all(['removed', 'expiring'].map(listen));

  await configure(withKeys(shopKey('expiring', { expiresAt: new Date(Date.now() + 300).toISOString() })));

  for (const stream of streams) expect(await stream.text()).toContain('event: version');
  expect(await waits[0]).toMatchObject({ status: 401, json: { code: 'unauthorized' } });
  expect(await waits[1]).toMatchObject({ status: 401, json: { code: 'key_expired' } });
  release();
  expect(await waits[2]).toMatchObject({ status: 200 });
});
