import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { dirname } from 'node:path';
import { Readable } from 'node:stream';
import { Digest, digestOfText } from '../../src/cli/translate/folder/digest.js';
import type { FolderFlags } from '../../src/cli/translate/folder/folder-run.js';
import { keepInStep } from '../../src/cli/translate/folder/keep-in-step.js';
import { Layout } from '../../src/cli/translate/folder/layout.js';
import { MANIFEST_NAME } from '../../src/cli/translate/folder/manifest.js';
import { endedBy } from '../support/lifetime.js';
import { createWorkspace } from './workspace.js';

const keep = endedBy(afterEach);
const MANIFEST = `out/${MANIFEST_NAME}`;
const writes = [process.stdout.write, process.stderr.write];
// What the command says is tested through the command.
beforeEach(() => void (process.stdout.write = process.stderr.write = () => true));
afterEach(() => void ([process.stdout.write, process.stderr.write] = writes));

type Run = FolderFlags & { inputs?: string[]; out?: string; to?: string[]; options?: object; during?: () => unknown };

/** A folder whose translator upper-cases, with no gateway. */
async function folderOf(files: Record<string, string>) {
  const { path, read } = await keep(createWorkspace(files));
  const text = (name: string) => fs.readFileSync(path(name), 'utf8');
  const put = (name: string, content: string) => {
    fs.mkdirSync(dirname(path(name)), { recursive: true });
    fs.writeFileSync(path(name), content);
  };
  async function run({
    inputs = ['in'],
    out = 'out',
    to = ['es'],
    options = {},
    during = () => {},
    ...flags
  }: Run = {}) {
    const sent: string[] = [];
    const outcome = await keepInStep(
      inputs.map(path),
      { ...options, to },
      { ...flags, out: path(out) },
      async (orders, output) => {
        for (const { document, to: languages } of orders) {
          for (const language of languages) {
            sent.push(`${language}/${document.relativePath}`);
            const translation = Buffer.from(fs.readFileSync(document.path, 'utf8').toUpperCase());
            during();
            await output.write(document, language, Readable.from([translation]));
          }
        }
        return { failures: [] };
      },
    );
    if (outcome.stoppedBy) throw outcome.stoppedBy;
    return { sent, ok: outcome.failures.length === 0 && !outcome.isOutOfDate };
  }
  return { path, read, text, put, run };
}

const IN_STEP = { sent: [], ok: true };
const OUT_OF_STEP = { sent: [], ok: false };

