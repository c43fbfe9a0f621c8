import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { startEngine } from '../support/engine.js';
import { startGateway } from '../support/gateway.js';
import { endedBy, eventually } from '../support/lifetime.js';
import { startRedis } from '../support/redis.js';
import { createWorkspace } from './workspace.js';

const KEY = 'a-key-that-is-long-enough-0123456789';
const forTest = endedBy(afterEach);

async function setUp(settings = {}) {
  const engine = await forTest(startEngine());
  const config = { providers: { main: engine.provider({ shareRequests: false }) }, ...settings };
  const workspace = await forTest(
    createWorkspace({ 'a.txt': 'First', 'b.txt': 'Second', 'config.json': JSON.stringify(config) }),
  );
  const configured = { TRANSPLICE_CONFIG: 'config.json' };
  return {
    engine,
    config,
    workspace,
    translate: (file: string, env: Record<string, string> = configured) =>
      workspace.start(['translate', file, '--from', 'en', '--to', 'es'], env),
    serve: () => workspace.start(['serve', '--port', '0'], configured),
    redisRuns: () => existsSync(workspace.path('.data/redis/redis.pid')),
  };
}

/** Holds the engine's answer to each text until that text is released. */
function holdEach(engine: Awaited<ReturnType<typeof startEngine>>) {
  const releases = new Map<string, () => void>();
  engine.replyAlways(({ texts }) => new Promise<void>((resolve) => releases.set(texts.join(), resolve)));
  return (text: string) => releases.get(text)!();
}

describe('without --url', () => {
  test('with nothing set up, Apertium translates and nothing is left running', async () => {
    const { workspace, translate, redisRuns } = await setUp();
    writeFileSync(workspace.path('page.html'), '<p>The <b>house</b> is big.</p>');

    expect(await translate('page.html', {}).ended).toEqual({
      code: 0,
      stdout: '<p>La <b>casa</b> es grande.</p>',
      stderr: '',
    });
    expect(redisRuns()).toBe(false);
  });

  test('the memory lasts from one run to the next, and the only configured key that may write is used', async () => {
    const { engine, translate } = await setUp({
      apiKeys: [
        { tenant: 'me', key: `${KEY}-public`, readCatalogs: ['app'] },
        { tenant: 'me', key: KEY },
      ],
    });

    expect((await translate('a.txt').ended).stdout).toBe('FIRST');
    expect((await translate('a.txt').ended).stdout).toBe('FIRST');
    expect(engine.requests).toHaveLength(1);
  });

  test.each(['First', 'Second'])('two commands at once share a gateway, which outlives the %s', async (earlier) => {
    const { engine, translate, redisRuns } = await setUp();
    const release = holdEach(engine);
    const commands = { First: translate('a.txt'), Second: translate('b.txt') };
    const later = earlier === 'First' ? 'Second' : 'First';
    await engine.waitForRequests(2);

    release(earlier);
    expect(await commands[earlier].ended).toEqual({ code: 0, stdout: earlier.toUpperCase(), stderr: '' });
    release(later);
    expect(await commands[later].ended).toEqual({ code: 0, stdout: later.toUpperCase(), stderr: '' });
    expect(redisRuns()).toBe(false);
  });

  test('the gateway ends by itself when its command is killed', async () => {
    const { engine, translate, redisRuns } = await setUp();
    const release = engine.hold();
    const command = translate('a.txt');
    await engine.waitForRequests(1);

    command.child.kill('SIGKILL');
    release();

    await eventually(() => expect(redisRuns()).toBe(false));
  });

  test('a running gateway is used, with its outside Redis and its keys; once killed it is not believed', async () => {
    const { config, workspace, translate, redisRuns } = await setUp({ apiKeys: [{ tenant: 'me', key: KEY }] });
    const redis = await forTest(startRedis());
    const dataDir = workspace.path('.data');
    const gateway = await forTest(startGateway({ config, redisUrl: redis.url, dataDir, key: KEY }));

    expect((await translate('a.txt', { TRANSPLICE_API_KEY: KEY }).ended).stdout).toBe('FIRST');
    expect((await gateway.call('GET', '/v1/jobs')).json.jobs).toHaveLength(1);

    await gateway.kill();
    expect(await translate('b.txt').ended).toEqual({ code: 0, stdout: 'SECOND', stderr: '' });
    expect(redisRuns()).toBe(false);
  });

  test("the gateway's reason for not starting reaches the user", async () => {
    const { translate } = await setUp();

    const { code, stderr } = await translate('a.txt', { PATH: '/nowhere' }).ended;

    expect(code).toBe(1);
    expect(stderr).toMatch(/^Neither redis-server nor valkey-server is installed.*\n$/);
  });
});

describe('serve', () => {
  async function serveWithRequestInFlight() {
    const context = await setUp();
    const server = context.serve();
    await once(server.child.stdout, 'data');
    const release = context.engine.hold();
    const url = /^Transplice is listening on (http:\/\/127\.0\.0\.1:\d+)\n$/.exec(server.output.stdout)![1];
    await fetch(`${url}/v1/jobs?from=en&to=es`, { method: 'POST', body: 'First' });
    await context.engine.waitForRequests(1);
    server.pressCtrlC();
    await eventually(() =>
      expect(
        fetch(`${url}/readyz`).then(
          ({ ok }) => ok,
          () => false,
        ),
      ).resolves.toBe(false),
    );
    return { ...context, server, release };
  }

  test('Ctrl-C finishes the request in flight, so that it is not paid for again', async () => {
    const { engine, server, release, translate, redisRuns } = await serveWithRequestInFlight();

    release();

    expect((await server.ended).code).toBe(0);
    expect(redisRuns()).toBe(false);
    expect((await translate('a.txt').ended).stdout).toBe('FIRST');
    expect(engine.requests).toHaveLength(1);
  });

  test('a second Ctrl-C exits at once, and Redis follows', async () => {
    const { server, workspace } = await serveWithRequestInFlight();
    // Two signals within a moment count as one.
    await sleep(100);

    server.pressCtrlC();

    expect((await server.ended).code).toBe(130);
    await eventually(() => expect(readFileSync(workspace.path('.data/redis/redis.log'), 'utf8')).toContain('to exit'));
  });

  test('a second gateway on the folder is told what to do, without a stack', async () => {
    const { serve } = await setUp();
    await once(serve().child.stdout, 'data');

    const { code, stderr } = await serve().ended;

    expect(code).toBe(1);
    expect(stderr).toMatch(/^Another Transplice is running .*--data-dir.*\n$/);
  });
});

test('providers check prints what works and why the rest does not', async () => {
  const { engine, workspace } = await setUp();
  const check = (...names: string[]) => workspace.run(['providers', 'check', '--config', 'config.json', ...names]);

  expect(await check('main')).toMatchObject({ code: 0, stdout: expect.stringMatching(/^ok +main \(azure\), en to /) });
  engine.replyAlways(401);
  const { code, stdout } = await check();

  expect(code).toBe(1);
  expect(stdout).toMatch(/^FAILED +main \(azure\): .*401/m);
  expect(stdout).not.toContain('engine-secret');
});
