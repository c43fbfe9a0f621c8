import { setImmediate as tick } from 'node:timers/promises';
import { FairSlots } from '../../src/runtime/threads/fair-slots.js';

test.each([1, 2])("with %i threads, a step does not wait behind all of another tenant's", async (count) => {
  const slots = new FairSlots(count);
  const started: string[] = [];
  let running = 0;
  let mostRunning = 0;
  const step = (tenant: string) =>
    slots.run(tenant, async () => {
      started.push(tenant);
      mostRunning = Math.max(mostRunning, ++running);
      await tick();
      running--;
    });

  await Promise.all([...'aaaaaaaabbc'].map(step));

  expect(started.slice(count, count + 2)).toEqual(['b', 'c']);
  expect(started.slice(-3)).toEqual(['a', 'a', 'a']);
  expect(mostRunning).toBe(count);
});

test('a step that fails frees its thread', async () => {
  const slots = new FairSlots(1);
  const failing = slots.run('a', () => Promise.reject(new Error('No.')));
  const next = slots.run('a', async () => 'done');

  await expect(failing).rejects.toThrow('No.');
  expect(await next).toBe('done');
});
