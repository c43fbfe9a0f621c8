import { readDocument } from '../../support/read-document.js';
import { onlyCapitalsAreProse, segmentsOf, shout, translate } from '../engines.js';

describe('only prose is translated', () => {
  test.each([
    ['code', 'RUN `npm test`.\n\n```sh title="shell"\nnpm test\n```\n\n    npm test'],
    [
      'links',
      '[THE GUIDE](guide.md#part "ITS TITLE") AND ![THE MAP](map.png), <https://a.example> [THAT][ref]\n\n[ref]: /to (NOTE)',
    ],
    ['a label that is defined elsewhere', 'SEE [THE CLASS][pkg.mod.cls] AND [[wiki page]].'],
    ['comments', '<!-- note -->\n\nTEXT <!-- note --> HERE\n\n[//]: # (note)'],
    ['tasks, alerts and footnotes', '- [x] DONE[^one]\n\n> [!note]\n> MIND THIS\n\n[^one]: FIRST\n\n    SECOND'],
    [
      'raw HTML',
      '<div title="BOX">\n<b>BOLD</b> <code>code</code> `code`\n</div>\n\nPRESS <kbd>key</kbd> <img alt="CAT">',
    ],
    ['an element that is kept across blocks', '<div translate="no">\n\nkept *words*\n\n</div>\n\nTEXT'],
    ['Markdown within HTML', '<figure markdown>\n![CAT](cat.png){ width="300" }\n</figure>'],
    [
      'admonitions of MkDocs',
      '!!! note inline "THE TITLE"\n\n    BODY\n\n        code\n\n    ??? tip\n        INNER\n\nAFTER',
    ],
    ['tabs of MkDocs', '=== "FIRST TAB"\n\n    - ITEM\n\n=== "SECOND"\n    ```\n    code\n    ```'],
    ['blocks of PyMdown', '/// details | SUMMARY\n    type: warning\n\nBODY\n///'],
    [
      'inline syntax of MkDocs',
      'PRESS ++ctrl+del++ :material-check: ==NOW== [HERE](u){ .button title="HINT" }\n\n*[html]: SOME WORDS\n\n[toc]',
    ],
    [
      'includes',
      '--8<-- "part.md"\n\n--8<--\none.md\ntwo.md\n--8<--\n\n{!part.md!}\n\n{{#include part.md}}\n\n::: pkg.module',
    ],
    ['admonitions of Docusaurus', ':::tip SOME TITLE\nBODY\n:::\n\n:::note[THE *TITLE*]{#id}\n\nBODY\n\n:::'],
    ['directives', 'THIS :badge[VERY *NEW*]{size=small title="HINT"} :icon[home] PAGE\n\n::video[A CAT]{#id}'],
    ['CriticMarkup', 'IT {++IS `a`++} {--NOT--} {~~OLD~>NEW~~} {==HERE==}{>>A NOTE<<}.'],
    ['a link in HTML', '<details>\nSEE [THIS](page.md)\n</details>'],
    ['amounts beside a formula', 'PAY $5 OR $10, OR $x$.'],
    ['definition lists', 'TERM\n:   MEANING\n\n    MORE\n\nOTHER\n: SENSE'],
    ['math', 'LET $a_i * b_j$ AND \\(x^2\\) HOLD.\n\n$$\nmass\n\n- energy\n$$\n\nPAY $5 AND THEN $10.'],
    [
      'shortcodes',
      '{{< figure src="cat.png" caption="THE *CAT*" >}}\n\n{{% tab "Ü TAB" %}}\nBODY [HERE]({{< ref "a b.md" >}})\n{{% /tab %}}',
    ],
    ['a shortcode over several lines', '{{< card\n  title="THE CARD"\n  icon="star"\n>}}\n\nTEXT'],
    [
      'shortcodes that hold code',
      '{{< highlight go >}}\nfunc main\n\nreturn\n{{< /highlight >}}\n\n{% comment %}note{% endcomment %} TEXT',
    ],
    ['Liquid', '{% include note.html caption="SOME TEXT" %}\n\nSEE [THIS]({{ site.url }}/page) FOR {{ page.title }}.'],
    [
      'a Markdown file with imports',
      'import Tabs from \'@theme/Tabs\';\n\n<Tabs>\n    <Tab label="ONE" value="one">\n        BODY {props.x} AND MORE\n    </Tab>\n</Tabs>',
    ],
    [
      'YAML front matter',
      '---\ntitle: THE PAGE\nslug: the-page\ntags: [news]\nsidebar_label: PAGE\nhero:\n  tagline: GOOD TEA\n---\nTEXT',
    ],
    ['TOML front matter', '+++\ntitle = "THE PAGE"\nlayout = "wide"\n[params]\ndescription = \'GOOD TEA\'\n+++\nTEXT'],
    ['front matter after a blank line', '\n---\ntitle: THE PAGE\nlayout: wide\n---\nTEXT'],
    ['TOML after a blank line', '\n+++\ntitle = "THE PAGE"\nlayout = "wide"\n+++\nTEXT'],
    ['front matter that is indented', '---\n  title: THE PAGE\n  layout: wide\n---\nTEXT'],
    ['front matter that opens in another script', '---\nтеги: news\ntitle: THE PAGE\n---\nTEXT'],
    ['front matter that opens with a key of two words', '---\nrelated notes:\n  - tea\ntitle: THE PAGE\n---\nTEXT'],
    ['such a key before a blank line', '---\ndate created: today\n\ntitle: THE PAGE\n---\nTEXT'],
    ['front matter of comments alone', '---\n# see the docs\n\n# title: old\n---\nTEXT'],
    ['a heading between rules', '---\n\n# THE PAGE\n\n---\nTEXT'],
    ['a heading and text between rules', '---\n# THE PAGE\nTEXT\n\n---\nTEXT'],
    ['JSON front matter', '{\n  "title": "THE PAGE",\n  "slug": "page"\n}\n\nTEXT'],
  ])('%s', (_, expected) => {
    for (const lineEnd of ['\n', '\r\n', '\r']) onlyCapitalsAreProse(expected.replaceAll('\n', lineEnd), 'markdown');
  });

  test.each([
    ['props', '<Card title="THE CARD" icon="star" label={\'NEW\'} {...rest} open />'],
    ['expressions', 'THE SUM {items.map((item) => `}${item}`)} {/* note */} GROWS'],
    ['components that hold code', '<CodeBlock title="file">\n  run this\n</CodeBlock>\n\nUSE <Code>this</Code>'],
    ["Docusaurus' comments and ids", '<!-- note\n\nmore -->\n\n## TITLE {#title-id}'],
  ])('%s in MDX', (_, expected) => onlyCapitalsAreProse(expected, 'mdx'));
});