describe('what is translated again', () => {
  test('is only what changed, is missing or is new', async () => {
    const { run, put, path } = await folderOf({ 'in/a.txt': 'a', 'in/b.txt': 'b', 'in/c.txt': 'c' });
    await run();
    put('in/a.txt', 'new');
    fs.rmSync(path('out/es/b.txt'));

    expect(await run({ check: true })).toEqual(OUT_OF_STEP);
    expect((await run({ to: ['es', 'fr'] })).sent).toEqual([
      'es/a.txt',
      'fr/a.txt',
      'es/b.txt',
      'fr/b.txt',
      'fr/c.txt',
    ]);
    expect(await run({ check: true })).toEqual(IN_STEP);
  });

  test('follows the options that shape a result, and no others', async () => {
    const { run } = await folderOf({ 'in/a.txt': 'a' });
    const to = ['es', 'fr'];
    await run({ to, options: { from: 'en', formality: 'more' } });
    const options = { formality: 'more', from: 'EN', label: 'x', maxCharacters: 5 };

    expect(await run({ to, options })).toEqual(IN_STEP);
    expect((await run({ to, options: { ...options, glossary: { fr: { a: 'b' } } } })).sent).toEqual(['fr/a.txt']);
  });

  test('is nothing in a checkout elsewhere with other line endings', async () => {
    const first = await folderOf({ 'in/a.txt': 'Secret\nwords\n' });
    await first.run();
    const names = ['in/a.txt', 'out/es/a.txt', MANIFEST];
    const second = await folderOf(
      Object.fromEntries(names.map((name) => [name, first.text(name).replaceAll('\n', '\r\n')])),
    );
    const before = second.text(MANIFEST);

    expect(await second.run()).toEqual(IN_STEP);
    expect(second.text(MANIFEST)).toBe(before);
    expect(before).not.toMatch(/secret|"\//i);
  });
});

describe("a person's file", () => {
  test('is kept, fails once it is stale, and can be taken as up to date', async () => {
    const { run, put, text } = await folderOf({ 'in/a.txt': 'a' });
    await run();
    put('out/es/a.txt', 'Mine');
    expect(await run()).toEqual(IN_STEP);

    put('in/a.txt', 'b');
    expect(await run()).toEqual(OUT_OF_STEP);
    expect(await run({ keepEdits: true })).toEqual(IN_STEP);
    expect(await run({ check: true })).toEqual(IN_STEP);

    put('in/a.txt', 'c');
    expect(await run()).toEqual(OUT_OF_STEP);
    expect(text('out/es/a.txt')).toBe('Mine');
    await run({ force: true });
    expect(text('out/es/a.txt')).toBe('C');
  });

  test('is kept when it is saved while its job runs', async () => {
    const { run, put, read } = await folderOf({ 'in/a.txt': 'a' });
    await run();
    put('in/a.txt', 'b');

    expect((await run({ during: () => put('out/es/a.txt', 'Mine') })).ok).toBe(false);
    expect(read('out')).toEqual({ 'es/a.txt': 'Mine' });
  });

  test('from before the manifest is adopted if it equals the result, and else is not paid for twice', async () => {
    const { run, put, read } = await folderOf({
      'in/a.txt': 'a',
      'in/b.txt': 'b',
      'out/es/a.txt': 'A',
      'out/es/b.txt': 'Mine',
    });

    expect((await run()).ok).toBe(false);
    expect(await run()).toEqual(OUT_OF_STEP);
    put('in/a.txt', 'new');
    await run();
    expect(read('out')).toEqual({ 'es/a.txt': 'NEW', 'es/b.txt': 'Mine' });
  });

  test("and another source's output are not written over by a copy or a translation", async () => {
    const { run, read } = await folderOf({
      'in/a.txt': 'a',
      'more/a.txt': 'b',
      'more/a.png': '1',
      'out/es/a.png': '2',
    });
    await run();

    expect(await run({ inputs: ['more'], copy: true })).toEqual(OUT_OF_STEP);
    expect(read('out')).toEqual({ 'es/a.txt': 'A', 'es/a.png': '2' });
  });
});

describe('the manifest', () => {
  test('knows every output as ours at each moment that a run could be killed', async () => {
    const { run, put, read, text } = await folderOf({ 'in/a.txt': 'a', 'in/b.txt': 'b' });
    await run();
    put('in/a.txt', 'aa');
    put('in/b.txt', 'bb');
    const moments: Record<string, string>[] = [];
    await run({ during: () => moments.push({ ...read('.'), [MANIFEST]: text(MANIFEST) }) });

    // After the first file, between its entry and its renaming, and in the middle of the next entry.
    for (const change of [{}, { 'out/es/a.txt': 'A' }, { [MANIFEST]: `${moments[1][MANIFEST]}\n{"output":"es/b` }]) {
      const later = await folderOf({ ...moments[1], ...change, 'in/a.txt': 'aaa' });
      expect((await later.run()).ok).toBe(true);
      expect(later.read('out')).toEqual({ 'es/a.txt': 'AAA', 'es/b.txt': 'BB' });
    }
  });

  test('merges in git when branches change neighbouring files, and opens with conflict markers', async () => {
    const { run, put, text, path } = await folderOf({ 'in/a.txt': 'a', 'in/b.txt': 'b' });
    for (const [version, a, b] of [
      ['base', 'a', 'b'],
      ['ours', 'aa', 'b'],
      ['theirs', 'a', 'bb'],
      ['both', 'aa', 'bb'],
    ]) {
      put('in/a.txt', a);
      put('in/b.txt', b);
      await run();
      put(version, text(MANIFEST));
    }

    expect(String(execFileSync('git', ['merge-file', '-p', ...['ours', 'base', 'theirs'].map(path)]))).toBe(
      text('both'),
    );
    put(MANIFEST, `<<<<<<< ours\n${text('ours')}=======\n${text('theirs')}>>>>>>> theirs\n`);
    expect(await run()).toEqual(IN_STEP);
    expect(text(MANIFEST)).toBe(text('both'));
  });
});

describe('pruning', () => {
  test('removes only unedited outputs whose source is gone', async () => {
    const { run, put, read, path } = await folderOf({
      'in/a.txt': 'a',
      'in/b.txt': 'b',
      'in/c.txt': 'c',
      'in/d.txt': 'd',
    });
    await run({ to: ['es', 'fr'] });
    await run({ inputs: ['in/a.txt'], prune: true });
    expect(Object.keys(read('out'))).toHaveLength(8);

    put('out/es/c.txt', 'Mine');
    put('out/es/own.txt', 'Mine');
    for (const name of ['in/b.txt', 'in/c.txt']) fs.rmSync(path(name));
    await run({ prune: true, dryRun: true });
    expect(read('out/es')['b.txt']).toBe('B');
    await run({ prune: true, force: true });

    expect(read('out/es')).toEqual({ 'a.txt': 'A', 'c.txt': 'Mine', 'd.txt': 'D', 'own.txt': 'Mine' });
    expect(Object.keys(read('out/fr'))).toHaveLength(4);
  });

  test('and writing reach nothing outside the output, whatever the manifest says', async () => {
    const { run, put, read, path } = await folderOf({
      'in/link/b.txt': 'b',
      'own/a.txt': 'x',
      'own/b.txt': 'x',
      'out/es/.git/HEAD': 'x',
    });
    fs.symlinkSync('../../own', path('out/es/link'));
    const forged = [
      ['../own/a.txt', '../in/gone.txt'],
      [path('own/a.txt'), '../in/gone.txt'],
      ['es/link/a.txt', '../in/link/a.txt'],
      ['es/link/b.txt', '../in/link/b.txt'],
      ['es/.git/HEAD', '../in/.git/HEAD'],
    ].map(([output, source]) => JSON.stringify({ output, source, to: 'es', inputs: '', result: digestOfText('x') }));
    put(MANIFEST, forged.join('\n'));

    expect(await run({ prune: true })).toEqual(OUT_OF_STEP);
    expect(read('own')).toEqual({ 'a.txt': 'x', 'b.txt': 'x' });
    expect(read('out/es/.git')).toEqual({ HEAD: 'x' });
  });
});

describe('a pattern', () => {
  test.each([
    ['out', 'out', 'es/a/$&.md'],
    ['docs/{lang}/{path}', 'docs', 'es/a/$&.md'],
    ['site-{lang}', '.', 'site-es/a/$&.md'],
    ['./README.{lang}.md', '.', 'README.es.md'],
    ['/srv/{lang}/app.json', '/srv', 'es/app.json'],
  ])('%s has its manifest in %s, and writes %s', (out, folder, output) => {
    const layout = new Layout(out);
    expect([layout.folder, layout.outputOf('es', 'a/$&.md')]).toEqual([folder, output]);
  });

  test.each(['{locale}/{path}', 'a/{lang}/../{path}', ''])('"%s" is refused', (out) => {
    expect(() => new Layout(out)).toThrow('--out');
  });

  test.each([
    ['in/{lang}.txt', ['in'], ['in/es.txt', 'in/fr.txt']],
    ['in/{lang}/{path}', ['in'], ['in/es/en.txt', 'in/fr/en.txt']],
    ['{lang}/{path}', ['in'], ['es/en.txt', 'fr/en.txt']],
  ])('%s never has its outputs taken for sources', async (out, inputs, outputs) => {
    const { run, read } = await folderOf({ 'in/en.txt': 'a' });
    for (const language of ['es', 'fr', 'es']) await run({ inputs, out, to: [language] });

    expect(Object.keys(read('.')).sort()).toEqual(['in/en.txt', ...outputs].sort());
  });

  test('that gives two results one place is refused', async () => {
    const { run } = await folderOf({ 'in/a.txt': 'a', 'in/b.txt': 'b' });

    await expect(run({ out: 'out/{lang}.txt' })).rejects.toThrow('would both be written');
    await expect(run({ out: 'out/{path}', to: ['es', 'fr'] })).rejects.toThrow('would both be written');
  });
});

test('a digest ignores line endings in text alone, wherever its chunks end', () => {
  const text = 'a\r\nb\r\r\n\r\0c\r\n';
  for (let cut = 0; cut <= text.length; cut++) {
    const digest = new Digest().update(Buffer.from(text.slice(0, cut))).update(Buffer.from(text.slice(cut)));
    expect(digest.finish()).toBe(digestOfText(text));
  }
  expect(digestOfText('a\r\n')).toBe(digestOfText('a\n'));
  expect(digestOfText('\0\r\n')).not.toBe(digestOfText('\0\n'));
});
