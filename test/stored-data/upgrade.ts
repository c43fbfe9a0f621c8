// Upgrades from a real 0.1.0 that has work in flight: `npm run upgrade-check`.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { temporaryFolder } from '../support/folders.js';
import { startGateway } from '../support/gateway.js';
import { endedBy } from '../support/lifetime.js';
import { startRedis } from '../support/redis.js';
import { buildRelease } from '../support/release.js';
import { startWorkInFlight } from './work-in-flight.js';

let cleanUp!: () => Promise<void>;
const keep = endedBy((hook) => (cleanUp = hook));

async function afterAKill(program: string) {
  const { path: dataDir } = await keep(temporaryFolder());
  const work = await keep(startWorkInFlight());
  const old = await keep(startGateway({ program, config: work.config, dataDir }));
  await work.leaveIn(old);
  await old.kill();

  work.beginUpgrade();
  const gateway = await keep(startGateway({ config: work.config, dataDir }));
  console.log('After a kill, on its data folder:', await work.expectFinishedBy(gateway));
  assert.doesNotMatch(gateway.log(), /"level":"error"/);
}

async function besideARunningProcess(program: string) {
  const redis = await keep(startRedis());
  const work = await keep(startWorkInFlight());
  const options = { config: work.config, redisUrl: redis.url };
  const old = await keep(startGateway({ program, ...options }));
  await work.leaveIn(old);

  work.beginUpgrade();
  const [api] = await Promise.all([1, 2].map(() => keep(startGateway({ ...options, role: 'api' }))));
  const jobsBefore = await api.call('GET', '/v1/jobs');
  // The old process now gets its answers, and tries to store them.
  work.answerHeldRequests();
  for (const [method, path, body] of [
    ['POST', '/v1/jobs', { text: 'Hello', from: 'en', to: 'es' }],
    ['POST', `/v1/jobs/${work.ids.running}/cancel`],
    ['POST', `/v1/jobs/${work.ids.failed}/retry`],
    ['DELETE', `/v1/jobs/${work.ids.large}`],
    ['POST', '/v1/catalogs/shop/phrases', [{ id: 'late', text: 'Late' }]],
    ['DELETE', '/v1/catalogs/shop'],
  ] as const) {
    const { status } = await old.call(method, path, { body });
    assert.ok(status >= 400, `The old process answered ${method} ${path} with ${status}.`);
  }
  await sleep(2000);
  const states = ({ json }: typeof jobsBefore) => json.jobs.map(({ id, status, progress }) => [id, status, progress]);
  assert.deepEqual(states(await api.call('GET', '/v1/jobs')), states(jobsBefore));

  await keep(startGateway({ ...options, role: 'worker' }));
  console.log('Beside a running process:', await work.expectFinishedBy(api));
  await assert.rejects(startGateway({ program, ...options }), /data in format 2/);
}

try {
  const { program } = await keep(buildRelease());
  await afterAKill(program);
  await besideARunningProcess(program);
  console.log('Passed.');
} finally {
  await cleanUp();
}
