import { readDocument } from '../support/read-document.js';
import { segmentsOf, shout, translate } from './engines.js';

const DC = 'xmlns:dc="http://purl.org/dc/elements/1.1/"';

// In each, the words in capitals are the prose.
test.each([
  `<rss xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd" xmlns:c="http://purl.org/rss/1.0/modules/content/"
    xmlns:g="http://base.google.com/ns/1.0"><channel><title>TEA</title><itunes:block>Yes</itunes:block>
    <itunes:owner><itunes:name>Rose Hill</itunes:name></itunes:owner><itunes:summary>MILK</itunes:summary>
    <item><itunes:episodeType>full</itunes:episodeType><c:encoded><![CDATA[<p>JAM</p>]]></c:encoded>
    <category>NEWS</category><category domain="shop">garden</category><guid><![CDATA[first post]]></guid>
    <g:title>MUG</g:title><g:availability>in stock</g:availability><mood translate="yes">CALM</mood></item></channel></rss>`,
  `<feed xmlns="http://www.w3.org/2005/Atom" xmlns:yt="http://www.youtube.com/xml/schemas/2015"
    xmlns:m="http://search.yahoo.com/mrss/"><entry><yt:videoId>house</yt:videoId><title>TEA</title>
    <author><name>Rose Hill</name></author><content type="image/png">house</content>
    <summary type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">HOT <b>MILK</b></div></summary>
    <m:group><m:description>JAM</m:description><m:rating>nonadult</m:rating><m:category>music</m:category></m:group></entry></feed>`,
  `<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/" ${DC}
    xmlns:prism="http://prismstandard.org/namespaces/basic/2.0/"><item><title>TEA</title><dc:title>MILK</dc:title>
    <dc:identifier>doi:10.1126/science.1</dc:identifier><dc:source>Science</dc:source><prism:doi>10.1126/science.1</prism:doi>
    <prism:publicationName>Science</prism:publicationName><prism:teaser>JAM</prism:teaser></item></rdf:RDF>`,
  `<record ${DC}><note>TEA</note><dc:type>Text</dc:type><dc:description>MILK</dc:description></record>`,
  `<plist><dict><key>CFBundleIdentifier</key><string>shop</string><key>UIBackgroundModes</key>
    <array><string>audio</string></array><key>NSCameraUsageDescription</key><string>SCAN</string></dict></plist>`,
  '<resources><style name="a"><item name="b">bold</item></style><bool name="c">yes</bool></resources>',
])('only the prose changes in %s', (expected) => {
  const source = expected.replace(/(?<=[> ])[A-Z]{3,}(?=[< ])/g, (word) => word.toLowerCase());
  expect(source === expected).toBe(expected.startsWith('<resources>'));
  expect(translate(source, 'xml')).toBe(expected);
});

test.each([
  ['TMX', '<tmx version="1.4"><body/></tmx>'],
  ['Qt Linguist', '<!DOCTYPE TS><TS version="2.1"><context/></TS>'],
])('%s is refused by its root', (kind, source) => {
  expect(() => readDocument(source, 'xml', {})).toThrow(
    expect.objectContaining({ code: 'unsupported_format', status: 415, message: expect.stringContaining(kind) }),
  );
});

test.each([
  '<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"><url><changefreq>daily</changefreq></url></urlset>',
  '<browserconfig><TileColor>red</TileColor></browserconfig>',
  '<project><modelVersion>4.0.0</modelVersion><scope>test</scope></project>',
  '<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><OutputType>Library</OutputType></PropertyGroup></Project>',
  '<configuration xml:lang="en"><appSettings><mode>release</mode></appSettings></configuration>',
  '<Button xmlns:android="http://schemas.android.com/apk/res/android" android:text="Go">left</Button>',
])('only programs read %s, so it comes back as it was, with a warning', (source) => {
  expect(translate(source, 'xml', shout, {}, 'es')).toBe(source);
  expect(readDocument(source, 'xml', {}).warnings).toMatchObject([{ code: 'no_prose' }]);
});

test('a job may still name attributes of such a file', () => {
  const source = '<View xmlns:android="http://schemas.android.com/apk/res/android" android:text="Go">left</View>';
  expect(segmentsOf(source, 'xml', { translateAttributes: ['android:text'] })).toEqual(['Go']);
});

test("somebody's own XML is not taken for one of those by its root alone", () => {
  expect(segmentsOf('<project><name>New bridge</name></project>', 'xml')).toEqual(['New bridge']);
});

test('translateMetaDescription covers social titles, and no other property', () => {
  const source = `<meta property="og:title" content="Tea"><meta name="twitter:title" content="Milk">
    <meta name="title" property="og:title" content="Jam"><meta property="og:type" content="article">`;
  expect(segmentsOf(source, 'html', { translateMetaDescription: true })).toEqual(['Tea', 'Milk', 'Jam']);
});

test.each(['en-us', ' <![CDATA[en-us]]> '])("a feed's language follows the target: %s", (language) => {
  const feed = `<rss><channel><title>TEA</title><language>${language}</language></channel></rss>`;
  expect(translate(feed, 'xml', shout, {}, 'es')).toBe(feed.replace('en-us', 'es'));
  expect(translate(feed, 'xml', shout, { updateLang: false }, 'es')).toBe(feed);
});
