// Runs the bundle that holds every program. This file is outside the bundle, and imports only Node's own modules.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { Script } from 'node:vm';
import { isMainThread } from 'node:worker_threads';
import { CodeCache } from './code-cache.js';

/** Long enough for the first job to have run, and too short for V8 to have dropped the code of start-up. */
const SAVE_AFTER_MS = isMainThread ? 3000 : 500;

/** For each program, a function that runs its module and gives the exports. */
type Programs = Record<string, () => unknown>;

/** The bundle is one function, which scripts/bundle-programs.js writes. */
type Bundle = (require: NodeJS.Require, url: string, importOutside: (name: string) => Promise<unknown>) => Programs;

let programs: Programs | undefined;

/** `use` tells apart the runs of one program that need different code, so that each gets its own cache. */
export function loadProgram(bundle: URL, build: string, program: string, use = ''): unknown {
  programs ??= runBundle(bundle, new CodeCache(bundle, build, `${program} ${use}`));
  return programs[program]!();
}

function runBundle(bundle: URL, cache: CodeCache): Programs {
  const cachedData = cache.read();
  // It is all ASCII. Read this way it is not decoded, and takes one byte a character.
  const script = new Script(readFileSync(bundle).toString('latin1'), { filename: fileURLToPath(bundle), cachedData });
  if (!cachedData || script.cachedDataRejected) saveOnceWarm(script, cache);
  // A script that comes from a cache cannot use import() itself.
  return (script.runInThisContext() as Bundle)(createRequire(bundle), bundle.href, (name) => import(name));
}

/** V8 compiles a function when it is first called, so a cache that is made later holds more. */
function saveOnceWarm(script: Script, cache: CodeCache): void {
  const onExit = (code: number): void => {
    if (code === 0) cache.write(script);
  };
  process.once('exit', onExit);
  setTimeout(() => {
    if (cache.write(script)) process.off('exit', onExit);
  }, SAVE_AFTER_MS).unref();
}
