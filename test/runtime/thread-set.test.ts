import { pathToFileURL } from 'node:url';
import { ThreadSet } from '../../src/runtime/threads/thread-set.js';
import { createWorkspace } from '../cli/workspace.js';
import { endedBy } from '../support/lifetime.js';

const keep = endedBy(afterEach);

test("a thread still has its job's document after a task of another module", async () => {
  const { path } = await keep(
    createWorkspace({
      'entry.mjs': 'let holds; export default (job) => ({ output: holds, holds: (holds = job) });',
      'other.mjs': 'export default () => ({ output: null });',
    }),
  );
  const [entry, module] = ['entry.mjs', 'other.mjs'].map((name) => pathToFileURL(path(name)));
  const threads = await keep(new ThreadSet(entry, {}, { count: 1, idleMs: 60_000, endsEarly: true }));
  const task = { tenant: 'shop', work: 1 };

  await threads.run({ ...task, input: 'job' });
  await threads.run({ ...task, module, input: null });

  expect(await threads.run({ ...task, jobId: 'job', input: undefined })).toMatchObject({ output: 'job' });
});
