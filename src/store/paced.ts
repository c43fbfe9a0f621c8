import { setImmediate as nextTurn } from 'node:timers/promises';
import { inPages } from './pages.js';

const ITEMS_PER_TURN = 1000;

/** The items of a long loop, with breaks in which the process answers other requests. */
export async function* paced<Item>(items: Iterable<Item>): AsyncGenerator<Item> {
  let count = 0;
  for (const item of items) {
    if (++count % ITEMS_PER_TURN === 0) await nextTurn();
    yield item;
  }
}

/** A long text as bytes, with the same breaks. */
export async function pacedBytes(slices: Iterable<string>): Promise<Buffer> {
  const chunks: Buffer[] = [];
  for (const page of inPages(slices, ITEMS_PER_TURN)) {
    if (chunks.length > 0) await nextTurn();
    chunks.push(Buffer.from(page.join('')));
  }
  return Buffer.concat(chunks);
}
