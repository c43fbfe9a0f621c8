import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';

const TESTS = resolve(import.meta.dirname, '..');

/**
 * Whether a test file, or a helper that it imports, starts a process: Redis, a gateway, the command or a browser.
 * The kind is read from the code, so that no list of files can fall behind.
 */
export function startsProcesses(file, seen = new Set()) {
  if (seen.has(file) || !file.startsWith(TESTS + sep) || !existsSync(file)) return false;
  seen.add(file);
  const imports = [...readFileSync(file, 'utf8').matchAll(/^import (?!type )[^;]*?'([^']+)';/gm)];
  return imports.some(([, name]) =>
    name.startsWith('.')
      ? startsProcesses(resolve(dirname(file), name.replace(/\.js$/, '.ts')), seen)
      : ['node:child_process', 'playwright-core'].includes(name),
  );
}

export function testFiles() {
  return readdirSync(TESTS, { recursive: true })
    .filter((name) => name.endsWith('.test.ts'))
    .map((name) => join(TESTS, name));
}