test('a wrapped sentence is sent whole, with its markup as marks', () => {
  expect(segmentsOf('> Press **the\n> button** with `force`, or {{< icon x >}}\n> [leave](u).', 'markdown')).toEqual([
    'Press <g1>the button</g1> with <x2/>, or <x3/> <g4>leave</g4>.',
  ]);
});

test('segments carry roles, and those of front matter their keys', () => {
  const source =
    '---\ntitle: One\n---\n# Two\n\n![Three](u "Four")\n\n!!! note "Five"\n    Six\n\n| Seven |\n|---|\n| Eight |';
  const document = readDocument(source, 'markdown', {});

  expect(document.segments.map((_, index) => document.contextOf(index))).toEqual([
    { key: 'title', role: 'title' },
    ...['heading', 'alt', 'tooltip', 'title', undefined, 'heading', undefined].map((role) => ({ role })),
  ]);
  expect(document.placeOf(5)).toEqual({ line: 9, column: 5 });
});

test('fields and skipFields choose within front matter, and the body is translated either way', () => {
  const source = '---\ntitle: tea\ndescription: good tea\ntags: [news]\n---\ntext';

  expect(translate(source, 'markdown', shout, { fields: ['tags', 'absent'] })).toBe(
    source.replace(/news|text/g, (word) => word.toUpperCase()),
  );
  expect(segmentsOf(source, 'markdown', { skipFields: ['title'] })).toEqual(['good tea', 'text']);
});

test('Markdown in the value of a data file is read as Markdown', () => {
  const record = (body: string) => JSON.stringify({ body });

  expect(
    translate(record('## Tea\n\nUse **it** [now](a.md).\n\n```\ncode\n```'), 'json', (text) => `1. ${shout(text)}*`),
  ).toBe(record('## 1. TEA\\*\n\n1\\. USE **IT** [NOW](a.md).\\*\n\n```\ncode\n```'));
  onlyCapitalsAreProse('body: |\n  USE **THIS**\n  NOW.\n\n  - [ONE](a.md)\n\n  ```\n  code\n  ```\nid: 3\n', 'yaml');
});

test.each([
  ['markdown', '---\ntitle: a: b\n---\n', 2, 8],
  ['markdown', '+++\ntitle = "a\n+++\n', 2, 11],
  ['mdx', 'Text\n\nSo {a b} goes', 3, 4],
  ['mdx', '> one\n> 1<2', 2, 4],
  ['mdx', '<Tabs>\n\nText', 1, 1],
  ['mdx', '<Tabs>\n\n</Tab>', 3, 1],
  ['mdx', 'A line<br>more', 1, 7],
  ['mdx', 'import a b', 1, 10],
] as const)('malformed %s is refused with its place: %j', (format, source, line, column) => {
  expect(() => readDocument(source, format, {})).toThrow(
    expect.objectContaining({
      code: 'malformed_document',
      message: expect.stringContaining(`line ${line}, column ${column}`),
    }),
  );
});

test.each([
  ['quotes nested too deep', `${'>'.repeat(201)} text`],
  ['quotes that each look ahead to the end', '> # a\nb\n'.repeat(5000)],
  ['tags that are never closed', '{% a '.repeat(10_000)],
])('%s are refused, rather than read in part or slowly', (_, source) => {
  expect(() => readDocument(source, 'markdown', {})).toThrow(expect.objectContaining({ code: 'document_too_complex' }));
});

test("the old and new words of a critic's replacement are sent apart", () => {
  expect(segmentsOf('It is {~~red~>blue~~} now.', 'markdown')).toEqual(['It is <x1/> now.', 'red', 'blue']);
});
