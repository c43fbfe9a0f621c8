import { readFileSync } from 'node:fs';
import { readDocument } from '../support/read-document.js';
import { echo, segmentsOf, translate } from './engines.js';

const fixture = (name: string) => readFileSync(new URL(`../fixtures/documents/${name}`, import.meta.url), 'utf8');
const android = (value: string) => `<resources><string name="a">${value}</string></resources>`;

test.each(['android', 'feed', 'dita', 'docbook', 'xhtml'])('only the prose of %s changes', (name) => {
  expect(translate(fixture(`${name}.xml`), 'xml')).toBe(fixture(`${name}.expected.xml`));
});

test.each([
  ['<row><name>Blue mug</name><note>Holds tea</note></row>', ['Blue mug', 'Holds tea']],
  ['<p><em>Warm</em> coats\n    sell</p>', ['<g1>Warm</g1> coats sell']],
  ['<p>See <xref to="a"/></p>', ['See <x1/>']],
  ['<p>Use <menu><item>File</item> <item>Save</item></menu> now</p>', ['Use <g1><g2>File</g2> <g3>Save</g3></g1> now']],
  ['<r><link>A link</link><source>A source</source><script>a()</script><style>b</style></r>', ['A link', 'A source']],
  [
    '<r><a translate="no">No</a><a its:translate="no">No<b its:translate="yes">Yes</b></a><a translatable="false">No</a></r>',
    ['Yes'],
  ],
  ['<!DOCTYPE r [<!ENTITY e SYSTEM "e.txt">]><r>Buy &e; caf&#233;</r>', ['Buy <x1/> café']],
  ['<s>If <![CDATA[a < b]]> stop</s>', ['If <g1>a &lt; b</g1> stop']],
  ['<s><![CDATA[Tap <b>Next</b>]]></s>', ['Tap <g1>Next</g1>']],
  ['<s>&lt;p&gt;Salt &amp;amp; lime&lt;/p&gt;&lt;script&gt;a()&lt;/script&gt;</s>', ['Salt &amp; lime']],
  ['<s>The &lt;script&gt; tag&amp;nbsp;runs</s>', ['The <o1/> tag<x2/>runs']],
  ['<s xml:space="preserve">One\n two</s>', ['One', 'two']],
  [
    '<svg><metadata>image/svg</metadata><text>Up <tspan>here</tspan></text><source>No</source></svg>',
    ['Up <g1>here</g1>'],
  ],
  ['  \n', []],
  ['<rss><title>It&amp;#8217;s</title><title><![CDATA[Caf&eacute;]]></title></rss>', ['It’s', 'Café']],
  [
    '<r><a>true</a><a>2024-01-01T10:00:00Z</a><a>img/mug.png</a><a>#fa0</a><a>and/or</a><a>So <b>true</b></a></r>',
    ['and/or', 'So <g1>true</g1>'],
  ],
  [
    '<plist><dict><key>one</key><string>A file</string><key>NSStringFormatValueTypeKey</key> <string>d</string></dict></plist>',
    ['A file'],
  ],
  [
    `<root><resheader name="reader"><value>System.Reader</value></resheader><data name="a"><value>Hello</value><comment>Note</comment></data>
    <data name="b" type="Color"><value>Red</value></data><data name="&gt;&gt;c.Name"><value>button</value></data></root>`,
    ['Hello'],
  ],
  [
    '<svg><text><tspan sodipodi:role="line">Fresh</tspan><tspan sodipodi:role="line">bread</tspan></text></svg>',
    ['Fresh', 'bread'],
  ],
])('the engine sees %s as %j', (source, segments) => {
  expect(segmentsOf(source, 'xml')).toEqual(segments);
});

test('a job can name inline, block and skipped elements, and attributes', () => {
  const source = `<r><t><w>Good</w> <w>day</w></t><t>One<x:part>Two</x:part></t><sku>AB</sku><t id="a" Label='Cup'/></r>`;
  const options = {
    inlineElements: ['w'],
    blockElements: ['x:part'],
    skipElements: ['sku'],
    translateAttributes: ['Label'],
  };
  expect(segmentsOf(source, 'xml', options)).toEqual(['<g1>Good</g1> <g2>day</g2>', 'One', 'Two', 'Cup']);
  expect(translate(`<t Label='Cup'/>`, 'xml', () => `l'"`, options)).toBe(`<t Label='l&#39;"'/>`);
});

test.each([
  ['<s>Hi</s>', 'a]]&gt;\x01\uD800&amp;', '<s>a]]&gt;\uFFFD&amp;</s>'],
  ['<s><![CDATA[Hi]]></s>', 'a]]&gt;&lt;', '<s><![CDATA[a]]]]><![CDATA[><]]></s>'],
  ['<s><![CDATA[Tap <b>Next</b>]]></s>', '<g1>a</g1>]]&gt;', '<s><![CDATA[<b>a</b>]]&gt;]]></s>'],
  ['<s>If <![CDATA[so]]></s>', '<g1>&lt;</g1>&lt;', '<s><![CDATA[<]]>&lt;</s>'],
  ['<s>&lt;p>Hi&lt;/p></s>', '&lt;', '<s>&lt;p>&amp;lt;&lt;/p></s>'],
  [android('Hi'), `@l'a "b" \\`, android(String.raw`\@l\'a \"b\" \\`)],
  [android('<b>Hi</b> you'), `<g1>l'a</g1>`, android(String.raw`<b>l\'a</b>`)],
  [android('<![CDATA[<b>Hi</b>]]>'), `l'a &amp;`, android(String.raw`<![CDATA[<b>l\'a &amp;</b>]]>`)],
])('in %s the answer %j is escaped', (source, answer, expected) => {
  expect(translate(source, 'xml', () => answer)).toBe(expected);
});

test("the declared encoding and the root's language follow the result", () => {
  expect(translate(`<?xml version="1.0" encoding='ISO-8859-1'?><r xml:lang="en"/>`, 'xml', echo, {}, 'ar')).toBe(
    `<?xml version="1.0" encoding='UTF-8'?><r xml:lang="ar"/>`,
  );
});

test.each([
  ['<a>\n  <b></a>', 2, 9, 'close tag'],
  ['<a>\r\n Salt & lime\n</a>', 2, 7, '&amp;'],
  ['<a>Salt & lime; tea</a>', 1, 9, '&amp;'],
  ['<a><b>', 1, 6, 'unclosed tag'],
  ['<a/><b/>', 1, 7, 'one root'],
  ['Hello', 1, 5, 'outside of root'],
])('%j is refused with its line and column', (source, line, column, reason) => {
  expect(() => readDocument(source, 'xml', {})).toThrow(
    expect.objectContaining({
      code: 'malformed_document',
      details: { line, column },
      message: expect.stringMatching(new RegExp(`line ${line}, column ${column}: .*${reason}`)),
    }),
  );
});
