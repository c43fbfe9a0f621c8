import { existsSync, symlinkSync } from 'node:fs';
import { startEngine, type Engine } from '../support/engine.js';
import { CLI, startGateway, type Gateway } from '../support/gateway.js';
import { endedBy, eventually } from '../support/lifetime.js';
import { createWorkspace } from './workspace.js';

const KEY = 'a-key-that-is-long-enough-0123456789';
const forFile = endedBy(afterAll);
const forTest = endedBy(afterEach);
let engine: Engine;
let gateway: Gateway;

beforeAll(async () => {
  engine = await forFile(startEngine({ limits: { maxTotalLength: 2000, maxItemLength: 2000 } }));
  const providers = { main: engine.provider({ pricePerMillionCharacters: 10_000 }) };
  gateway = await forFile(startGateway({ config: { providers, apiKeys: [{ tenant: 'me', key: KEY }] }, key: KEY }));
});
beforeEach(async () => {
  engine.reset();
  await gateway.call('DELETE', '/v1/memory');
});

async function inFolder(files: Record<string, string | Buffer>) {
  const workspace = await forTest(createWorkspace(files));
  const start = (line: string, env = {}) =>
    workspace.start(['translate', '--url', gateway.url, '--from', 'en', ...line.split(' ')], {
      TRANSPLICE_API_KEY: KEY,
      ...env,
    });
  return {
    ...workspace,
    start,
    translate: (line: string, env = {}) => start(line, env).ended,
    launch: workspace.start,
  };
}

const manyFiles = (count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`site/${index}.txt`, `Page number ${index}`]));

describe('one file', () => {
  test('that is a page under another name is refused, until --format says how to read it', async () => {
    const { translate } = await inFolder({ page: '<html><body>Good day</body></html>' });

    expect(await translate('page --to es')).toMatchObject({ stdout: '', stderr: expect.stringContaining('"format"') });
    expect((await translate('page --to es --format text')).stdout).toBe('<html><body>GOOD DAY</body></html>');
  });

  test('goes to stdout byte for byte, with nothing else said', async () => {
    const { translate } = await inFolder({ 'page.html': '<!doctype html>\r\n<p class=a>Good <b>day</b></p>' });

    expect(await translate('page.html --to es')).toEqual({
      code: 0,
      stdout: '<!doctype html>\r\n<p class=a>GOOD <b>DAY</b></p>',
      stderr: '',
    });
  });

  test('may be standard input', async () => {
    const command = (await inFolder({})).start('- --to es --format html');
    command.child.stdin.end('<p>Hello</p>');

    expect(await command.ended).toMatchObject({ code: 0, stdout: '<p>HELLO</p>' });
  });

  test('in an undeclared legacy encoding is refused with the cure, which works beside any options', async () => {
    const { translate } = await inFolder({ 'a.txt': Buffer.from('café', 'latin1'), 'o.json': '{"label": "x"}' });

    expect(await translate('a.txt --to es')).toMatchObject({ code: 1, stderr: expect.stringContaining('--charset') });
    expect((await translate('a.txt --to es --charset latin1')).stdout).toBe('CAFÉ');
    expect((await translate('a.txt --to es --charset latin1 --options o.json')).stdout).toBe('CAFÉ');
  });

  test('ends quietly when the reader closes the pipe', async () => {
    const command = (await inFolder({ 'a.txt': 'Hello' })).start('a.txt --to es');
    command.child.stdout.destroy();

    expect(await command.ended).toMatchObject({ code: 0, stderr: '' });
  });

  test("on a terminal shows a progress bar, what the job waits for, and none of the document's control sequences", async () => {
    const { launch } = await inFolder({ 'a.txt': '\u001B]0;42\u0007\n\nHello' });
    engine.replyInOrder({ status: 429, headers: { 'retry-after': '3' } });
    const release = engine.hold();
    const line = [process.execPath, CLI, 'translate', 'a.txt', '--from=en', '--to=es', `--url=${gateway.url}`];
    const quoted = line.map((word) => `'${word}'`).join(' ');
    const script = process.platform === 'darwin' ? ['-q', '/dev/null', ...line] : ['-qec', quoted, '/dev/null'];

    const command = launch(script, { TRANSPLICE_API_KEY: KEY, TERM: 'xterm' }, ['script']);
    await eventually(() => expect(command.output.stdout).toMatch(/░ +0% {2}0 of \d parts?/));
    await eventually(() => expect(command.output.stdout).toMatch(/parts?; main has asked for a pause, until \d/));
    release();

    expect((await command.ended).stdout).toContain('\uFFFD]0;42\uFFFD\r\n\r\nHELLO');
  });
});

