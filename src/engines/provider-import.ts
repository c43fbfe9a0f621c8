import { readFile } from 'node:fs/promises';
import nodeModule, { createRequire, type ResolveHook } from 'node:module';
import { pathToFileURL } from 'node:url';

const NAME = 'transplice/provider';
const STATIC_IMPORT = /\bfrom\s*['"]transplice\/provider['"]/;

/** Node 22.15 added `registerHooks`, which replaces `register` and needs no thread. */
const { registerHooks } = nodeModule as { registerHooks?: (hooks: { resolve: ResolveHook }) => void };

/**
 * Lets an operator's module import `transplice/provider` where Node would not find it: beside a global install, or
 * mounted in a container. A hook slows every later import, so a module that needs none gets none.
 */
export async function allowProviderImport(modulePath: string): Promise<void> {
  if (canResolveFrom(modulePath) || !STATIC_IMPORT.test(await readFile(modulePath, 'utf8'))) return;
  const url = pathToFileURL(createRequire(import.meta.url).resolve(NAME)).href;
  if (registerHooks) {
    registerHooks({ resolve: (name, context, next) => next(name === NAME ? url : name, context) });
  } else {
    const hook = `export const resolve = (name, context, next) => next(name === '${NAME}' ? ${JSON.stringify(url)} : name, context);`;
    nodeModule.register(`data:text/javascript,${encodeURIComponent(hook)}`);
  }
}

function canResolveFrom(modulePath: string): boolean {
  try {
    createRequire(modulePath).resolve(NAME);
    return true;
  } catch {
    return false;
  }
}
