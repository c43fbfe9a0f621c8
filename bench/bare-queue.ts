import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { Queue, QueueEvents, Worker } from 'bullmq';
import express from 'express';
import { Redis } from 'ioredis';
import { request } from 'undici';
import { timeOf } from './figures.js';

// The baselines: BullMQ and nothing else, in a process of its own as the gateway is. It answers one message at a time.

export type BareTask = { calls: string[] };

const [redisUrl, engineUrl, concurrency] = process.argv.slice(2);
const connection = new Redis(redisUrl, { maxRetriesPerRequest: null });
const queue = new Queue('bare', { connection, defaultJobOptions: { removeOnComplete: true } });
const events = new QueueEvents('bare', { connection });
const worker = new Worker('bare', ({ data }) => call(data.text), {
  connection,
  concurrency: Number(concurrency),
});

async function call(text: string): Promise<void> {
  const { body } = await request(`${engineUrl}/translate?from=en&to=es`, {
    method: 'POST',
    body: JSON.stringify([{ Text: text }]),
  });
  await body.json();
}

async function drain(texts: string[]): Promise<void> {
  let left = texts.length;
  const drained = new Promise<void>((resolve) => worker.on('completed', () => --left === 0 && resolve()));
  await queue.addBulk(texts.map((text) => ({ name: 'call', data: { text } })));
  await drained;
  worker.removeAllListeners('completed');
}

// The least that any gateway could do for a caller who waits: it stores no job, and remembers and verifies nothing.
const server = express()
  .post('/', express.json(), async ({ body }, response) => {
    await (await queue.add('call', body)).waitUntilFinished(events);
    response.json(body);
  })
  .listen(0, '127.0.0.1');

await Promise.all([once(server, 'listening'), worker.waitUntilReady(), events.waitUntilReady()]);
process
  .on('message', async (task: BareTask) => process.send!([await timeOf(() => drain(task.calls))]))
  .on('disconnect', () => process.exit());
process.send!([(server.address() as AddressInfo).port]);