describe('a file that no format reads', () => {
  test('is refused when it is named, alone or among others, until --format text', async () => {
    const { translate, read } = await inFolder({ 'a.tex': 'Run it', 'robots.txt': 'Disallow: /private', README: 'Hi' });

    expect(await translate('a.tex --to es')).toEqual({
      code: 1,
      stdout: '',
      stderr: expect.stringMatching(/a\.tex: failed: This is LaTeX.*--format text/),
    });
    expect(await translate('a.tex robots.txt README --to es --out out')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('2 files failed'),
    });
    expect(read('out')).toEqual({ 'es/README': 'HI' });
    expect(await translate('a.tex --to es --format text')).toMatchObject({ code: 0, stdout: 'RUN IT' });
  });

  test('is refused on standard input', async () => {
    const command = (await inFolder({})).start('- --to es');
    command.child.stdin.end('{\\rtf1 Hi}');

    expect(await command.ended).toEqual({ code: 1, stdout: '', stderr: expect.stringContaining('This is RTF') });
  });

  test('is passed over in a folder, by name, as are files for machines', async () => {
    const { translate, read } = await inFolder({
      'site/mail.hbs': '<p>Hello</p>',
      'site/LICENSE': 'Take it',
      'site/robots.txt': 'Disallow: /private',
      'site/sitemap-1.xml': '<urlset><url><changefreq>daily</changefreq></url></urlset>',
      'site/guide.tex': 'Run it',
      'site/scan.txt': '%PDF-1.4\n',
    });

    const { code, stderr } = await translate('site --to es --out out');

    expect(code).toBe(0);
    expect(read('out')).toEqual({ 'es/mail.hbs': '<p>HELLO</p>', 'es/LICENSE': 'TAKE IT' });
    expect(stderr).toContain('that programs read: site/robots.txt, site/sitemap-1.xml.');
    expect(stderr).toContain('known format: site/guide.tex.');
    expect(stderr).toContain('site/scan.txt: skipped: This is a PDF');
  });
});

