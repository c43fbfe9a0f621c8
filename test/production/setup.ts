import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { request, type IncomingMessage, type RequestOptions } from 'node:http';
import { json } from 'node:stream/consumers';
import { expand } from '../../src/jobs/state/compression.js';
import type { Redis } from 'ioredis';
import { startEngine, type Engine } from '../support/engine.js';
import type { Gateway } from '../support/gateway.js';
import { endedBy } from '../support/lifetime.js';

export const forFile = endedBy(afterAll);
export const forTest = endedBy(afterEach);

/** Each item of an array is a part of its own here, so tests can count in requests. */
export const startOneByOneEngine = () => startEngine({ limits: { maxArrayLength: 1 } });

export function configFor(engine: Engine, { concurrency = 2, jobs = {}, ...more }: Record<string, unknown> = {}) {
  return {
    providers: { main: engine.provider({ concurrency }) },
    jobs: { retryDelayMs: 10, ...(jobs as object) },
    webhooks: { allow: ['127.0.0.1'], retryDelaysSeconds: [0.05, 0.05] },
    ...more,
  };
}

/** Texts that no other call gives, so that the translation memory never answers for them. */
export function lines(count: number, name = 'line') {
  const batch = randomUUID().slice(0, 8);
  return Array.from({ length: count }, (_, index) => `${name} ${index} of ${batch}`);
}

export const shouted = (texts: string[]) => ({ es: texts.map((text) => text.toUpperCase()) });

export const post = (gateway: Gateway, job: Record<string, unknown> = {}, more = {}) =>
  gateway.call('POST', '/v1/jobs', { body: { text: 'Hello', from: 'en', to: 'es', ...job }, ...more });

export function expectTryAgain(answer: Awaited<ReturnType<Gateway['call']>>, status: number, code: string) {
  expect(answer).toMatchObject({ status, json: { code } });
  expect(answer.headers.get('retry-after')).toMatch(/^[1-9]\d*$/);
}

/** For what fetch will not do: a `Host` of the test's choosing, or a body that is sent in steps. */
export function openRequest(url: string, options: RequestOptions) {
  const outgoing = request(url, { agent: false, ...options }).on('error', () => undefined);
  const answer = async () => {
    const [incoming] = (await once(outgoing, 'response')) as [IncomingMessage];
    return { status: incoming.statusCode, json: await json(incoming) };
  };
  return { outgoing, answer };
}

export async function readMetric(gateway: Gateway, series: string) {
  const { text } = await gateway.call('GET', '/metrics');
  const line = text.split('\n').find((each) => each.startsWith(`transplice_${series} `));
  return line === undefined ? undefined : Number(line.split(' ').at(-1));
}

const READERS: Record<string, string[]> = {
  string: ['GET'],
  hash: ['HGETALL'],
  set: ['SMEMBERS'],
  list: ['LRANGE', '0', '-1'],
  zset: ['ZRANGE', '0', '-1'],
  stream: ['XRANGE', '-', '+'],
};

/** The keys whose name or values, as they are or decompressed, hold the text in any case. */
export async function keysHolding(redis: Redis, text: string) {
  const found: string[] = [];
  for (const key of await redis.keys('*')) {
    const type = await redis.type(key);
    if (type === 'none') continue;
    const [command, ...rest] = READERS[type];
    const reply = await redis.callBuffer(command, key, ...rest);
    const values = (Buffer.isBuffer(reply) ? [reply] : Object.entries(reply ?? {}).flat(5)) as (Buffer | string)[];
    const readable = [key, ...values.map(readableFormsOf)];
    if (readable.some((each) => each.toLowerCase().includes(text.toLowerCase()))) found.push(key);
  }
  return found;
}

/** The same values are read again and again, and a failed try at decompressing one is slow. */
const readableForms = new Map<string, string>();

function readableFormsOf(value: Buffer | string) {
  const id = Buffer.from(value).toString('latin1');
  if (!readableForms.has(id)) readableForms.set(id, `${value}\n${decompressed(value)}`);
  return readableForms.get(id)!;
}

function decompressed(value: Buffer | string) {
  try {
    return expand(Buffer.from(value)).toString();
  } catch {
    return '';
  }
}
