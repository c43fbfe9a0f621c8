import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { setTimings } from '../../src/core/timings.js';
import { listen } from '../../src/http/listen.js';
import { forTest, openRequest } from './setup.js';

const PERIOD_MS = 1000;

async function beginRequest() {
  setTimings({ slowRequestMs: PERIOD_MS });
  const { url } = await forTest(
    listen({ answer: (request, response) => request.resume().on('end', () => response.end('{}')) }, '127.0.0.1', 0),
  );
  return openRequest(url, { method: 'POST' });
}

test('an upload that keeps making progress may take as long as it needs', async () => {
  const { outgoing, answer } = await beginRequest();
  const answered = answer();
  for (let step = 0; step < 25; step++) {
    outgoing.write(Buffer.alloc(2 ** 20));
    await sleep(PERIOD_MS / 10);
  }
  outgoing.end();

  expect((await answered).status).toBe(200);
});

test('one that does not is cut off', async () => {
  const { outgoing } = await beginRequest();
  outgoing.write('a');

  expect(await once(outgoing, 'error')).toMatchObject([{ code: 'ECONNRESET' }]);
});
