import { symlinkSync } from 'node:fs';
import { engine, inFolder } from './translate-harness.js';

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
});
