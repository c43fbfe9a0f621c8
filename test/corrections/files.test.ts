import { readTmx } from '../../src/corrections/files/read-tmx.js';
import { readXliff } from '../../src/corrections/files/read-xliff.js';
import type { ImportOptions, UnitReading } from '../../src/corrections/files/reading.js';
import { writeTmx } from '../../src/corrections/files/write-tmx.js';
import { writeXliff, type SegmentToReview } from '../../src/corrections/files/write-xliff.js';

async function* inTurn<Item>(...items: Item[]) {
  yield* items;
}
async function all<Item>(items: AsyncIterable<Item>) {
  const list: Item[] = [];
  for await (const item of items) list.push(item);
  return list;
}
const correctionsOf = (readings: UnitReading[]) => readings.flatMap(({ corrections }) => corrections);
const pairsOf = (readings: UnitReading[]) => correctionsOf(readings).map(({ source, target }) => [source, target]);
const problemsOf = (readings: UnitReading[]) =>
  readings.flatMap(({ line, problems }) => problems.map((problem) => [line, problem]));

describe('TMX', () => {
  const tuv = (language: string, seg: string) => `<tuv xml:lang="${language}"><seg>${seg}</seg></tuv>`;
  const tu = (source: string, target: string) => `<tu>${tuv('en-US', source)}${tuv('es-ES', target)}</tu>`;
  const tmx = (units: string[], source = 'en-US') =>
    `<!DOCTYPE tmx SYSTEM "tmx14.dtd"><tmx version="1.4"><header srclang="${source}"/><body>\r\n${units.join('\r\n')}\r\n</body></tmx>`;
  const read = async (file: string, options: ImportOptions = {}, size = 7) =>
    (await all(readTmx(inTurn(...file.match(new RegExp(`[^]{1,${size}}`, 'g'))!), options))).flat();
  async function write(readings: UnitReading[]) {
    const stored = correctionsOf(readings).map((each) => ({
      correction: { id: '', version: 1, ...each, at: each.at ?? 0 },
    }));
    return (await all(writeTmx(correctionsOf(readings), inTurn(stored)))).join('');
  }
  const [b, endB] = ['&lt;b&gt;', '&lt;/b&gt;'];

  test.each([
    ['es', 'Coche'],
    ['es-MX', 'Carro'],
    ['es-AR', 'Auto'],
  ])('of several variants, the closest to %s is taken for it', async (to, expected) => {
    const variants = Object.entries({ en: 'Car', es: 'Coche', 'es-MX': 'Carro', 'es-419': 'Auto' });
    const unit = `<tu>${variants.map(([language, seg]) => tuv(language, seg)).join('')}</tu>`;
    expect(pairsOf(await read(tmx([unit]), { to }))).toEqual([['Car', expected]]);
  });

  const CODES = [
    [
      'pairs that are linked by x',
      '<bpt i="1" x="1" type="bold"/>A<ept i="1"/> <bpt i="2" x="2" type="bold"/>b<ept i="2"/>',
      '<bpt i="1" x="2" type="bold"/>B<ept i="1"/> <bpt i="2" x="1" type="bold"/>a<ept i="2"/>',
      ['<g1>A</g1> <g2>b</g2>', '<g2>B</g2> <g1>a</g1>'],
    ],
    [
      'codes that only their content links',
      `<ph>{0}</ph> and <ph>{1}</ph> <bpt i="1">${b}</bpt>c<ept i="1">${endB}</ept>`,
      `<bpt i="7">${b}</bpt>C<ept i="7">${endB}</ept> <ph>{1}</ph> y <ph>{0}</ph>`,
      ['<x1/> and <x2/> <g3>c</g3>', '<g3>C</g3> <x2/> y <x1/>'],
    ],
    [
      'it, ut and hi',
      `<it pos="end" x="4">${endB}</it>A <hi type="term">b</hi> <ut>{\\i}</ut>`,
      `<it pos="end" x="4">${endB}</it><hi type="term">B</hi> a <ut>{\\i}</ut>`,
      ['<x1/>A <g2>b</g2> <x3/>', '<x1/><g2>B</g2> a <x3/>'],
    ],
    [
      'a sub within a code',
      'See <bpt i="1">&lt;a title="<sub>Go</sub>"&gt;</bpt>this<ept i="1">&lt;/a&gt;</ept>',
      'Mira <bpt i="1">&lt;a title="<sub>Ir</sub>"&gt;</bpt>esto<ept i="1">&lt;/a&gt;</ept>',
      ['See <g1>this</g1>', 'Mira <g1>esto</g1>'],
    ],
    [
      'pairs that overlap',
      '<bpt i="1"/>A <bpt i="2"/>b<ept i="1"/> c<ept i="2"/>',
      '<bpt i="1"/>X <bpt i="2"/>y<ept i="1"/> z<ept i="2"/>',
      ['<x1/>A <g2>b<x3/> c</g2>', '<x1/>X <g2>y<x3/> z</g2>'],
    ],
    [
      'references, CDATA and wrapped lines',
      'R&amp;D &#xE9; <![CDATA[<tu> &nbsp;]]><!-- </tu> -->',
      'I+D\n   "$&amp;"',
      ['R&amp;D é &lt;tu&gt; &amp;nbsp;', 'I+D "$&amp;"'],
    ],
  ] as const;

  test.each(CODES)('reads %s, and writes them as they came', async (_, source, target, expected) => {
    const readings = await read(tmx([tu(source, target)]));
    expect(pairsOf(readings)).toEqual([expected]);
    expect(await write(readings)).toContain(`${tuv('en-US', source)}\n      ${tuv('es-ES', target)}`);
  });

  test('keeps properties, notes, dates and all the languages of a unit', async () => {
    const parts = [
      '<tu tuid="7" creationdate="20200102T030405Z" creationid="ana"><prop type="x-client">Shop</prop><note>A button</note>',
      tuv('EN-US', 'Tea'),
      '<tuv xml:lang="es-ES" changedate="20210102T030405Z" changeid="bo"><prop type="x-a">b</prop><seg>Té</seg></tuv>',
      tuv('pt-BR', 'Chá'),
    ];
    const readings = await read(tmx([`${parts.join('')}</tu>`], 'en'));
    expect(correctionsOf(readings)).toMatchObject([
      { from: 'en-US', to: 'es-ES', author: 'bo', note: 'A button', at: Date.parse('2021-01-02T03:04:05Z') },
      { from: 'en-US', to: 'pt-BR', author: 'ana', at: Date.parse('2020-01-02T03:04:05Z') },
    ]);
    expect(await write(readings)).toContain(`<body>\n    ${parts.join('\n      ')}\n    </tu>\n  </body>`);
  });

  test('with *all* takes each language as a source, unless one is given', async () => {
    const file = tmx([tu('Tea', 'Té')], '*all*');
    expect(pairsOf(await read(file))).toEqual([
      ['Tea', 'Té'],
      ['Té', 'Tea'],
    ]);
    expect(pairsOf(await read(await write(await read(file))))).toEqual([
      ['Tea', 'Té'],
      ['Té', 'Tea'],
    ]);
    expect(correctionsOf(await read(file, { from: 'es' }))).toMatchObject([{ from: 'es', to: 'en-US', source: 'Té' }]);
  });

  test('stores a variant under the tag that is given, but never another country', async () => {
    const file = tmx([`<tu><tuv lang="en_US"><seg>Tea</seg></tuv>${tuv('pt-PT', 'Chá')}</tu>`]);
    const readings = await read(file, { to: 'pt' });
    expect(await write(readings)).toContain(`${tuv('en-US', 'Tea')}\n      ${tuv('pt', 'Chá')}`);
    expect(problemsOf(await read(file, { to: 'pt-BR' }))).toEqual([[2, 'It has no text in pt-BR.']]);
  });

  test.each([1, 7, 100_000])(
    'lists bad units by line and takes the rest, read %i characters at a time',
    async (size) => {
      const units = [
        tu('A & b', 'c'),
        tu('A&#x1E;', 'b'),
        tu('A <ph x="1"/>', 'b'),
        tu('One', 'Uno'),
        `<tu>${tuv('en', 'Open')}`,
        `<tu>${tuv('en', 'A')}${tuv('spanish!', 'b')}</tu>`,
        tu('A&nbsp;b', 'c'),
        tu('Empty', ''),
        `<!-- ${tu('Hidden', 'Oculto')} -->`,
        tu('Two', 'Dos'),
        tu('Cut', 'Cortado'),
      ];
      const readings = await read(tmx(units).slice(0, -30), {}, size);
      expect(pairsOf(readings)).toEqual([
        ['One', 'Uno'],
        ['Two', 'Dos'],
      ]);
      expect(problemsOf(readings)).toEqual(
        [
          [2, /bare "&"/],
          [3, /not well-formed/],
          [4, /lacks <x1\/>/],
          [6, /no end tag/],
          [7, /"spanish!"/],
          [8, /&nbsp;/],
          [9, /no text/],
          [12, /ends early/],
        ].map(([line, message]) => [line, expect.stringMatching(message as RegExp)]),
      );
    },
  );
});

