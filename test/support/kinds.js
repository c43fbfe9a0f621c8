import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';

const TESTS = resolve(import.meta.dirname, '..');

/**
 * Whether a test file, or a helper that it imports, starts a process: Redis, a gateway, the command or a browser.
 * The kind is read from the code, so that no list of files can fall behind.
 */
export const startsProcesses = (file) => importsAny(file, ['node:child_process', 'playwright-core']);

export const drivesBrowser = (file) => importsAny(file, ['playwright-core']);

function importsAny(file, packages, seen = new Set()) {
  if (seen.has(file) || !file.startsWith(TESTS + sep) || !existsSync(file)) return false;
  seen.add(file);
  const imports = [...readFileSync(file, 'utf8').matchAll(/^import (?!type )[^;]*?'([^']+)';/gm)];
  return imports.some(([, name]) =>
    name.startsWith('.')
      ? importsAny(resolve(dirname(file), name.replace(/\.js$/, '.ts')), packages, seen)
      : packages.includes(name),
  );
}

export function testFiles() {
  return readdirSync(TESTS, { recursive: true })
    .filter((name) => name.endsWith('.test.ts'))
    .map((name) => join(TESTS, name));
}
