import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readdir } from 'node:fs/promises';
import { endedBy } from '../support/lifetime.js';
import { sharedGateway } from '../support/shared-gateway.js';
import { createWorkspace } from './workspace.js';

const shared = sharedGateway({ main: {} });
const keep = endedBy(afterEach);

test('a run removes the half-written files of a killed run, and leaves those of one at work', async () => {
  const [dead, live] = [spawnSync('true').pid, process.pid].map((pid) => `.transplice-${pid}-${randomUUID()}`);
  const workspace = await keep(
    createWorkspace({ 'in/a.txt': 'Tea', [`out/es/${dead}`]: 'T', [`out/es/${live}`]: 'T' }),
  );

  await workspace.start(`translate in --url ${shared.gateway.url} --from en --to es --out out`.split(' ')).ended;

  expect((await readdir(workspace.path('out/es'))).sort()).toEqual([live, 'a.txt']);
});
