import { TranspliceClient, type SettingsInput } from '../../src/client/index.js';
import type { Gateway } from '../support/gateway.js';
import { eventually } from '../support/lifetime.js';

let made = 0;

/** A new catalog, from English into Spanish unless the settings say otherwise. */
export async function newCatalog(
  gateway: Pick<Gateway, 'url'>,
  settings: Partial<SettingsInput> & { name?: string } = {},
  apiKey?: string,
) {
  const { name = `catalog${++made}`, ...rest } = settings;
  const catalog = new TranspliceClient({ url: gateway.url, apiKey }).catalog(name);
  await catalog.configure({ sourceLocale: 'en', targetLocales: ['es'], ...rest });
  return Object.assign(catalog, {
    base: `/v1/catalogs/${name}`,
    /** Its status once nothing is on its way. */
    settled: () =>
      eventually(async () => {
        const status = await catalog.status();
        expect(status.translating).toBe(false);
        return status;
      }),
  });
}

export const refusal = (code: string, words = '') => ({ code, message: expect.stringContaining(words) });
