import { execFile } from 'node:child_process';
import { cpSync, readdirSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { temporaryFolder } from '../support/folders.js';
import { cleanEnvironment } from '../support/gateway.js';
import { endedBy } from '../support/lifetime.js';

const forTest = endedBy(afterEach);

// Whatever sets a V8 flag during start-up would end this without a word.
test('the command and its gateway each leave a code cache, which their next start uses as it is', async () => {
  const { path } = await forTest(temporaryFolder());
  cpSync('dist', join(path, 'dist'), { recursive: true, filter: (file) => !/\.(cache|d\.ts)$/.test(file) });
  cpSync('package.json', join(path, 'package.json'));
  symlinkSync(resolve('node_modules'), join(path, 'node_modules'));
  writeFileSync(join(path, 'a.txt'), 'Good morning');
  const args = ['dist/src/cli/main.js', 'translate', 'a.txt', '--from', 'en', '--to', 'es', '--provider', 'pseudo'];
  const translate = async () => {
    const env = cleanEnvironment({ TRANSPLICE_DATA_DIR: join(path, 'data') });
    const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: path, env });
    const caches = readdirSync(join(path, 'dist/bundle')).filter((name) => name.endsWith('.cache'));
    return { stdout, written: caches.map((name) => statSync(join(path, 'dist/bundle', name)).mtimeMs) };
  };

  const first = await translate();

  expect(first.written).toHaveLength(2);
  expect(await translate()).toEqual(first);
});
