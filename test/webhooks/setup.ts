import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { pino } from 'pino';
import { setTimings } from '../../src/core/timings.js';
import { RedisConnections } from '../../src/redis/connections.js';
import { Guard } from '../../src/webhooks/guard.js';
import { webhookSettingsSchema } from '../../src/webhooks/settings.js';
import { startWebhookWorker } from '../../src/webhooks/webhook-worker.js';
import { Webhooks } from '../../src/webhooks/webhooks.js';
import { endedBy, eventually } from '../support/lifetime.js';
import { startReceiver } from '../support/receiver.js';
import { startRedis } from '../support/redis.js';
import { QUICK_TIMINGS, SHORT_LOCKS } from '../support/timings.js';

setTimings({ ...QUICK_TIMINGS, webhookGraceMs: 2000 });

export const forTest = endedBy(afterEach);

export const openReceiver = (options = {}) => forTest(startReceiver(options));

export function runScript(args: string[], env = {}) {
  const child = spawn(process.execPath, args, {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  const kill = () => (child.kill('SIGKILL'), exited);
  void forTest({ stop: kill });
  return { stdout: child.stdout, kill };
}

/** A Redis, a receiver and the webhooks of the tenant `shop`. No worker runs until the test starts one. */
export async function setUp(overrides = {}) {
  const settingsWith = (more = {}) =>
    webhookSettingsSchema.parse({ allow: ['127.0.0.1'], retryDelaysSeconds: [0.02, 0.02], ...overrides, ...more });
  const logs: string[] = [];
  const outcomes: string[] = [];
  const logger = pino({ level: 'debug' }, { write: (line) => void logs.push(line) });

  const redis = await forTest(startRedis());
  const connections = await forTest(new RedisConnections({ url: redis.url }, logger));
  const failFast = connections.failFast();
  await once(failFast, 'ready');
  const webhooks = new Webhooks(failFast);
  const receiver = await openReceiver();
  const delivery = async (id = 'msg_1') => (await webhooks.deliveries('shop', [id]))[0];

  return {
    redis,
    failFast,
    webhooks,
    guard: new Guard(settingsWith().allow),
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
        redis: connections.waiting(),
        settings: settingsWith(more),
        logger,
        onAttempt,
      });
      void forTest(worker);
      return worker;
    },
    spawnWorker: (env = {}) =>
      runScript(
        [
          'test/webhooks/worker-process.mjs',
          redis.url,
          JSON.stringify(settingsWith()),
          JSON.stringify({ ...QUICK_TIMINGS, ...SHORT_LOCKS }),
        ],
        env,
      ),
    async ended(id = 'msg_1') {
      await eventually(async () => expect((await delivery(id)).status).not.toBe('pending'));
      return delivery(id);
    },
  };
}
