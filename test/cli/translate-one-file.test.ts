import { CLI } from '../support/gateway.js';
import { eventually } from '../support/lifetime.js';
import { engine, gateway, inFolder, KEY } from './translate-harness.js';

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

  test('that is a page has the prose of its front matter translated', async () => {
    const { translate } = await inFolder({ 'a.html': '\uFEFF---\ntitle: Good day\nlayout: page\n---\n<p>Hello</p>' });

    expect((await translate('a.html --to es')).stdout).toContain('title: GOOD DAY\nlayout: page\n---\n<p>HELLO</p>');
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
