import { runChaos } from './run-chaos.js';

test('with an API, workers and Redis killed under load, every job ends right and its webhook arrives', async () => {
  const report = await runChaos({ seed: 1, jobs: 100, kills: 4, limitSeconds: 150 });

  expect(report).toMatchObject({ faults: [], kills: { api: 1, worker: 2, redis: 1 }, webhooks: { arrived: 100 } });
  expect(report.statuses.completed).toBeGreaterThan(80);
  expect(report.jobsWithFiles).toBeGreaterThan(0);
  expect(report.requests.shared).toBeGreaterThan(0);
  expect(report.requests.failed).toBeGreaterThan(0);
}, 180_000);