describe('XLIFF', () => {
  const segment = (source: string, target: string | null, more = {}) => ({
    segment: { id: '1', from: 'en', source, target, origin: 'machine', warnings: [], ...more } as SegmentToReview,
  });
  const write = async (...segments: ReturnType<typeof segment>[]) =>
    (await all(writeXliff(inTurn(segments), { name: 'a&b.html', from: 'en', to: 'es' }))).join('');
  const read = (file: string, options: ImportOptions = {}) => readXliff({ bytes: Buffer.from(file), options });
  const page = () =>
    write(
      segment('Pay <g1>here</g1>, <x2/>. Thanks.', '<x2/>, paga <g1>aquí</g1>. Gracias.', {
        key: 'pay',
        warnings: [{ message: 'Odd' }],
      }),
      segment('Tea', 'Té', { origin: 'person', correction: { version: 3 } }),
      segment('Milk', null),
    );

  test('that comes back as it left makes no correction, even if its states have been rewritten', async () => {
    const file = (await page())
      .replaceAll('needs-review-translation', 'translated')
      .replace('<source>Milk</source>', '$&<target>Milk</target>');
    expect(read(file).map(({ isUnreviewed }) => isUnreviewed)).toEqual([true, true, true]);
  });

  test('gives what was changed or approved, with the version that the translator saw', async () => {
    const file = (await page()).replace('paga', 'pague').replace('state="translated"', 'state="final"');
    expect(correctionsOf(read(file))).toMatchObject([
      { from: 'en', to: 'es', target: '<x2/>, pague <g1>aquí</g1>. Gracias.', replaces: 0 },
      { target: 'Té', replaces: 3 },
    ]);
    expect(correctionsOf(read(file, { overwrite: true })).map(({ replaces }) => replaces)).toEqual([undefined, 3]);
  });

  test('is read after a tool has rewritten its codes and added comments', async () => {
    const rewritten = (await page())
      .replace(
        /<g id="1">(.*?)<\/g>/g,
        '<bpt id="8" rid="a">{1}</bpt><mrk mtype="x-comment">$1</mrk><ept id="9" rid="a">{/1}</ept>',
      )
      .replaceAll('<x id="2"/>', '<ph id="5">{2}</ph>');
    expect(pairsOf(read(rewritten))).toEqual([]);
    expect(
      pairsOf(
        read(rewritten.replace('paga', '<mrk mtype="x-sdl-deleted">paga</mrk><mrk mtype="x-sdl-added">pague</mrk>')),
      ),
    ).toEqual([['Pay <g1>here</g1>, <x2/>. Thanks.', '<x2/>, pague <g1>aquí</g1>. Gracias.']]);
  });

  test('is read as version 2, cut into sentences', async () => {
    const id = /trans-unit id="(.*?)"/.exec(await page())![1];
    const file = `<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en-US" trgLang="es-ES"><file id="f"><unit id="${id}" name="pay">
      <segment state="translated"><source>Pay <pc id="a">here</pc>, <ph id="b"/>.</source><target><ph id="b"/>, paga <pc id="a">aquí</pc>.</target></segment>
      <ignorable><source> </source></ignorable>
      <segment state="translated"><source>Thanks.</source><target>Gracias.</target></segment></unit></file></xliff>`;
    expect(pairsOf(read(file))).toEqual([]);
    expect(pairsOf(read(file.replace('Gracias', 'Mil gracias')))).toEqual([
      ['Pay <g1>here</g1>, <x2/>. Thanks.', '<x2/>, paga <g1>aquí</g1>. Mil gracias.'],
    ]);
  });

  test('lists a unit that lost a code by its line', async () => {
    const file = (await page()).replace('<x id="2"/>, paga', 'Paga').replace('>Té<', '>Un té<');
    expect(problemsOf(read(file))).toEqual([[5, expect.stringContaining('lacks <x2/>')]]);
    expect(pairsOf(read(file))).toEqual([['Tea', 'Un té']]);
  });

  test('lets a change outweigh the approval of the same text elsewhere', async () => {
    const file = (await write(segment('Tea', 'Te'), segment('Tea', 'Te', { id: '2' }))).replaceAll(
      'needs-review-translation',
      'signed-off',
    );
    expect(pairsOf(read(file.replace(/Te<(?![^]*Te<)/, 'Té<')))).toEqual([['Tea', 'Té']]);
  });

  test("from elsewhere gives its translations, but no machine's and no draft", () => {
    const unit = (target: string) => `<trans-unit id="a"><source>Tea</source>${target}</trans-unit>`;
    const targets = [
      '<target>Uno</target>',
      '<target state="needs-review-translation">Dos</target>',
      '<target state="translated" state-qualifier="mt-suggestion">Tres</target>',
      '<target>Tea</target>',
      '',
    ];
    const file = `<xliff version="1.2"><file source-language="en"><body>${targets.map(unit).join('')}</body></file></xliff>`;
    expect(problemsOf(read(file))).toEqual([[1, 'Its target names no language. Give "to".']]);
    expect(pairsOf(read(file, { to: 'es' }))).toEqual([['Tea', 'Uno']]);
  });
});
