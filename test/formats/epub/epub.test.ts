import { read } from '../../../src/formats/epub/reader.js';
import { unzip, zip } from '../../support/zip.js';
import { archivesFor, entryOf, testSamples } from '../archives.js';
import { echo, shout } from '../engines.js';
import { book, page, seenInBook } from './books.js';

const { open, translateFile } = archivesFor(read);
const [PACKAGE, CHAPTER] = ['book/package.opf', 'book/text/one night.xhtml'];
const encryption = (algorithm: string) => ({
  'META-INF/encryption.xml': `<encryption xmlns:e="http://www.w3.org/2001/04/xmlenc#"><e:EncryptedData><e:EncryptionMethod Algorithm="${algorithm}"/></e:EncryptedData></encryption>`,
});

testSamples({ format: 'epub', read, generated: book(), seenIn: seenInBook, followsTarget: /\.(?:xhtml|css)$/ });

test('segments come in reading order with their roles, and a title is the same segment wherever it stands', async () => {
  const document = await open(book());

  expect(
    document.segments.map((text, at) => [text, document.contextOf(at).role, document.placeOf(at).section]),
  ).toEqual([
    ['Dark nights', 'title', PACKAGE],
    ['A page', 'title', CHAPTER],
    ['The first night', 'heading', CHAPTER],
    ['It was a <g1>dark</g1> night, and <x2/> fell.', undefined, CHAPTER],
    ['A small map', 'alt', CHAPTER],
    ['Dark nights', 'title', 'book/toc.ncx'],
    ['The first night', 'heading', 'book/toc.ncx'],
    ['The <g1>old</g1> mill', undefined, 'book/text/map.svg'],
    ['A page', 'title', 'book/nav.xhtml'],
    ['The first night', undefined, 'book/nav.xhtml'],
  ]);
});

test('the media type stays the first entry, stored and with no extra field', async () => {
  expect((await translateFile(book())).toString('latin1', 30, 58)).toBe('mimetypeapplication/epub+zip');
});

test('a description keeps its HTML, and a subject from a scheme stays', async () => {
  const metadata = `<dc:description>&lt;p&gt;A &lt;i&gt;long&lt;/i&gt; tale&lt;/p&gt;</dc:description>
    <dc:subject id="s">Fiction</dc:subject><meta refines="#s" property="authority">BISAC</meta><dc:subject>Storms</dc:subject>`;

  expect(entryOf(await translateFile(book({ metadata })), PACKAGE)).toMatch(
    /my book.*DARK NIGHTS.*Rose White.*&lt;p&gt;A &lt;i&gt;LONG&lt;\/i&gt; TALE&lt;\/p&gt;.*>Fiction<.*>STORMS</s,
  );
});

test('the numbers of chapters and pages are not sent, and do not break a sentence', async () => {
  const chapter = '<h2>I</h2><p>I came <span epub:type="pagebreak" title="vi">vi</span>home.</p>';

  const { segments } = await open(book({ chapter }));

  expect(segments.slice(1, 4)).toEqual(['A page', 'I came <x1/>home.', 'Dark nights']);
  expect(entryOf(await translateFile(book({ chapter })), CHAPTER)).toContain('title="vi">vi</span>HOME.');
});

describe('language and direction', () => {
  test('follow a right-to-left target', async () => {
    const result = await translateFile(
      book({ css: 'body { direction: ltr; text-align: left } pre { direction: ltr }' }),
      shout,
      'ar',
    );

    expect(entryOf(result, PACKAGE)).toMatch(/<dc:language>ar<.*<spine toc="ncx" page-progression-direction="rtl">/s);
    expect(entryOf(result, CHAPTER)).toContain('xml:lang="ar" dir="rtl">');
    expect(entryOf(result, 'book/toc.ncx')).toContain('xml:lang="ar"');
    expect(entryOf(result, 'book/style.css')).toBe('body { direction: rtl; text-align: right } pre { direction: ltr }');
  });

  test('are kept for foreign text in a picture with the attribute that SVG has', async () => {
    const chapter =
      '<p>An old mill by the river</p><svg xmlns="http://www.w3.org/2000/svg"><text xml:lang="fr">Moulin</text></svg>';

    expect(entryOf(await translateFile(book({ chapter }), shout, 'he'), CHAPTER)).toContain('"fr" direction="ltr">');
  });

  test.each([
    ['EPUB 2, which has none', { version: '2.0' as const }],
    ['a fixed layout', { metadata: '<meta property="rendition:layout">pre-paginated</meta>' }],
  ])('add no page progression to %s', async (_, kind) => {
    expect(entryOf(await translateFile(book(kind), echo, 'he'), PACKAGE)).not.toContain('progression');
  });

  test.each([
    ['en', 'horizontal-tb', 'ltr'],
    ['zh-Hant', 'vertical-rl', 'rtl'],
  ])('of a vertical Japanese book in %s are %s and %s', async (target, mode, progression) => {
    const css = 'html { -epub-writing-mode: vertical-rl }';
    const entries = { [CHAPTER]: page('<p>夜</p>', `<style>${css}</style>`) };
    const file = book({ language: 'ja', css, entries, spine: ' page-progression-direction="rtl"' });

    const result = await translateFile(file, echo, target);

    for (const name of ['book/style.css', CHAPTER]) expect(entryOf(result, name)).toContain(`mode: ${mode} }`);
    expect(entryOf(result, PACKAGE)).toContain(`direction="${progression}"`);
  });
});

test('a book with obfuscated fonts keeps the identifier that unlocks them', async () => {
  const result = await translateFile(book({ entries: encryption('http://www.idpf.org/2008/embedding') }));

  expect(entryOf(result, PACKAGE)).toContain('<dc:identifier id="id">my book<');
});

test('a chapter in UTF-16 is translated', async () => {
  const entries = { [CHAPTER]: Buffer.from(`\uFEFF${page('<p>Café</p>').replace('UTF-8', 'UTF-16')}`, 'utf16le') };

  expect(entryOf(await translateFile(book({ entries })), CHAPTER)).toMatch(/encoding="UTF-8".*CAFÉ/s);
});

const without = (name: string) => zip(Object.fromEntries([...unzip(book())].filter(([each]) => each !== name)));

test('a listed picture that is missing does no harm', async () => {
  expect((await open(without('book/text/map.svg'))).segments).toContain('The first night');
});

test.each([
  [/DRM/, 'unsupported_format', book({ entries: encryption('http://www.w3.org/2001/04/xmlenc#aes128-cbc') })],
  [/not an EPUB/, 'malformed_document', zip({ 'a.txt': 'Hello' })],
  [/one night.xhtml is missing/, 'malformed_document', without(CHAPTER)],
  [/one night.xhtml is not well formed at line 2/, 'malformed_document', book({ chapter: '<p>Open' })],
])('a book is refused with %s', async (message, code, file) => {
  await expect(open(file)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
});

test('the series of an EPUB 2 book is translated, and its place in it is not', async () => {
  const metadata = '<meta name="calibre:series" content="Old homes"/><meta name="calibre:series_index" content="2b"/>';

  expect(entryOf(await translateFile(book({ version: '2.0', metadata })), PACKAGE)).toMatch(/"OLD HOMES".*"2b"/);
});
