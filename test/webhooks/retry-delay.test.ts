import { retryDelayMs } from '../../src/webhooks/retry-delay.js';
import { webhookSettingsSchema } from '../../src/webhooks/settings.js';

const busy = (retryAfter?: string) => ({ status: 503, error: 'The receiver answered 503.', retryAfter });

test('by default the first retries come within seconds, and the last after about a day', () => {
  const delays = webhookSettingsSchema.parse({}).retryDelaysSeconds;
  const waits = delays.map((_delay, earlier) => retryDelayMs(busy(), earlier, delays)!);
  const hours = waits.reduce((sum, wait) => sum + wait) / 3_600_000;

  expect(waits[0] + waits[1]).toBeLessThan(5000);
  expect(hours).toBeGreaterThan(23);
  expect(hours).toBeLessThan(27);
  expect(retryDelayMs(busy(), delays.length, delays)).toBeNull();
});

test.each([
  ['120', 120],
  ['999999999999', 3600],
  ['Fri, 01 Jan 2100 00:00:00 GMT', 3600],
  ['Thu, 01 Jan 2015 00:00:00 GMT', 10],
  ['0', 10],
  ['soon', 10],
])('with Retry-After: %s, a retry due in 10 s waits %d s and up to a tenth more', (header, seconds) => {
  const wait = retryDelayMs(busy(header), 0, [10]);
  expect(wait).toBeGreaterThanOrEqual(seconds * 1000);
  expect(wait).toBeLessThanOrEqual(seconds * 1100);
});
