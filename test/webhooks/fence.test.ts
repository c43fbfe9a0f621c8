import { DeliveryStore, lineOf } from '../../src/webhooks/delivery-store.js';
import { setUp } from './setup.js';

async function setUpLine() {
  const { failFast, event } = await setUp();
  const store = new DeliveryStore(failFast);
  return {
    add: () => store.add(event(), 'once'),
    take: (entryId: string, isCurrent = async () => true) => store.take(lineOf(event()), { entryId, isCurrent }, 0),
  };
}

test('a worker that has lost its entry takes no delivery', async () => {
  const { add, take } = await setUpLine();
  await add();

  expect(await take('lost', async () => false)).toEqual({ waitMs: 0 });
  expect((await take('next')).held).toMatchObject({ id: 'msg_1' });
});

test('nor does one that stalls just after its check, while another worker finishes the entry', async () => {
  const { add, take } = await setUpLine();
  const passThenStall = async () => {
    expect(await take('entry')).toEqual({});
    await add();
    return true;
  };

  expect(await take('entry', passThenStall)).toEqual({ waitMs: 0 });
  expect((await take('next')).held).toMatchObject({ id: 'msg_1' });
});
