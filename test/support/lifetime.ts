import { setTimeout as sleep } from 'node:timers/promises';

type Resource = { stop(): unknown } | { close(): unknown };

/** Call it at the top of a file or a `describe`. Whatever is passed to the function that it gives is ended by `hook`. */
export function endedBy(hook: (cleanUp: () => Promise<void>) => void) {
  const resources: Resource[] = [];
  hook(async () => {
    for (const resource of resources.splice(0).reverse())
      await ('stop' in resource ? resource.stop() : resource.close());
  });
  return async <Started extends Resource>(starting: Started | Promise<Started>) => {
    const resource = await starting;
    resources.push(resource);
    return resource;
  };
}

/** Waits for an outcome that nothing announces: runs `check` until it stops throwing. */
export async function eventually<Value>(check: () => Value | Promise<Value>, timeoutMs = 60_000): Promise<Value> {
  for (const until = Date.now() + timeoutMs; ; await sleep(50)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > until) throw error;
    }
  }
}
