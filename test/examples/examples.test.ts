import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { cleanEnvironment, startGateway, type Gateway } from '../support/gateway.js';
import { endedBy, eventually } from '../support/lifetime.js';
import { freePort } from '../support/redis.js';

const keep = endedBy(afterAll);
let gateway: Gateway;
let env: Record<string, string>;

beforeAll(async () => {
  const config = { apiKeys: [{ key: 'example-key' }], webhooks: { allow: ['127.0.0.1'] } };
  gateway = await keep(startGateway({ config, key: 'example-key' }));
  env = cleanEnvironment({ TRANSPLICE_URL: gateway.url, TRANSPLICE_API_KEY: 'example-key' });
});

async function startExample(args: string[], more = {}) {
  const port = await freePort();
  const child = spawn(process.execPath, args, {
    env: { ...env, ...more, PORT: String(port) },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  let output = '';
  child.stdout.on('data', (chunk) => (output += chunk));
  await once(child.stdout, 'data');
  return { url: `http://127.0.0.1:${port}`, output: () => output, stop: () => (child.kill(), exited) };
}

test('post-and-poll prints what Apertium makes of its arguments', async () => {
  const { stdout } = await promisify(execFile)(
    process.execPath,
    ['examples/post-and-poll.mjs', 'The cat', 'The house is big.'],
    { env },
  );
  expect(stdout).toBe('El gato\nLa casa es grande.\n');
});

test("webhook-receiver verifies a real job's event", async () => {
  const { secret } = (await gateway.call('GET', '/v1/webhooks/secret')).json;
  const receiver = await keep(startExample(['examples/webhook-receiver.mjs'], { WEBHOOK_SECRET: secret }));
  const { id } = await gateway.submit({ text: 'Hello', webhookUrl: `${receiver.url}/hook` });
  await eventually(() => expect(receiver.output()).toContain(`job.completed: ${id}`));
});

test('page-service serves a large page in Spanish, and pays for it once', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'example-'));
  await keep(Promise.resolve({ stop: () => rm(folder, { recursive: true }) }));
  const paragraphs = Array.from(
    { length: 4000 },
    (_, index) => `<p class="note">The house has ${index + 2} windows.</p>\n`,
  );
  await writeFile(join(folder, 'page.html'), paragraphs.join(''));
  const service = await keep(startExample(['examples/page-service.mjs', join(folder, 'page.html')]));

  const get = async (language: string) => (await fetch(`${service.url}/${language}`)).text();
  const page = await get('es');
  expect(page).toContain('<p class="note">La casa tiene 4001 ventanas.</p>\n');
  expect(await get('es')).toBe(page);
  await eventually(() => expect(service.output()).toContain('es: 0 characters sent in 0 requests'));
  expect(await get('cn')).toContain('Did you mean "zh"');
});
