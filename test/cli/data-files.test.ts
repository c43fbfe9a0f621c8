import { endedBy } from '../support/lifetime.js';
import { sharedGateway } from '../support/shared-gateway.js';
import { createWorkspace } from './workspace.js';

const shared = sharedGateway({ main: {} });
const keep = endedBy(afterEach);

test('a folder has its data files translated by their fields, and its files for programs skipped', async () => {
  const workspace = await keep(
    createWorkspace({
      'in/hats.csv': 'id,title,note\na,Hat,Warm\n',
      'in/package.json': '{"description": "A small shop"}',
    }),
  );
  const translate = (flags: string) =>
    workspace.start([
      'translate',
      'in',
      '--url',
      shared.gateway.url,
      ...`--from en --to es --skip-fields note ${flags}`.split(' '),
    ]).ended;

  expect((await translate('--dry-run')).stdout).toContain(
    '  Translated: title\n  Left by their key: id\n  Left by "skipFields": note\n',
  );
  expect(await translate('--out out')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('programs read: in/package.json'),
  });
  expect(workspace.read('out/es')).toEqual({ 'hats.csv': 'id,title,note\na,HAT,Warm\n' });
});
