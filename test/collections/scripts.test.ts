import type { Redis } from 'ioredis';
import type { CollectionStore } from '../../src/collections/collection-store.js';
import { FillState, steps } from '../../src/collections/filler/fill-state.js';
import { collectionKey, dueEntry } from '../../src/collections/keys.js';
import { LeaseLost } from '../../src/collections/lease.js';
import { ACQUIRE_LEASE, RELEASE_LEASE, RENEW_LEASE, STAGE } from '../../src/collections/scripts.js';
import { setTimings } from '../../src/core/timings.js';
import { claimDue } from '../../src/redis/due-set.js';
import { endedBy } from '../support/lifetime.js';
import { startRedis } from '../support/redis.js';
import { at, newRef, openStore, putSources } from './setup.js';

const MINUTE = 60_000;
const keep = endedBy(afterAll);
let redis: Redis;
let store: CollectionStore;

beforeAll(async () => {
  setTimings({ fillBufferMs: MINUTE });
  ({ redis, store } = await keep(openStore((await keep(startRedis())).url)));
});

const acquire = (key: string, token: string, waits: 0 | 1 = 1, durationMs = MINUTE) =>
  ACQUIRE_LEASE.run(redis, [key, token, durationMs, MINUTE], waits);

test('a lease goes to those who wait in order, and never to one who only tried', async () => {
  expect(await acquire('fair', 'first')).toBe(1);
  expect([await acquire('fair', 'tried', 0), await acquire('fair', 'second'), await acquire('fair', 'third')]).toEqual([
    0, 0, 0,
  ]);
  await RELEASE_LEASE.run(redis, 'fair', 'first');

  expect([await acquire('fair', 'third'), await acquire('fair', 'second')]).toEqual([0, 1]);
});

test('an expired holder loses its lease, and renewing does not bring it back', async () => {
  await acquire('lapsing', 'slow', 1, -1);
  expect(await acquire('lapsing', 'next', 0)).toBe(1);
  await RENEW_LEASE.run(redis, ['lapsing', 'slow', MINUTE, MINUTE]);

  expect(await redis.lrange('lapsing', 0, -1)).toEqual(['next']);
});

test('a write is refused without the lease, after a lost step, or for any but the next version', async () => {
  const ref = newRef();
  const key = collectionKey(ref);
  await putSources(store, ref, { a: '1' });
  await acquire(`${key}:writing`, 'mine');
  const stage = (token: string, logLength: number, commit = '') =>
    STAGE.run(redis, key, token, dueEntry(ref), 'channel', MINUTE, logLength, commit, [':cells:x', 'revision', 'line']);

  expect(await stage('other', 1)).toBeNull();
  expect(await stage('mine', 2)).toBeNull();
  expect(await stage('mine', 1, '{"version":3}')).toBeNull();
  expect(await redis.llen(`${key}:log`)).toBe(1);
  expect(await stage('mine', 1)).toBe(1);
  expect((await store.open(ref)).version).toBe(1);
});

test('a claimed member of a due-set is given to one caller, and comes due again later', async () => {
  await redis.zadd('due', 1, 'early', 2, 'late', '+inf', 'never');

  expect(await claimDue(redis, 'due', 1, MINUTE)).toEqual(['early']);
  expect(await claimDue(redis, 'due', 9, -1)).toEqual(['late']);
  expect(await claimDue(redis, 'due', 9, MINUTE)).toEqual(['late']);
  expect(await claimDue(redis, 'due', 9, MINUTE)).toEqual([]);
});

describe('the fill state', () => {
  const [a, b] = [at('a', 'es'), at('b', 'es')];
  const failure = { code: 'provider_rejected', message: 'No.', attempts: 1, failedAt: '', retryAt: null, alone: false };

  async function setUp() {
    const ref = newRef();
    await putSources(store, ref, { a: '1', b: '2' });
    return { ref, state: new FillState(redis, ref) };
  }

  test('holds wanted cells back until one is due, and then gives them together', async () => {
    const { state } = await setUp();
    await state.apply([steps.cell('want', a, 'es')]);
    expect(await state.due(9)).toEqual([]);

    await state.apply([steps.cell('again', b, 'es')]);
    expect(await state.due(9)).toEqual([b, a]);
  });

  test('leaves a cell in its batch when it is wanted or held again', async () => {
    const { state } = await setUp();
    await state.apply([steps.cell('send', a, 'es'), steps.cell('want', a, 'es'), steps.hold(a, 0)]);

    expect(await state.isAnyInBatch([a])).toBe(true);
  });

  test('counts each cell once, as pending or as failed', async () => {
    const { state } = await setUp();
    await state.apply([a, a, b].map((cell) => steps.cell('want', cell, 'es')));
    await state.apply([...steps.fail(a, failure, MINUTE), ...steps.fail(a, failure, MINUTE)]);
    expect((await state.status()).locales).toEqual({ es: { pending: 1, failed: 1 } });

    await state.wakeAll();
    expect((await state.status()).locales).toEqual({ es: { pending: 2, failed: 0 } });
    await state.apply([a, b, b].map((cell) => steps.cell('drop', cell, 'es')));
    expect((await state.status()).locales).toEqual({});
  });

  test('takes nothing from a filler without the lease, or for a deleted collection', async () => {
    const { ref, state } = await setUp();
    await expect(new FillState(redis, ref, 'stale').apply([steps.note('x', 1)])).rejects.toThrow(LeaseLost);
    await store.delete(ref);
    await state.apply([steps.note('x', 1)]);

    expect(await state.notes()).toEqual({});
  });

  test('keeps its collection due until the newest version has been seen', async () => {
    const { ref, state } = await setUp();
    await state.reschedule();
    expect(await redis.zscore(...dueEntry(ref))).not.toBeNull();

    await state.apply([steps.note('version', 1)]);
    await state.reschedule();
    expect(await redis.zscore(...dueEntry(ref))).toBeNull();
  });
});