describe('a folder', () => {
  test('goes to OUT/<language>/<relative path>, each file in its format, and a second run sends nothing', async () => {
    const { translate, read } = await inFolder({
      'site/index.HTML': '<p>Home</p>',
      'site/a b/logo.svg': '<svg><text>Logo</text></svg>',
      'site/a b/note.txt': 'If a <b then stop',
      'site/empty.txt': '',
      'site/owl.png': 'PNG',
      'site/app.js': 'run()',
      'site/.git/notes.txt': 'Private',
      'site/node_modules/x/readme.txt': 'Theirs',
    });
    const expected = Object.fromEntries(
      ['es', 'pt-BR'].flatMap((to) => [
        [`${to}/index.HTML`, '<p>HOME</p>'],
        [`${to}/a b/logo.svg`, '<svg><text>LOGO</text></svg>'],
        [`${to}/a b/note.txt`, 'IF A <B THEN STOP'],
        [`${to}/empty.txt`, ''],
      ]),
    );

    const first = await translate('site --to es,pt_br --out site/out');

    expect(first).toMatchObject({ code: 0, stdout: '' });
    expect(first.stderr).toContain('Skipped 2 files that are not documents');
    expect(read('site/out')).toEqual(expected);

    engine.reset();
    expect((await translate('site --to es --to pt-BR --out site/out')).stderr).toContain('0 characters sent');
    expect(read('site/out')).toEqual(expected);
    expect(engine.requests).toEqual([]);
  });

  test('files of the same name keep their folders, and one named twice is done once', async () => {
    const { translate, read } = await inFolder({ 'x/a/index.txt': 'One', 'x/b/index.txt': 'Two' });

    const { stderr } = await translate('x/a/index.txt x/b ./x/b/index.txt --to es --out out');

    expect(read('out')).toEqual({ 'es/a/index.txt': 'ONE', 'es/b/index.txt': 'TWO' });
    expect(stderr).toContain('Translated 2 of 2 files');
  });

  test('links are followed within the input, never in circles and never out of it', async () => {
    const { translate, read, path } = await inFolder({ 'site/v1/a.txt': 'Hello', 'private.txt': 'Secret' });
    symlinkSync('v1', path('site/latest'));
    symlinkSync('..', path('site/v1/up'));
    symlinkSync('../private.txt', path('site/leak.txt'));
    symlinkSync('gone.txt', path('site/dangling.txt'));

    const { stderr } = await translate('site --to es --out out');

    expect(read('out')).toEqual({ 'es/v1/a.txt': 'HELLO', 'es/latest/a.txt': 'HELLO' });
    expect(stderr).toContain('site/leak.txt: skipped');
    expect(stderr).toContain('site/dangling.txt: failed: no such file');
  });

  test.each(['site/es --out site', 'site/es/a.txt --out alias', 'site --out site'])(
    'an input is never written over: %s is refused before anything is sent',
    async (line) => {
      const { translate, read, path } = await inFolder({ 'site/es/a.txt': 'Hello' });
      symlinkSync('site', path('alias'));

      expect(await translate(`${line} --to es`)).toMatchObject({ code: 1, stderr: expect.stringContaining('--out') });
      expect(read('site')).toEqual({ 'es/a.txt': 'Hello' });
      expect(engine.requests).toEqual([]);
    },
  );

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
    await engine.waitForRequests(4);

    command.pressCtrlC();

    expect((await command.ended).code).toBe(130);
    const { jobs } = (await gateway.call('GET', '/v1/jobs?label=interrupted')).json;
    release();
    expect(jobs.map(({ status }) => status).sort()).toEqual(['cancelled', 'cancelled', 'cancelled', 'completed']);
    expect(Object.keys(read('out'))).toHaveLength(1);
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
});

describe('--options', () => {
  const json = '{\r\n\t"to": "es",\r\n\t"keepTerms": ["Smith, Jönsson"],\r\n}\r\n';

  test.each([
    ['JSON from Notepad', `\uFEFF${json}`],
    ['JSON from PowerShell', Buffer.from(`\uFEFF${json}`, 'utf16le')],
    ['JSON with a comment', `// Note: ours\n${json}`],
    ['YAML', '# Ours\nto: [es]\nkeepTerms:\n  - Smith, Jönsson\n'],
  ])('takes %s', async (_, options) => {
    const { translate } = await inFolder({ 'a.txt': 'Ask Smith, Jönsson or Smith', options });

    expect((await translate('a.txt --options options')).stdout).toBe('ASK Smith, Jönsson OR SMITH');
  });

  test('a broken file is named with its line', async () => {
    const { translate } = await inFolder({ 'a.txt': 'Hello', 'o.json': '{\n"label": "a"\n"memory": false}' });

    expect((await translate('a.txt --to es --options o.json')).stderr).toMatch(/o\.json cannot be read: .*line \d/);
  });
});

test('--dry-run sends and writes nothing, and its figures are those of the real run', async () => {
  const paragraphs = Array.from({ length: 200 }, (_, index) => `This is paragraph number ${index}.`);
  const { translate, path } = await inFolder({ 'a.txt': paragraphs.join('\n\n'), 'b.txt': 'Hello' });
  const figure = (text: string, name: string) =>
    Number(new RegExp(`${name}\\D+([\\d,.]+)`).exec(text)![1].replaceAll(',', ''));

  const { stdout } = await translate('a.txt b.txt --to es --out out --dry-run');
  expect(engine.requests).toEqual([]);
  expect(existsSync(path('out'))).toBe(false);

  // Files that are in progress together may share a request, which no plan can foresee.
  await translate('a.txt b.txt --to es --out out --concurrency 1');
  const sent = engine.paidTexts().join('').length;
  expect(figure(stdout, 'Requests')).toBe(engine.requests.length);
  expect(figure(stdout, 'Characters to send')).toBe(sent);
  expect(figure(stdout, 'Price')).toBeCloseTo(sent / 100);
  expect(figure((await translate('b.txt --to es --dry-run')).stdout, 'Characters from memory')).toBe(5);
});
