import { CALLS_PER_LINE, DeliveryStore, lineOf } from '../../src/webhooks/delivery-store.js';
import { rotateSecret, signingSecrets } from '../../src/webhooks/secrets.js';
import { setUp } from './setup.js';

const holder = (entryId: string) => ({ entryId, isCurrent: async () => true });
const DELIVERED = { at: new Date().toISOString(), status: 200, error: null };
const REFUSED = { ...DELIVERED, status: 500, error: 'The receiver answered 500.' };

async function setUpLine() {
  const { failFast, event } = await setUp();
  const store = new DeliveryStore(failFast);
  const line = lineOf(event());
  return { store, line, event, take: async (entryId: string) => (await store.take(line, holder(entryId), 0)).held };
}

test('an event that is added twice and reported twice counts once', async () => {
  const { store, line, event, take } = await setUpLine();
  await store.add(event(), 'once');
  await store.add(event(), 'once');
  expect(await store.countPending()).toBe(1);

  const held = (await take('entry'))!;
  await store.record(line, holder('entry'), held, DELIVERED, null);
  await store.record(line, holder('entry'), held, DELIVERED, null);

  expect(await store.read('shop', held.id)).toMatchObject({ status: 'delivered', attempts: [DELIVERED] });
  expect(await store.countPending()).toBe(0);
});

test('a line gives out no more than its share of calls, and an interrupted entry gets its own back', async () => {
  const { store, event, take } = await setUpLine();
  for (let n = 0; n <= CALLS_PER_LINE; n++) await store.add(event({ id: `msg_${n}` }), 'once');
  const held = [];
  for (let n = 0; n < CALLS_PER_LINE; n++) held.push((await take(`entry${n}`))!.id);

  expect(new Set(held).size).toBe(CALLS_PER_LINE);
  expect(await take('one more')).toBeUndefined();
  expect((await take('entry0'))!.id).toBe(held[0]);
});

test('an attempt from before a resend is shown, but does not end the new round', async () => {
  const { store, line, event, take } = await setUpLine();
  await store.add(event(), 'once');
  const held = (await take('entry'))!;
  await store.add(event(), 'again');
  await store.record(line, holder('entry'), held, REFUSED, null);

  expect(await store.read('shop', held.id)).toMatchObject({ status: 'pending', attempts: [REFUSED] });
});

test('only the four latest retired secrets go on signing', async () => {
  const { failFast } = await setUp();
  await signingSecrets(failFast, 'shop');
  let newest;
  for (let n = 0; n < 6; n++) newest = await rotateSecret(failFast, 'shop');

  const secrets = await signingSecrets(failFast, 'shop');
  expect(secrets).toHaveLength(5);
  expect(secrets[0]).toBe(newest);
});
