import { parseRetryAfterMs } from '../../src/core/retry-after.js';

test.each([
  ['7', 7000],
  [' 0.25 ', 250],
  ['Wed, 21 Oct 2015 07:28:00 GMT', 0],
  ['soon 5', undefined],
  ['-1', undefined],
  ['', undefined],
  [null, undefined],
])('Retry-After: %j asks for a wait of %s ms', (header, waitMs) => {
  expect(parseRetryAfterMs(header)).toBe(waitMs);
});

test('a date to come asks for the time until then', () => {
  const waitMs = parseRetryAfterMs(new Date(Date.now() + 600_000).toUTCString());
  expect(waitMs).toBeGreaterThan(540_000);
  expect(waitMs).toBeLessThanOrEqual(600_000);
});
