// Records what the built gateway stores: `npm run record-format`. Once a format is released, its recording is never redone.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { ORCHARD } from '../datasets/setup.js';
import { startGateway } from '../support/gateway.js';
import { eventually } from '../support/lifetime.js';
import { startRedis } from '../support/redis.js';
import { commandsFor, CONFIG, filesIn, ITEMS, LARGE_PAGE, PAGE, type Snapshot } from './snapshot.js';

const redis = await startRedis();
const dir = mkdtempSync(join(tmpdir(), 'files-'));
const config = { ...CONFIG, storage: { dir } };
const gateway = await startGateway({ config, redisUrl: redis.url });
const api = await startGateway({ config, redisUrl: redis.url, role: 'api' });

async function call(method: string, path: string, body?: unknown) {
  const { status, text, json } = await api.call(method, path, { body });
  if (status >= 300) throw new Error(`${method} ${path} answered ${status}: ${text}`);
  return json;
}

try {
  const completed = await api.translate({
    text: PAGE,
    format: 'html',
    to: ['es', 'ar'],
    label: 'pages',
    metadata: { order: 7 },
  });
  const upload = (query: string) =>
    api.call('POST', `/v1/jobs?from=en&format=html&translations=false&${query}`, { body: LARGE_PAGE });
  const large = (await upload('to=es&wait=100')).json;
  const cancelled = await api.submit({ text: ITEMS, provider: 'slow', memory: false });
  await eventually(
    async () => (await api.job(cancelled.id)).progress.done >= 2 || Promise.reject(new Error('Too early.')),
  );
  await call('POST', `/v1/jobs/${cancelled.id}/cancel`);

  const catalog = '/v1/catalogs/shop';
  await call('PUT', catalog, { sourceLocale: 'en', targetLocales: ['ru'], syntax: 'i18next' });
  await call('POST', `${catalog}/phrases`, [
    { id: 'nights', singular: '{{count}} night', plural: '{{count}} nights' },
    { id: 'cart', text: 'Basket', context: 'A button' },
  ]);
  await eventually(async () => !(await call('GET', catalog)).translating || Promise.reject(new Error('Too early.')));
  await call('PUT', `${catalog}/phrases/cart/translations/ru`, { text: 'Корзина' });
  await call('PUT', `${catalog}/phrases/cart`, { text: 'Cart' });

  const form = new FormData();
  for (const [path, content] of Object.entries(ORCHARD)) form.append(path, new Blob([content]), path);
  await call('POST', '/v1/datasets/orchard/import', form);

  await gateway.kill('SIGTERM');
  const queued = await api.submit({ text: ITEMS, to: 'de' });
  const queuedFile = (await upload('to=de')).json;
  const answers: Snapshot['answers'] = {};
  for (const path of [
    `/v1/jobs/${completed.id}`,
    `/v1/jobs/${large.id}`,
    '/v1/jobs?label=pages',
    '/v1/webhooks/secret',
    `${catalog}/bundles/ru`,
    `${catalog}/phrases/cart?locale=ru`,
    `${catalog}/phrases/cart?locale=en&version=2`,
    `${catalog}/phrases/cart/history?locale=ru`,
    `${catalog}/changes?since=2`,
    '/v1/datasets/orchard',
    '/v1/datasets/orchard/rows?resource=fruit.csv&language=fr',
  ]) {
    answers[path] = await call('GET', path);
  }
  await api.kill('SIGTERM');

  const snapshot: Snapshot = {
    commands: await commandsFor(redis.client),
    files: filesIn(dir),
    answers,
    unfinished: { queued: queued.id, cancelled: cancelled.id, queuedFile: queuedFile.id },
  };
  const file = new URL(
    `../fixtures/stored-data/format-${await redis.client.get('transplice:format')}.json.gz`,
    import.meta.url,
  );
  writeFileSync(file, gzipSync(JSON.stringify(snapshot), { level: 9 }));
} finally {
  await Promise.all([gateway.stop(), api.stop()]);
  await redis.stop();
  rmSync(dir, { recursive: true });
}
