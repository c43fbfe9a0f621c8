import { startGateway } from '../support/gateway.js';
import { eventually } from '../support/lifetime.js';
import { engine, forTest, gateway, inFolder, manyFiles } from './translate-harness.js';

test('the run goes on past failures and lists them last, without control sequences', async () => {
  const { translate, read } = await inFolder({
    'site/a.xml': '<a>Open',
    'site/b\u001B[2J.txt': 'Refused',
    'site/c.txt': 'Fine',
  });
  const body = JSON.stringify({ error: { code: 400000, message: 'No\u001B[31m\u009B way' } });
  engine.replyAlways(({ texts }) => (texts[0].includes('Refused') ? { status: 400, body } : undefined));

  const { code, stderr } = await translate('site missing.txt --to es --out out --concurrency 1');

  expect(code).toBe(1);
  expect(read('out')).toEqual({ 'es/c.txt': 'FINE' });
  expect(stderr).toMatch(/3 files failed:\nmissing\.txt: .*\nsite\/a\.xml: .*\nsite\/b.*way.*\n$/);
  expect(stderr.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
});

test('warnings go to stderr under the name of their file', async () => {
  const { translate } = await inFolder({ 'a.html': '<p>Bring a <em>warm</em> coat</p>' });
  engine.replyInOrder(['No marks at all']);

  const { code, stderr } = await translate('a.html --to es');

  expect(code).toBe(0);
  expect(stderr).toMatch(/^a\.html.*: warning/);
});

test.each([
  ['an unknown language', '--to jp', {}, 'Did you mean "ja"'],
  ['an unknown provider', '--to es --provider nope', {}, '"nope"'],
  ['an unknown option', '--to es --options bad.json', {}, '"formalty" is not a known'],
  ['an unknown charset', '--to es --charset klingon', {}, 'not a known charset'],
  ['a wrong key', '--to es', { TRANSPLICE_API_KEY: 'wrong' }, 'does not accept the key in TRANSPLICE_API_KEY'],
  ['no key', '--to es', { TRANSPLICE_API_KEY: '' }, 'Set TRANSPLICE_API_KEY'],
])('%s is told once, not for every file', async (_, flags, env, message) => {
  const { translate } = await inFolder({ ...manyFiles(60), 'bad.json': '{"formalty": "more"}' });

  const { code, stderr } = await translate(`site --out out ${flags}`, env);

  expect(code).toBe(1);
  expect(stderr.trim().split('\n')).toEqual([expect.stringContaining(message)]);
});

test("a provider's bad key stops the run", async () => {
  const { translate } = await inFolder(manyFiles(60));
  engine.replyAlways(401);

  const { code, stderr } = await translate('site --to es --out out --concurrency 2');

  expect(code).toBe(1);
  expect(stderr.trim().split('\n')).toHaveLength(1);
  expect(engine.requests.length).toBeLessThanOrEqual(2);
});

test('Ctrl-C cancels the files in flight, starts no others and keeps those that are done', async () => {
  const { start, read } = await inFolder({ ...manyFiles(30), 'o.yaml': 'label: interrupted' });
  const release = engine.hold(1);
  const command = start('site --to es --out out --concurrency 3 --options o.yaml');
  const listJobs = async () => (await gateway.call('GET', '/v1/jobs?label=interrupted')).json.jobs;
  await eventually(async () => {
    const jobs = await listJobs();
    expect(jobs.length).toBeGreaterThan(3);
    expect(jobs.filter(({ status }) => status !== 'completed')).toHaveLength(3);
  });

  command.pressCtrlC();

  expect((await command.ended).code).toBe(130);
  const jobs = await listJobs();
  release();
  // The one request that was answered may have served several files.
  const done = Object.keys(read('out')).length;
  expect([1, 2, 3]).toContain(done);
  expect(jobs.map(({ status }) => status).sort()).toEqual([
    ...Array(3).fill('cancelled'),
    ...Array(done).fill('completed'),
  ]);
});

test('a gateway that turns jobs away for a while is waited for', async () => {
  const config = { providers: { main: engine.provider() }, jobs: { maxBacklog: 1 } };
  const full = await forTest(startGateway({ config }));
  const { start, read } = await inFolder(manyFiles(1));
  const release = engine.hold();
  await full.submit({ text: 'First in line' });

  const command = start(`site --to es --out out --url ${full.url}`);
  await eventually(() => expect(command.output.stderr).toContain('Waiting to try again'));
  release();

  expect((await command.ended).code).toBe(0);
  expect(read('out')).toEqual({ 'es/0.txt': 'PAGE NUMBER 0' });
});
