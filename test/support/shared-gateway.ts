import { startEngine, type Engine, type EngineOptions } from './engine.js';
import { startGateway, type Gateway } from './gateway.js';
import { endedBy } from './lifetime.js';

type EngineSetup = EngineOptions & { settings?: Record<string, unknown> };

/**
 * One gateway for a file or a `describe`, with a local engine behind each named provider; the first is the default.
 * Each test starts with fresh engines, an empty memory and no pause. The fields are filled before the first test.
 */
export function sharedGateway<Name extends string>(
  setups: Record<Name, EngineSetup>,
  config: Record<string, unknown> = {},
) {
  const shared = {} as { gateway: Gateway; config: Record<string, unknown> } & Record<Name, Engine>;
  const names = Object.keys(setups) as Name[];
  const keep = endedBy(afterAll);

  beforeAll(async () => {
    const providers: Record<string, unknown> = { ...(config.providers as object) };
    for (const name of names) {
      const engine = await keep(startEngine(setups[name]));
      Object.assign(shared, { [name]: engine });
      providers[name] = engine.provider(setups[name].settings);
    }
    shared.config = { defaultProvider: names[0], jobs: { retryDelayMs: 10 }, ...config, providers };
    shared.gateway = await keep(startGateway({ config: shared.config }));
  });

  afterEach(async () => {
    for (const name of names) shared[name].reset();
    const { client } = shared.gateway.redis;
    const keys = [
      ...(await client.keys('transplice:provider:*')),
      ...(await client.keys('transplice:tenant:*:memory:*')),
    ];
    if (keys.length > 0) await client.del(keys);
  });

  return shared;
}

/** Distinct sentences. */
export function sentences(count: number, word = 'number') {
  return Array.from({ length: count }, (_, index) => `This is sentence ${word} ${index}.`);
}

export const inCapitals = (texts: string[]) => texts.map((text) => text.toUpperCase());
