import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { MANIFEST_NAME } from '../../src/cli/translate/folder/manifest.js';
import { engine, gateway, inFolder, manyFiles } from './translate-harness.js';

test('a folder with its translations inside it is kept in step', async () => {
  const { translate, run, read, path } = await inFolder({
    'docs/a.txt': 'One\n',
    'docs/old/b.txt': 'Two\n',
    'docs/owl.png': 'PNG',
    'docs/scan.txt': '%PDF-1.4\n',
    'docs/.env': 'SECRET=1',
  });
  const line = 'docs --to es --out docs/{lang}/{path} --copy';
  // With no provider and no Redis on the path, no gateway could start.
  const offline = (flags = '') => run(`translate --from en ${line} ${flags}`.trim().split(' '), { PATH: '' });

  expect(await translate(line)).toMatchObject({ code: 0 });
  expect(read('docs/es')).toEqual({
    'a.txt': 'ONE\n',
    'old/b.txt': 'TWO\n',
    'owl.png': 'PNG',
    'scan.txt': '%PDF-1.4\n',
  });
  const manifest = readFileSync(path(`docs/${MANIFEST_NAME}`), 'utf8');
  expect(await offline()).toMatchObject({ code: 0, stderr: expect.stringContaining('Up to date: 4 files') });
  expect(await offline('--check')).toMatchObject({ code: 0, stdout: '' });
  expect(readFileSync(path(`docs/${MANIFEST_NAME}`), 'utf8')).toBe(manifest);
  expect(existsSync(path('.data'))).toBe(false);

  writeFileSync(path('docs/es/a.txt'), 'Uno\n');
  writeFileSync(path('docs/a.txt'), 'One more\n');
  rmSync(path('docs/old'), { recursive: true });
  expect(await offline('--check')).toMatchObject({
    code: 1,
    stdout: 'docs/es/a.txt: stale, and edited\ndocs/es/old/b.txt: orphaned: its source is gone\n',
  });
  expect(await offline('--prune')).toMatchObject({ code: 1, stderr: expect.stringMatching(/es\/a\.txt: .*--force/) });
  expect(read('docs/es')['a.txt']).toBe('Uno\n');
  expect(existsSync(path('docs/es/old'))).toBe(false);

  expect(await translate(`${line} --force`)).toMatchObject({ code: 0 });
  expect(read('docs/es')['a.txt']).toBe('ONE MORE\n');
}, 60_000);

test('a bilingual file in a folder is filled for its own language, and skipped for the others', async () => {
  const { translate, read } = await inFolder({
    'in/de.po': 'msgid ""\nmsgstr "Language: de\\n"\n\nmsgid "Yes"\nmsgstr "Ja"\n\nmsgid "No"\nmsgstr ""\n',
  });

  expect(await translate('in --to de,fr --out out')).toMatchObject({ code: 0 });

  expect(read('out')).toEqual({ 'de/de.po': expect.stringContaining('msgstr "NO"') });
  expect(await translate('in --to de,fr --out out --check')).toMatchObject({ code: 0 });
});

test('maxCharacters bounds the whole run, and the next run goes on', async () => {
  const { translate, read } = await inFolder({ ...manyFiles(10), 'o.yaml': 'maxCharacters: 70' });
  const line = 'site --to es --out out --options o.yaml';

  expect(await translate(line)).toMatchObject({ code: 1, stderr: expect.stringContaining('left out 5 files') });
  expect(engine.paidTexts().join('')).toHaveLength(5 * 'Page number 0'.length);

  await gateway.call('DELETE', '/v1/memory');
  expect(await translate(line)).toMatchObject({ code: 0 });
  expect(Object.keys(read('out'))).toHaveLength(10);
});

test('--remake brings a correction into the outputs, for nothing, and leaves an edited file', async () => {
  const { translate, read, path } = await inFolder({ 'docs/a.txt': 'Good day\n\nRemake me\n', 'docs/b.txt': 'Two\n' });
  await translate('docs --to es --out out');
  writeFileSync(path('out/es/b.txt'), 'Dos\n');
  await gateway.call('POST', '/v1/corrections', {
    body: { from: 'en', to: 'es', source: 'Remake me', target: 'Rehazme' },
  });
  engine.reset();
  const { code, stderr } = await translate('docs --to es --out out --remake');
  expect([code, stderr]).toEqual([0, expect.not.stringContaining('Up to date')]);
  expect(read('out/es')).toEqual({ 'a.txt': 'GOOD DAY\n\nRehazme\n', 'b.txt': 'Dos\n' });
  expect(engine.requests).toEqual([]);
});

test('a doubtful translation is named with its place, and --refresh replaces it but no edited file', async () => {
  const { translate, read, path } = await inFolder({ 'docs/a.txt': 'Hello\n\nTake 2\n', 'docs/b.txt': 'Two\n' });
  const usual = engine.translate;
  engine.translate = (text) => text.replace('Take 2', 'Tome 20');
  expect((await translate('docs --to es --out out')).stderr).toContain('a.txt:3:1: warning (es): The numbers');
  engine.translate = usual;
  writeFileSync(path('out/es/b.txt'), 'Dos\n');
  expect(await translate('docs --to es --out out --refresh')).toMatchObject({ code: 0 });
  expect(read('out/es')).toEqual({ 'a.txt': 'HELLO\n\nTAKE 2\n', 'b.txt': 'Dos\n' });
});
