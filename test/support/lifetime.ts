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

/** Waits for an outcome that nothing announces: runs `check` until it stops throwing, less often as time passes. */
export async function eventually<Value>(check: () => Value | Promise<Value>, timeoutMs = 60_000): Promise<Value> {
  for (const start = Date.now(); ;) {
    try {
      return await check();
    } catch (error) {
      const waited = Date.now() - start;
      if (waited > timeoutMs) throw error;
      await sleep(Math.min(50 + waited / 8, 300));
    }
  }
}
