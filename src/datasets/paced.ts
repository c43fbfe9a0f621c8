import { setImmediate as nextTurn } from 'node:timers/promises';

const ITEMS_PER_TURN = 1000;

/** The items of a long loop, with breaks in which the process answers other requests. */
export async function* paced<Item>(items: Iterable<Item>): AsyncGenerator<Item> {
  let count = 0;
  for (const item of items) {
    if (++count % ITEMS_PER_TURN === 0) await nextTurn();
    yield item;
  }
}

export function addTo<Key, Value>(groups: Map<Key, Value[]>, key: Key, value: Value): void {
  const group = groups.get(key);
  if (group) group.push(value);
  else groups.set(key, [value]);
}
