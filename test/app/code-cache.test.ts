import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Script } from 'node:vm';
import { CodeCache } from '../../src/app/code-cache.js';
import { temporaryFolder } from '../support/folders.js';
import { endedBy } from '../support/lifetime.js';

const SOURCE = '6 * 7';
const forTest = endedBy(afterEach);

async function setUp() {
  const { path } = await forTest(temporaryFolder());
  const folder = join(path, 'bundle');
  mkdirSync(folder);
  const cacheOf = (build: string, name = 'command') =>
    new CodeCache(pathToFileURL(join(folder, 'programs.js')), build, name, {});
  return { path, folder, cacheOf };
}

test('what one start has compiled, V8 takes at the next', async () => {
  const { cacheOf } = await setUp();
  expect(cacheOf('one').read()).toBeUndefined();

  cacheOf('one').write(new Script(SOURCE));

  expect(new Script(SOURCE, { cachedData: cacheOf('one').read() }).cachedDataRejected).toBe(false);
  expect(cacheOf('one', 'thread').read()).toBeUndefined();
});

test("a new build never runs the last one's code, and replaces its file", async () => {
  const { folder, cacheOf } = await setUp();
  cacheOf('one').write(new Script(SOURCE));

  expect(cacheOf('two').read()).toBeUndefined();
  cacheOf('two').write(new Script(SOURCE));
  expect(readdirSync(folder)).toHaveLength(1);
});

test.each([
  ['empty', () => Buffer.alloc(0)],
  ['cut short', (bytes: Buffer) => bytes.subarray(0, -8)],
  ['partly zeros', (bytes: Buffer) => bytes.fill(0, 64)],
])('a file that is %s is passed over', async (_name, damage) => {
  const { folder, cacheOf } = await setUp();
  cacheOf('one').write(new Script(SOURCE));
  const file = join(folder, readdirSync(folder)[0]!);

  writeFileSync(file, damage(readFileSync(file)));

  expect(cacheOf('one').read()).toBeUndefined();
});

test("where the installation cannot be written, the user's cache folder serves, or else nothing does", async () => {
  const { path } = await setUp();
  // Root may write to any folder that exists.
  const cacheFor = (env: NodeJS.ProcessEnv) => new CodeCache(pathToFileURL(join(path, 'no/such.js')), 'one', '', env);
  writeFileSync(join(path, 'file'), '');

  for (const env of [{ HOME: path }, { HOME: path, XDG_CACHE_HOME: join(path, 'xdg') }]) {
    cacheFor(env).write(new Script(SOURCE));
    expect(cacheFor(env).read()).toBeDefined();
  }
  for (const folder of ['.cache', 'xdg']) expect(readdirSync(join(path, folder, 'transplice'))).toHaveLength(1);
  for (const env of [{}, { HOME: join(path, 'file') }]) expect(cacheFor(env).write(new Script(SOURCE))).toBe(false);
});
