import { startEngine, type Engine } from '../support/engine.js';
import { startGateway, type Gateway } from '../support/gateway.js';
import { endedBy } from '../support/lifetime.js';
import { createWorkspace } from './workspace.js';

// Importing this gives a test file a gateway, whose memory is empty at the start of each test.
export const KEY = 'a-key-that-is-long-enough-0123456789';
const forFile = endedBy(afterAll);
export const forTest = endedBy(afterEach);
export let engine: Engine;
export let gateway: Gateway;

beforeAll(async () => {
  engine = await forFile(startEngine({ limits: { maxTotalLength: 2000, maxItemLength: 2000 } }));
  const providers = { main: engine.provider({ pricePerMillionCharacters: 10_000 }) };
  gateway = await forFile(startGateway({ config: { providers, apiKeys: [{ tenant: 'me', key: KEY }] }, key: KEY }));
});
beforeEach(async () => {
  engine.reset();
  await gateway.call('DELETE', '/v1/memory');
});

export async function inFolder(files: Record<string, string | Buffer>) {
  const workspace = await forTest(createWorkspace(files));
  const start = (line: string, env = {}) =>
    workspace.start(['translate', '--url', gateway.url, '--from', 'en', ...line.split(' ')], {
      TRANSPLICE_API_KEY: KEY,
      ...env,
    });
  return {
    ...workspace,
    start,
    translate: (line: string, env = {}) => start(line, env).ended,
    launch: workspace.start,
  };
}

export const manyFiles = (count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`site/${index}.txt`, `Page number ${index}`]));
