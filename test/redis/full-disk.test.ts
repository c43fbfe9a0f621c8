import { execFileSync, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startGateway, type Gateway } from '../support/gateway.js';
import { endedBy, eventually } from '../support/lifetime.js';

const keep = endedBy(afterEach);
const config = { defaultProvider: 'fake', providers: { fake: { type: 'pseudo' } } };
const MIB = 2 ** 20;

const newFolder = () => mkdtempSync(join(tmpdir(), 'disk-'));
const mount = (folder: string) => spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=8m', 'tmpfs', folder]).status === 0;
const unmount = (folder: string) => spawnSync('umount', ['--lazy', folder]);

function canMount() {
  const folder = newFolder();
  const mounted = mount(folder);
  if (mounted) unmount(folder);
  rmSync(folder, { recursive: true });
  return mounted;
}

async function dataFolder({ small }: { small: boolean }) {
  const folder = newFolder();
  if (small) expect(mount(folder)).toBe(true);
  await keep({
    stop() {
      if (small) unmount(folder);
      rmSync(folder, { recursive: true });
    },
  });
  return folder;
}

/** Gives the way to free the space again. */
function fill(folder: string, leftBytes: number) {
  const { bavail, bsize } = statfsSync(folder);
  writeFileSync(join(folder, 'ballast'), Buffer.alloc(bavail * bsize - leftBytes));
  return () => rmSync(join(folder, 'ballast'));
}

async function expectRefusedWithCause(gateway: Gateway, textBytes: number, cause: RegExp) {
  const text = randomBytes(textBytes)
    .toString('base64')
    .replace(/.{100}/g, '$&\n');
  expect((await gateway.call('POST', '/v1/jobs', { body: { text, from: 'en', to: 'es' } })).status).toBe(503);

  await eventually(() => expect(gateway.log()).toMatch(cause));
  expect(await gateway.call('GET', '/readyz')).toMatchObject({
    status: 503,
    json: { code: 'storage_unavailable', detail: expect.stringMatching(cause) },
  });
}

(canMount() ? describe : describe.skip)('on a small file system', () => {
  test.each([
    ['no room', 0, 20_000, /disk that holds the data folder is full/],
    ['too little room for a job', 1.1 * MIB, 1.2 * MIB, /disk is too full for the write/],
  ])('with %s, the log and /readyz say so, and nothing accepted is lost', async (_room, left, textBytes, cause) => {
    const dataDir = await dataFolder({ small: true });
    const storage = { dir: await dataFolder({ small: false }) };
    const gateway = await keep(startGateway({ config: { ...config, storage }, dataDir }));
    const { id, translations } = await gateway.translate({ text: 'Before' });
    const free = fill(dataDir, Math.round(left));

    await expectRefusedWithCause(gateway, Math.round(textBytes), cause);
    free();

    await eventually(async () => expect((await gateway.call('GET', '/readyz')).status).toBe(200));
    expect((await gateway.job(id)).translations).toEqual(translations);
    expect((await gateway.translate({ text: 'After' })).status).toBe('completed');
  });

  test('files leave room for Redis, so small jobs go on and a job can be deleted to make room', async () => {
    const gateway = await keep(startGateway({ config, dataDir: await dataFolder({ small: true }) }));
    const body = `<!--${'a'.repeat(2.5 * MIB)}--><p>Hello</p>`;
    const upload = () =>
      gateway.call('POST', '/v1/jobs?from=en&to=es&format=html&wait=100&translations=false', { body });
    const { json: first } = await upload();
    expect(first.status).toBe('completed');

    expect(await upload()).toMatchObject({ status: 503, json: { detail: expect.stringContaining('files is full') } });
    expect((await gateway.translate({ text: 'Small' })).status).toBe('completed');

    await gateway.call('DELETE', `/v1/jobs/${first.id}`);
    expect((await upload()).json.status).toBe('completed');
  });

  test('a start with no room fails, and says so', async () => {
    const dataDir = await dataFolder({ small: true });
    fill(dataDir, 0);

    await expect(keep(startGateway({ config, dataDir }))).rejects.toThrow(/disk that holds the data folder is full/);
  });
});

(spawnSync('prlimit', ['--version']).status === 0 ? test : test.skip)(
  'at a limit on file size, the log and /readyz say that Redis cannot write',
  async () => {
    const dataDir = await dataFolder({ small: false });
    const gateway = await keep(startGateway({ config, dataDir }));
    const redisPid = readFileSync(join(dataDir, 'redis', 'redis.pid'), 'utf8').trim();
    execFileSync('prlimit', ['--pid', redisPid, '--fsize=50000', '--core=0']);

    await expectRefusedWithCause(gateway, 60_000, /cannot write to the data folder.*limit on file size/);
  },
);
