import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { paragraph, run, say, seenInWord, wordEntries, xml } from '../../support/word.js';
import { unzip, zip } from '../../support/zip.js';
import { echo, mirroring, reordering } from '../engines.js';
import { open, STYLES, translateFile } from './setup.js';

const box = `<w:txbxContent>${say('In a box')}</w:txbxContent>`;
const field = (type: string) => `<w:r><w:fldChar w:fldCharType="${type}"/></w:r>`;
const drawn = (text: string) => `<a:p><a:r><a:rPr lang="en-US"/><a:t>${text}</a:t></a:r></a:p>`;
const BODY = [
  paragraph('<w:pPr><w:pStyle w:val="Titel1"/></w:pPr>', run('The heading')),
  paragraph(
    run('Press the '),
    run('red', '<w:b/>'),
    `<w:r><w:t xml:space="preserve"> button </w:t><w:footnoteReference w:id="1"/><w:t>now.</w:t><w:tab/><w:t>Then wait.</w:t></w:r>`,
  ),
  paragraph(
    run('It was '),
    '<w:del w:id="2"><w:r><w:delText>bad</w:delText></w:r></w:del>',
    `<w:ins w:id="3">${run('good')}</w:ins>`,
    `<w:moveFrom w:id="4">${run(' moved away')}</w:moveFrom>`,
    run(', as '),
    field('begin'),
    '<w:r><w:instrText> REF part </w:instrText></w:r>',
    field('separate'),
    run('this part', '<w:i/>'),
    field('end'),
    run(' and '),
    '<m:oMath><m:r><m:t>x plus y</m:t></m:r></m:oMath>',
    `<w:hyperlink w:anchor="top">${run(' a link')}</w:hyperlink>`,
    run(' show.'),
  ),
  paragraph(
    run('Before '),
    `<w:r><mc:AlternateContent><mc:Choice Requires="wps"><w:drawing><wp:docPr id="1" name="Box" descr='A "small" box'/>${box}</w:drawing></mc:Choice><mc:Fallback><w:pict><v:shape alt="A small box">${box}</v:shape></w:pict></mc:Fallback></mc:AlternateContent></w:r>`,
    run('and after.'),
  ),
  `<w:tbl><w:tblPr/><w:tr><w:tc>${say('A cell')}</w:tc></w:tr></w:tbl>`,
].join('');
const generated = zip({
  ...wordEntries(BODY, {
    styles: xml('w:styles', STYLES),
    header: xml('w:hdr', say('The header')),
    footer: xml('w:ftr', say('The footer')),
    footnotes: xml('w:footnotes', `<w:footnote w:id="1">${say('A footnote')}</w:footnote>`),
    endnotes: xml('w:endnotes', `<w:endnote w:id="1">${say('An endnote')}</w:endnote>`),
    comments: xml('w:comments', `<w:comment w:id="1">${say('A comment')}</w:comment>`),
    chart: xml(
      'c:chartSpace',
      `<c:title>${drawn('Sales')}</c:title><c:strRef><c:f>Sheet1!a1</c:f><c:strCache><c:pt><c:v>North</c:v></c:pt></c:strCache></c:strRef>`,
    ),
    diagramData: xml('model', drawn('First step')),
    diagramDrawing: xml('drawing', drawn('First step')),
    'core-properties': xml('coreProperties', '<dc:title>The title</dc:title><dc:creator>Someone</dc:creator>'),
  }),
  'word/media/picture.png': Buffer.alloc(500, 7),
});

const folder = process.env.FORMATS_DIR && join(process.env.FORMATS_DIR, 'docx');
const samples = folder ? readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))] as const) : [];

describe.each([['a generated file', generated] as const, ...samples])('%s', (_, file) => {
  const before = seenInWord(file);
  const hasText = (name: string) => before.get(name)?.texts.some((text) => /\p{L}/u.test(text));

  test.each(['es', 'ar'])('echoed into %s keeps its text, and every entry without text', async (target) => {
    const result = await translateFile(file, echo, target);

    expect(seenInWord(result)).toEqual(before);
    const [entries, results] = [unzip(file), unzip(result)];
    expect([...results.keys()]).toEqual([...entries.keys()]);
    expect([...entries].filter(([name, bytes]) => !hasText(name) && !bytes.equals(results.get(name)!))).toEqual([]);
  });

  test('echoed with its languages left alone is the same file', async () => {
    expect((await translateFile(file, echo, 'ar', { updateLang: false })).equals(file)).toBe(true);
  });

  test.each(['es', 'he'])('upper-cased into %s has no text left, and the same formatting on it', async (target) => {
    const after = seenInWord(await translateFile(file, undefined, target, { protectPlaceholders: false }));

    for (const [name, { texts, formatted, code, objects }] of before) {
      expect({ name, ...after.get(name) }).toEqual({
        name,
        texts: texts.map((text) => text.toUpperCase()),
        formatted: formatted.map(([letters, format]) => [letters.toUpperCase(), format]),
        code,
        objects,
      });
    }
  });

  test('loses no letter, format or object when an engine moves the marks', async () => {
    let seed = 1;
    const tally = (result: Buffer) =>
      [...seenInWord(result).values()].map(({ formatted, code, objects }) => ({
        letters: formatted.flatMap(([letters, format]) => [...letters].map((letter) => letter + format)).sort(),
        code: code.toSorted(),
        objects: objects.toSorted(),
      }));

    for (const engine of [mirroring, reordering(() => (seed = (seed * 48271) % 2147483647) / 2147483647)]) {
      expect(tally(await translateFile(file, engine))).toEqual(tally(file));
    }
  });
});

test('segments say what they are and where', async () => {
  const document = await open(generated);

  const found = document.segments.map((text, at) => [text, document.contextOf(at).role, document.placeOf(at).section]);

  expect(found).toEqual(
    expect.arrayContaining([
      ['The heading', 'heading', 'word/document.xml'],
      ['Then wait.', undefined, 'word/document.xml'],
      ['A "small" box', 'alt', 'word/document.xml'],
      ['A cell', 'cell', 'word/document.xml'],
      ['The footer', 'footer', 'word/footer.xml'],
      ['A footnote', 'footnote', 'word/footnotes.xml'],
      ['A comment', 'comment', 'word/comments.xml'],
      ['Sales', 'title', 'word/chart.xml'],
      ['North', 'label', 'word/chart.xml'],
      ['The title', 'title', 'word/core-properties.xml'],
    ]),
  );
});
