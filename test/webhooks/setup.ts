import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { pino } from 'pino';
import { RedisConnections } from '../../src/redis/connections.js';
import { webhookSettingsSchema } from '../../src/webhooks/settings.js';
import { startWebhookWorker } from '../../src/webhooks/webhook-worker.js';
import { Webhooks } from '../../src/webhooks/webhooks.js';
import { startReceiver } from '../support/receiver.js';
import { startRedis } from '../support/redis.js';

const cleanups: (() => unknown)[] = [];

afterEach(async () => {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
});

export function afterTest(cleanup: () => unknown) {
  cleanups.push(cleanup);
}

export async function until(check: () => unknown) {
  while (!(await check())) await sleep(10);
}

export async function openReceiver(options = {}) {
  const receiver = await startReceiver(options);
  afterTest(() => receiver.close());
  return receiver;
}

export function runScript(args: string[], env = {}) {
  const child = spawn(process.execPath, args, {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  const kill = () => (child.kill('SIGKILL'), exited);
  afterTest(kill);
  return { stdout: child.stdout, kill };
}

/** A Redis, a receiver and the webhooks of the tenant `shop`. No worker runs until the test starts one. */
export async function setUp(overrides = {}) {
  const settingsWith = (more = {}) =>
    webhookSettingsSchema.parse({ allow: ['127.0.0.1'], retryDelaysSeconds: [0.02, 0.02], ...overrides, ...more });
  const logs: string[] = [];
  const outcomes: string[] = [];
  const logger = pino({ level: 'debug' }, { write: (line) => void logs.push(line) });

  const redis = await startRedis();
  afterTest(() => redis.stop());
  const connections = new RedisConnections({ url: redis.url }, logger);
  afterTest(() => connections.close());
  const prompt = connections.prompt();
  await once(prompt, 'ready');
  const webhooks = new Webhooks(prompt, settingsWith());
  const receiver = await openReceiver();
  const delivery = async (id = 'msg_1') => (await webhooks.deliveries('shop', [id]))[0];

  return {
    redis,
    prompt,
    webhooks,
    receiver,
    logs,
    outcomes,
    delivery,
    event: (fields = {}) => ({
      id: 'msg_1',
      tenant: 'shop',
      url: receiver.url,
      type: 'job.completed',
      body: '{"type":"job.completed","data":{"label":"Grüße 🌍 a/b"}}',
      keepUntil: Date.now() + 3_600_000,
      ...fields,
    }),
    startWorker(more = {}) {
      const onAttempt = (outcome: string) => void outcomes.push(outcome);
      const worker = startWebhookWorker({
        redis: connections.patient(),
        settings: settingsWith(more),
        logger,
        onAttempt,
      });
      afterTest(() => worker.close());
      return worker;
    },
    spawnWorker: (env = {}) =>
      runScript(['test/webhooks/worker-process.mjs', redis.url, JSON.stringify(settingsWith())], env),
    async ended(id = 'msg_1') {
      await until(async () => (await delivery(id)).status !== 'pending');
      return delivery(id);
    },
  };
}
