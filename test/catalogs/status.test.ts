import { createWorkspace } from '../cli/workspace.js';
import { endedBy, eventually } from '../support/lifetime.js';
import { sharedGateway } from '../support/shared-gateway.js';
import { newCatalog } from './setup.js';

const shared = sharedGateway(
  { main: {}, other: { languages: ['en', 'es', 'sw'] } },
  // All of this file's filling must work while history is pruned as hard as can be.
  { history: { versions: 1 }, timings: { historySweepMs: 20, historyGraceMs: 1 } },
);
const keep = endedBy(afterEach);

async function status(name: string, ...flags: string[]) {
  const work = await keep(createWorkspace());
  return work.run(['catalog', 'status', name, ...flags, '--url', shared.gateway.url]);
}

describe('a locale that the provider lacks', () => {
  test('is named when it is added, makes no failures, and is filled once a provider has it', async () => {
    const catalog = await newCatalog(shared.gateway);
    await catalog.addPhrases([{ text: 'One' }, { text: 'Two' }]);
    const settings = { sourceLocale: 'en', targetLocales: ['es', 'sw'] };
    const { coverage } = await catalog.configure(settings);
    expect(coverage.sw.unsupported).toContain('does not translate from "en" to "sw"');
    expect(coverage.es.unsupported).toBeUndefined();
    await catalog.wait();
    await catalog.addPhrase('Three');
    expect(await catalog.wait()).toMatchObject({
      failures: [],
      coverage: { es: { current: 3 }, sw: { missing: 3, pending: 0, failed: 0 } },
    });

    const { code, stderr } = await status(catalog.name, '--wait');
    expect([code, stderr]).toEqual([1, expect.stringMatching(/^sw lacks 3 translations\. The provider does[^\n]+\n$/)]);

    await catalog.configure({ ...settings, provider: 'other' });
    expect((await catalog.wait()).coverage.sw).toMatchObject({ current: 3, missing: 0 });
  });

  test('is asked for once if only the reply tells, and again on request', async () => {
    shared.main.replyAlways({ status: 400, body: '{"error": {"code": 400036, "message": "No such language."}}' });
    const catalog = await newCatalog(shared.gateway);
    await catalog.addPhrases([{ text: 'One' }, { text: 'Two' }]);
    await catalog.wait();
    await catalog.addPhrase('Three');
    expect(await catalog.wait()).toMatchObject({ failures: [], coverage: { es: { unsupported: expect.any(String) } } });
    expect(shared.main.requests).toHaveLength(1);

    shared.main.reset();
    await catalog.retry();
    const { es } = (await catalog.wait()).coverage;
    expect([es.current, es.unsupported]).toEqual([3, undefined]);
  });
});

test('with a bound on history, an old version expires and the present text stays', async () => {
  const catalog = await newCatalog(shared.gateway);
  const { version } = await catalog.setPhrase('pay', 'Pay');
  await catalog.setPhrase('pay', 'Pay now');
  await catalog.wait();
  await eventually(() => expect(catalog.getPhrase('pay', { version })).rejects.toMatchObject({ status: 410 }));
  expect(await catalog.bundle('es')).toEqual({ pay: 'PAY NOW' });
});

test("a machine's text whose version has expired is not taken for a person's when an old export comes back", async () => {
  const catalog = await newCatalog(shared.gateway);
  await catalog.setPhrase('pay', 'Pay');
  await catalog.wait();
  const old = { name: 'es.json', content: await catalog.export({ locale: 'es' }) };
  await catalog.setTranslation('pay', 'es', 'Pagar');
  await eventually(async () => expect((await catalog.past('es', ['pay'])).phrases[0].revisions).toHaveLength(1));
  expect((await catalog.import([old])).problems).toMatchObject([{ code: 'superseded' }]);
  await catalog.import([{ ...old, content: '{"pay": "Abonar"}' }]);
  expect(await catalog.bundle('es')).toEqual({ pay: 'Abonar' });
});

describe('catalog status', () => {
  test('with no gateway running, finishes what an import began', async () => {
    const work = await keep(createWorkspace({ 'en.json': '{"house": "The house"}' }));
    await work.run('catalog import shop en.json --from en --format i18next --to es --provider pseudo'.split(' '));
    expect(await work.run(['catalog', 'status', 'shop', '--wait'])).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^es +100% +0 +1 /m),
    });
  });

  test('lists failures and exits with 1, and --wait tries them again', async () => {
    shared.main.replyAlways(400);
    const catalog = await newCatalog(shared.gateway);
    await catalog.addPhrase({ id: 'pay', text: 'Pay' });
    expect(await status(catalog.name, '--wait')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('1 translation failed:\n  es "pay": '),
    });
    shared.main.reset();
    const { code, stdout } = await status(catalog.name, '--wait');
    expect([code, ...stdout.split('\n').slice(1)]).toEqual([
      0,
      'locale  current  person  machine  stale  missing  pending  failed',
      'es         100%       0        1      0        0        0       0',
      '',
    ]);
  });

  test('gives up after --timeout, and refuses a locale that the catalog lacks', async () => {
    let release = () => {};
    const held = new Promise<void>((resolve) => (release = resolve));
    shared.main.replyAlways(() => held);
    const catalog = await newCatalog(shared.gateway);
    await catalog.addPhrase('Pay');
    const runs = await Promise.all([status(catalog.name, '--timeout', '1'), status(catalog.name, '--locale', 'fr')]);
    release();
    expect(runs).toMatchObject([
      { code: 1, stderr: expect.stringContaining('1 translation had not come') },
      { code: 1, stderr: expect.stringContaining('no locale "fr"') },
    ]);
  });
});
