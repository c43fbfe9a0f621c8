import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TranslationRequest } from '../../providers/provider.js';
import { readProviderConfigs } from '../../src/engines/provider-config.js';
import { ProviderRegistry } from '../../src/engines/registry.js';
import { startVendor, type Protocol } from '../support/vendors/vendor.js';

export const folder = mkdtempSync(join(tmpdir(), 'transplice-providers-'));
/** An environment in which no Apertium is found. */
export const BARE = { PATH: folder };

const opened: { close(): Promise<void> }[] = [];
afterEach(async () => {
  for (const thing of opened.splice(0).reverse()) await thing.close();
});
afterAll(() => rmSync(folder, { recursive: true }));

export function closeAfterTest<Thing extends (typeof opened)[number]>(thing: Thing) {
  opened.push(thing);
  return thing;
}

export async function registryOf(
  entries: Record<string, unknown>,
  env: NodeJS.ProcessEnv = BARE,
  defaultProvider?: string,
) {
  return closeAfterTest(await ProviderRegistry.create(readProviderConfigs(entries, env, folder), defaultProvider));
}

export async function providerOf(entry: Record<string, unknown>) {
  // With that name taken, no process is started to look for Apertium.
  return (await registryOf({ main: entry, apertium: { type: 'pseudo' } })).choose('main');
}

export async function connect(protocol: Protocol, settings = {}) {
  const vendor = closeAfterTest(await startVendor(protocol));
  return { vendor, provider: await providerOf({ ...vendor.entry, ...settings }) };
}

export function ask(texts: string[], details: Partial<TranslationRequest> = {}): TranslationRequest {
  return { texts, markup: false, from: 'en', to: 'es', options: {}, ...details };
}

export function failureOf(call: Promise<unknown>) {
  return call.then(
    (result) => Promise.reject(new Error(`Expected a failure, got ${JSON.stringify(result)}`)),
    (error) => error,
  );
}
