import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { TranspliceClient } from '../../src/client/index.js';
import { createWorkspace } from '../cli/workspace.js';
import { startEngine } from '../support/engine.js';
import { startGateway } from '../support/gateway.js';
import { endedBy } from '../support/lifetime.js';
import { paragraph, run, seenInWord, wordFile } from '../support/word.js';

const keep = endedBy(afterEach);
/** `TMX_UNITS=100000` gives the full size. */
const UNITS = Number(process.env.TMX_UNITS ?? 1200);

test('a sentence corrected once comes back corrected in HTML, Markdown and Word, with nothing sent, after a backup is restored and the memory erased', async () => {
  const [engine, folder] = [await keep(startEngine()), await keep(createWorkspace())];
  const start = (data: string) =>
    keep(startGateway({ dataDir: folder.path(data), config: { providers: { main: engine.provider() } } }));
  const first = await start('data');
  const { id } = await first.translate({ text: '<p>Add it to your <a href="/cart">cart</a>.</p>', format: 'html' });
  const [{ source }] = (await first.call('GET', `/v1/jobs/${id}/segments?to=es`)).json.segments;
  await first.call('POST', '/v1/corrections', {
    body: { from: 'en', to: 'es', source, target: 'A la <g1>cesta</g1> con él.' },
  });
  await first.stop();
  engine.reset();
  await folder.run(['backup', 'all.backup', '--data-dir', 'data']);
  await folder.run(['restore', 'all.backup', '--data-dir', 'restored']);

  const client = new TranspliceClient({ url: (await start('restored')).url });
  await client.eraseMemory();
  async function translate(filename: string, content: string | Buffer) {
    const job = await client.jobs.run({ document: Buffer.from(content), filename, from: 'en', to: 'es' });
    return Buffer.from(await (await client.jobs.result(job.id)).arrayBuffer());
  }
  expect(String(await translate('a.html', '<li><i>Add it to\n  your <b>cart</b>.</i></li>'))).toMatch(
    /^<li><i>A\sla\s+<b>cesta<\/b>\s+con\s+él.<\/i><\/li>$/,
  );
  expect(String(await translate('a.md', '# Add it to your **cart**.\n'))).toContain('A la **cesta** con él.');
  const word = await translate(
    'a.docx',
    wordFile(paragraph(run('Add it '), run('to your'), run(' cart', '<w:b/>'), run('.'))),
  );
  expect(seenInWord(word).get('word/document.xml')).toMatchObject({
    texts: ['A la cesta con él.'],
    formatted: [
      ['Ala', ''],
      ['cesta', 'w:b()'],
      ['conél.', ''],
    ],
  });
  expect(await (await client.jobs.result(id, { corrected: true })).text()).toBe(
    '<p>A la <a href="/cart">cesta</a> con él.</p>',
  );
  expect(engine.requests).toEqual([]);
});

test('through the command, a TMX file in UTF-16 goes in and comes out equal, and a job goes to a translator and back', async () => {
  const units = Array.from({ length: UNITS }, (_, index) => {
    const bold = (words: string) =>
      index % 3 ? words : `<bpt i="1" x="1">&lt;b&gt;</bpt>${words}<ept i="1">&lt;/b&gt;</ept>`;
    return `<tu tuid="${index}" changedate="20240131T120000Z"><prop type="x-project">Shop</prop>
      <tuv xml:lang="en-US"><seg>Order ${bold(`number ${index}`)} is packed &amp; on its way.</seg></tuv>
      <tuv xml:lang="es-ES"><seg>El pedido ${bold(`número ${index}`)} está en camino 🚚.</seg></tuv></tu>`;
  });
  const tmx = (body: string) =>
    `\uFEFF<?xml version="1.0" encoding="UTF-16"?>\r\n<tmx version="1.4"><header srclang="en-US"/><body>${body}</body></tmx>`;
  const folder = await keep(
    createWorkspace({
      'in.tmx': Buffer.from(tmx(units.join('\r\n')), 'utf16le'),
      'bad.tmx': Buffer.from(tmx('<tu><tuv xml:lang="en-US"><seg>Alone</seg></tuv></tu>'), 'utf16le'),
    }),
  );
  const gateway = await keep(startGateway());
  const command = (line: string) => folder.run(['corrections', ...line.split(' '), '--url', gateway.url]);
  const unitsOf = (name: string) =>
    execFileSync('xmllint', ['--noblanks', '--xpath', '//tu', folder.path(name)], {
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
    });

  const count = UNITS.toLocaleString('en');
  expect(await command('import bad.tmx none.tmx in.tmx')).toEqual({
    code: 1,
    stdout: `bad.tmx: 1 unit; 0 added, 1 refused.\nin.tmx: ${count} units; ${count} added.\n`,
    stderr: 'bad.tmx:2: It has no translation.\nnone.tmx: no such file or directory\n',
  });
  await command('export --out out.tmx');
  expect(unitsOf('out.tmx').split('\n')).toEqual(unitsOf('in.tmx').split('\n'));

  const job = {
    text: '<p>Thank you. Order <em>number 3</em> is packed &amp; on its way.</p><p>Bye</p>',
    format: 'html',
    provider: 'pseudo',
  };
  const { id } = await gateway.translate(job);
  await command(`export --job ${id} --out job.xlf`);
  const xliff = execFileSync('xmllint', ['--format', folder.path('job.xlf')], { encoding: 'utf8' });
  expect(readFileSync(folder.path('job.xlf'), 'utf8')).toContain('<source>Bye</source>');
  writeFileSync(folder.path('job.xlf'), xliff.replace('Ɓýé', 'Adiós'));
  expect((await command('import job.xlf')).stdout).toBe('job.xlf: 2 units; 1 added, 1 unreviewed.\n');
  expect((await gateway.translate(job)).translations!.es).toBe(
    '<p>Ţĥáñķ ýóú. El pedido <em>número 3</em> está en camino 🚚.</p><p>Adiós</p>',
  );
});
