import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { Webhook } from 'standardwebhooks';
import { ORCHARD } from '../datasets/setup.js';
import { startEngine, type EngineRequest } from '../support/engine.js';
import type { Gateway } from '../support/gateway.js';
import { eventually } from '../support/lifetime.js';
import { startReceiver } from '../support/receiver.js';

const ENGINE = { limits: { maxArrayLength: 1, maxItemLength: 200, maxTotalLength: 200 } };
const WAIT_MS = 40_000;

const lines = (name: string, count = 6) =>
  Array.from({ length: count }, (_, index) => `The ${name} line number ${index}.`);
const shouted = (texts: string[]) => texts.map((text) => text.toUpperCase());
/** It takes several chunks in Redis. */
const large = (text: string) => `<!--${'é😀 '.repeat(600_000)}--><p>${text}</p>`;

/** Jobs in every state that a release can leave them in, and the check that its successor finishes them. */
export async function startWorkInFlight() {
  const [main, broken, spare, receiver] = await Promise.all([
    startEngine(ENGINE),
    startEngine(ENGINE),
    startEngine(ENGINE),
    startReceiver(),
  ]);
  const config = {
    defaultProvider: 'main',
    providers: {
      main: main.provider({ concurrency: 64 }),
      broken: broken.provider({ fallback: ['spare'] }),
      spare: spare.provider({ concurrency: 2 }),
    },
    jobs: { retryDelayMs: 200 },
    webhooks: { allow: ['127.0.0.1'], retryDelaysSeconds: Array(100).fill(0.5) },
  };
  let isUpgraded = false;
  let release!: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  /** The texts that were answered in good time, and so must never be sent again. */
  const paid: string[] = [];
  const sentLater: string[] = [];
  const stalled = new Set<string>();

  async function reply({ texts: [text], to }: EngineRequest) {
    if (isUpgraded) return void sentLater.push(`${to} ${text}`);
    if (/failed line number 3/.test(text)) return 400;
    if (/retried line number 3/.test(text)) {
      if (!stalled.has('retried')) return (stalled.add('retried'), 503);
      stalled.add('retried again');
      return released;
    }
    const [, name] =
      /(running|cancelled|fallback|catalog) line number [3-9]/.exec(text) ?? /(detected|Stalled)/.exec(text) ?? [];
    if (name === undefined && to !== 'it') return void paid.push(`${to} ${text}`);
    stalled.add(name ?? 'dataset');
    return released;
  }
  for (const engine of [main, spare]) engine.replyAlways(reply);
  broken.replyAlways(503);
  receiver.replyAlways(503);

  const repeatable = { headers: { 'idempotency-key': 'once' } };
  const ids: Record<string, string> = {};
  const answers: Record<string, Record<string, unknown>> = {};
  let secret: string;

  async function leaveIn(old: Gateway) {
    secret = (await old.call('GET', '/v1/webhooks/secret')).json.secret;
    const own = (name: string, more = {}) => ({ text: lines(name), memory: false, label: 'mine', ...more });
    ids.completed = (await old.translate({ text: lines('completed'), webhookUrl: receiver.url }, repeatable)).id;
    ids.large = (await old.translate({ text: large('Large'), format: 'html' })).id;
    ids.failed = (await old.translate(own('failed'))).id;
    for (const name of ['running', 'cancelled', 'retried']) ids[name] = (await old.submit(own(name))).id;
    ids.fallback = (await old.submit(own('fallback', { provider: 'broken', webhookUrl: receiver.url }))).id;
    ids.detected = (await old.submit({ text: lines('detected', 30).join('\n\n'), from: null, to: ['es', 'de'] })).id;
    ids.largeRunning = (await old.submit({ text: large('Stalled'), format: 'html' })).id;

    await old.call('PUT', '/v1/catalogs/shop', { body: { sourceLocale: 'en', targetLocales: ['es'] } });
    const phrases = lines('catalog').map((text, index) => ({ id: `p${index}`, text }));
    await old.call('POST', '/v1/catalogs/shop/phrases', { body: phrases });
    const form = new FormData();
    for (const [path, content] of Object.entries(ORCHARD)) form.append(path, new Blob([content]), path);
    await old.call('POST', '/v1/datasets/orchard/import', { body: form });
    const filling = await old.call('POST', '/v1/datasets/orchard/translate', { body: { to: 'it' } });
    assert.ok(filling.status < 300, filling.text);

    const awaited = [
      'Stalled',
      'cancelled',
      'catalog',
      'dataset',
      'detected',
      'fallback',
      'retried',
      'retried again',
      'running',
    ];
    await eventually(() => assert.deepEqual([...stalled].sort(), awaited), WAIT_MS);
    await receiver.waitForCalls(1);
    // The answers that have been given must be stored, and nothing announces that.
    await sleep(500);
    await old.call('POST', `/v1/jobs/${ids.cancelled}/cancel`);
    for (const name of ['large', 'failed', 'cancelled']) answers[name] = await old.job(ids[name]);
  }

  /** From here on the providers answer everything but what they were already holding. */
  function beginUpgrade() {
    isUpgraded = true;
  }

  async function expectFinishedBy(gateway: Gateway) {
    receiver.replyAlways(204);
    const callsBefore = receiver.calls.length;
    for (const [name, answer] of Object.entries(answers)) {
      const job = await gateway.job(ids[name]);
      assert.deepEqual({ ...job, ...answer }, job, `The ${name} job has changed.`);
    }
    for (const name of ['failed', 'cancelled']) await gateway.call('POST', `/v1/jobs/${ids[name]}/retry`);
    const translationsOf = async (name: string) => (await gateway.finished(ids[name])).translations;
    for (const name of ['completed', 'failed', 'cancelled', 'running', 'retried', 'fallback'])
      assert.deepEqual(await translationsOf(name), { es: shouted(lines(name)) }, name);
    const detected = shouted(lines('detected', 30)).join('\n\n');
    assert.deepEqual(await translationsOf('detected'), { es: detected, de: detected });
    assert.equal((await gateway.job(ids.detected)).from, 'en');
    assert.ok((await translationsOf('largeRunning'))!.es === large('STALLED'));
    assert.equal((await gateway.call('GET', '/v1/jobs?label=mine')).json.counts.completed, 5);

    assert.equal(
      (await gateway.submit({ text: lines('completed'), webhookUrl: receiver.url }, repeatable)).id,
      ids.completed,
    );
    assert.equal((await gateway.translate({ text: lines('completed') })).usage.requests, 0);
    await eventually(() => {
      const calls = receiver.calls.slice(callsBefore);
      const events = calls.map(
        ({ body, headers }) => new Webhook(secret).verify(body, headers) as { data: { id: string } },
      );
      assert.deepEqual(new Set(events.map(({ data }) => data.id)), new Set([ids.completed, ids.fallback]));
    }, WAIT_MS);
    await eventually(async () => {
      const bundle = (await gateway.call('GET', '/v1/catalogs/shop/bundles/es')).text;
      for (const text of shouted(lines('catalog'))) assert.ok(bundle.includes(text), bundle);
      const dataset = (await gateway.call('GET', '/v1/datasets/orchard')).json;
      assert.equal(dataset.coverage.it.missing, 0, JSON.stringify(dataset));
    }, WAIT_MS);

    assert.deepEqual(
      sentLater.filter((text) => paid.includes(text)),
      [],
      'These were paid for twice.',
    );
    assert.equal(new Set(sentLater).size, sentLater.length, 'A text was sent twice after the upgrade.');
    return { paidBefore: paid.length, sentAfter: sentLater.length };
  }

  async function close() {
    release();
    await Promise.all([main, broken, spare, receiver].map((server) => server.close()));
  }

  return { config, ids, leaveIn, beginUpgrade, answerHeldRequests: release, expectFinishedBy, close };
}
