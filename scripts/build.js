// Builds dist/, unless it was built from exactly these sources.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';

const SOURCES = ['src', 'providers', 'scripts', 'tsconfig.json', 'package.json', 'package-lock.json'];
const STAMP = 'dist/.built-from';

function filesIn(path) {
  return statSync(path).isDirectory() ? readdirSync(path).flatMap((name) => filesIn(join(path, name))) : [path];
}

function hashSources() {
  const hash = createHash('sha256');
  for (const file of SOURCES.filter(existsSync).flatMap(filesIn)) hash.update(`\0${file}\0`).update(readFileSync(file));
  return hash.digest('hex');
}

function run(...args) {
  if (spawnSync(process.execPath, args, { stdio: 'inherit' }).status !== 0) process.exit(1);
}

const sources = hashSources();
if (!existsSync(STAMP) || readFileSync(STAMP, 'utf8') !== sources) {
  // The compiler would leave the output of a deleted file behind.
  rmSync('dist', { recursive: true, force: true });
  // TypeScript 7 compiles ten times as fast. ESLint still needs the JavaScript API of version 6.
  const tsc = join(createRequire(import.meta.url).resolve('typescript-native/package.json'), '../bin/tsc');
  run('scripts/build-console.js');
  run(tsc);
  run('scripts/build-client.js');
  run('scripts/copy-lua.js');
  run('scripts/bundle-programs.js');
  run(tsc, '-p', 'src/console');
  // A linked install runs this file in place.
  chmodSync('dist/src/cli/main.js', 0o755);
  writeFileSync(STAMP, sources);
}
