import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { cp, mkdir, readFile, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import * as source from '../../src/client/index.js';
import { signWebhook } from '../../src/webhooks/sign-webhook.js';
import { temporaryFolder } from '../support/folders.js';
import { endedBy } from '../support/lifetime.js';

const keep = endedBy(afterAll);
const run = promisify(execFile);
const NAMES = ['transplice-client', 'transplice/client'];
/** Outside the checkout, so that neither zod nor any other package of ours is in reach. */
let app: string;
let packed: { filename: string; unpackedSize: number };

beforeAll(async () => {
  if (!existsSync('dist/client')) await run(process.execPath, ['scripts/build-client.js']);
  ({ path: app } = await keep(temporaryFolder()));
  [packed] = JSON.parse((await run('npm', ['pack', '--json', resolve('dist/client')], { cwd: app })).stdout);
  const small = join(app, 'node_modules/transplice-client');
  await mkdir(small, { recursive: true });
  await run('tar', ['-xzf', packed.filename, '-C', small, '--strip-components=1'], { cwd: app });
  for (const path of ['package.json', 'dist/client']) {
    await cp(path, join(app, 'node_modules/transplice', path), { recursive: true });
  }
});

test('transplice-client is under 1 MB, and pulls in nothing', async () => {
  const manifest = JSON.parse(await readFile(join(app, 'node_modules/transplice-client/package.json'), 'utf8'));
  expect(packed.unpackedSize).toBeLessThan(1_000_000);
  expect(Object.keys(manifest).filter((key) => /dependencies/i.test(key))).toEqual([]);
});

test.each([
  ['module', "import * as client from 'transplice-client';"],
  ['commonjs', "const client = require('transplice-client');"],
  ['commonjs', "const client = require('transplice/client');"],
])('a %s program calls, formats and verifies after %s', async (type, load) => {
  const secret = `whsec_${btoa('a'.repeat(24))}`;
  const body = '{"type":"job.completed"}';
  const program = `${load}
    const format = async (syntax, hello) =>
      (await client.LocalCopy.open({ bundles: { en: { hello } }, syntax })).t('hello', { n: 2 });
    const fetch = async () => Response.json({ secret: 'from the gateway' });
    Promise.all([
      Object.keys(client).sort(),
      new client.TranspliceClient({ url: 'http://127.0.0.1', fetch }).webhookSecret(),
      format('icu', '{n, plural, one {# cat} other {# cats}}'),
      format('i18next', '{{n}} dogs'),
      client.verifyWebhook(...${JSON.stringify([body, signWebhook('evt_1', body, [secret], new Date()), secret])}),
    ]).then((results) => console.log(JSON.stringify(results)));`;

  const flags = ['--no-experimental-require-module', `--input-type=${type}`];
  const { stdout, stderr } = await run(process.execPath, [...flags, '--eval', program], { cwd: app });

  const event = { id: 'evt_1', type: 'job.completed' };
  expect(JSON.parse(stdout)).toEqual([Object.keys(source).sort(), 'from the gateway', '2 cats', '2 dogs', event]);
  expect(stderr).toBe('');
});

test.each([
  ['node16', 'node16', ['mts', 'cts']],
  ['nodenext', 'nodenext', ['mts', 'cts']],
  ['bundler', 'esnext', ['ts']],
  ['node10', 'commonjs', ['ts']],
])('the types hold under %s, with library checks on', async (moduleResolution, module, extensions) => {
  const files = NAMES.flatMap((name, index) => extensions.map((extension) => [name, `app${index}.${extension}`]));
  const program = await readFile('test/client/typed-app.txt', 'utf8');
  for (const [name, file] of files) await writeFile(join(app, file), program.replace('CLIENT', name));
  const compilerOptions = {
    module,
    moduleResolution,
    lib: ['es2020', 'dom'],
    strict: true,
    noEmit: true,
    skipLibCheck: false,
    skipDefaultLibCheck: true,
    ignoreDeprecations: '6.0',
  };
  await writeFile(
    join(app, 'tsconfig.json'),
    JSON.stringify({ compilerOptions, files: files.map(([, file]) => file) }),
  );

  const tsc = run(process.execPath, ['node_modules/typescript/bin/tsc', '-p', app]);

  expect(await tsc.catch((error) => error)).toEqual({ stdout: '', stderr: '' });
});

test('no type was lost in writing them out', async () => {
  const types = await readFile('dist/client/index.d.cts', 'utf8');
  expect(types.replace(/\/\*\*.*?\*\//gs, '')).not.toMatch(/\bany\b/);
});

test("a browser's bundle has the formatters in a chunk that only a local copy loads", async () => {
  const { outputFiles } = await build({
    stdin: { contents: "export * from 'transplice-client';", resolveDir: app },
    outdir: app,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'browser',
    write: false,
  });

  const withFormatters = outputFiles.filter(({ text }) =>
    /class Interpolator|Interpolator = class|EXPECT_ARGUMENT/.test(text),
  );
  expect(withFormatters.map(({ path }) => path)).toEqual([expect.stringContaining('formatting-')]);
  expect(outputFiles.map(({ text }) => text).join()).not.toMatch(/from "\.\/formatting-/);
});
