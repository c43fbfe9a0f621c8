import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pino } from 'pino';
import { Registry } from 'prom-client';
import type { LiveSettings } from '../../src/config/changes.js';
import { openConfig } from '../../src/config/config-source.js';
import { loadConfig } from '../../src/config/load-config.js';
import { Reloader } from '../../src/config/reloader.js';
import { temporaryFolder } from '../support/folders.js';
import { endedBy } from '../support/lifetime.js';

const keep = endedBy(afterEach);
const GOOD = 'apiKeys:\n  - key: first-secret\n  - key: second-secret\n';

async function follow() {
  const path = join((await keep(temporaryFolder())).path, 'transplice.yaml');
  await writeFile(path, GOOD);
  const { config, source } = openConfig({ config: path }, {});
  const applied: LiveSettings[] = [];
  const log: Record<string, unknown>[] = [];
  const registry = new Registry();
  const logger = pino({}, { write: (line) => log.push(JSON.parse(line)) });
  const reloader = new Reloader(source!, config, { check() {}, apply: (each) => applied.push(each) }, registry, logger);
  async function save(text: string | undefined, looks = 2) {
    await (text === undefined ? rm(path) : writeFile(path, text));
    for (let look = 0; look < looks; look++) await reloader.look();
  }
  return { save, applied, log, registry };
}

test.each([
  ['is gone', undefined, 'cannot be read'],
  ['is empty', '', 'is empty'],
  ['is cut off within a key', GOOD.slice(0, -8), 'breaks off'],
  ['is not YAML', `${GOOD}routes: [`, 'line 4'],
  ['has an unknown setting', `${GOOD}apiKey: third-secret\n`, 'apiKey'],
  ['has no key left', 'logLevel: info\n', 'open the gateway'],
  ['routes to no provider', `${GOOD}routes: [{ provider: nobody }]\n`, 'routes[0].provider is "nobody"'],
])('a file that %s is refused once, with the reason and without a key', async (_, text, reason) => {
  const { save, applied, log, registry } = await follow();
  await save(text, 4);

  expect(applied).toEqual([]);
  expect(log).toMatchObject([{ reason: expect.stringContaining(reason) }]);
  expect(JSON.stringify(log)).not.toContain('secret');
  expect(await registry.metrics()).toContain('transplice_config_refused 1');
});

test('a file that is still being written is not taken, though its start is valid', async () => {
  const { save, applied } = await follow();
  await save('apiKeys:\n  - key: app-secret\n', 1);
  await save('apiKeys:\n  - key: app-secret\n    scope: submit\n');

  expect(applied).toMatchObject([{ apiKeys: [{ key: 'app-secret', scope: 'submit' }] }]);
});

test('the last key can be deleted from the end of the file, with or without its line break', async () => {
  for (const ending of ['\n', '']) {
    const { save, applied } = await follow();
    await save(`apiKeys:\n  - key: first-secret${ending}`);

    expect(applied).toMatchObject([{ apiKeys: [{ key: 'first-secret' }] }]);
  }
});

test('settings that need a restart are named, and do not hold up the removal of a key', async () => {
  const { save, applied, log, registry } = await follow();
  await save(`
    apiKeys: [{ key: first-secret }]
    jobs: { maxBacklog: 5 }
    providers: { new: { type: pseudo } }
    routes: [{ provider: new }]`);

  expect(applied).toMatchObject([{ apiKeys: [{ key: 'first-secret' }], routes: [] }]);
  expect(log).toMatchObject([{ changed: ['apiKeys'] }, { settings: ['routes', 'jobs.maxBacklog', 'providers.new'] }]);
  expect(await registry.metrics()).toContain('transplice_config_restart_needed 1');
  await save(GOOD);
  expect(await registry.metrics()).toContain('transplice_config_restart_needed 0');
});

describe("a key's expiry", () => {
  const read = (time: string) =>
    loadConfig({ config: 'file' }, {}, `apiKeys:\n  - key: k\n    expiresAt: ${time}`).apiKeys[0]!.expiresAt;

  test.each([
    ['2027-06-30', '2027-06-30T00:00:00.000Z'],
    ['2027-06-30T12:00Z', '2027-06-30T12:00:00.000Z'],
    ['2027-06-30 12:00:00+02:00', '2027-06-30T10:00:00.000Z'],
  ])('may be %s', (time, utc) => expect(read(time)).toBe(utc));

  test.each(['2027-02-30', '06/07/2027', '2027-06-30T12:00:00', '2027'])('may not be %s', (time) =>
    expect(() => read(time)).toThrow(/expiresAt.*a date such as/),
  );
});
