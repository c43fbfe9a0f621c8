import { echo, onText, translate } from '../engines.js';
import { cmark, outlineOfMdx } from './readers.js';

const saying = (translation: string) => () => translation;
const inSpanish = onText((text) => `${text} es`);

describe("an engine's text never becomes syntax", () => {
  test.each([
    ['one\n_two_', '<g1> dos </g1> uno', '_dos_\nuno'],
    ['May 1', '1. Mai', '1\\. Mai'],
    ['one\ntwo', 'uno - dos', 'uno\n\\- dos'],
    ['one two\nthree', 'uno dos # tres', 'uno dos\n\\# tres'],
    ['See [it](u)', '¡Mira!<g1>lo</g1>', '¡Mira\\![lo](u)'],
    ['| a |\n|---|', 'x | y', '| x \\| y |\n|---|'],
    ['See https://a.example now', '見て<x1/>。次', '見て<https://a.example>。次'],
    ['Run `a` or `b` now', 'Usa <x1/><x2/> ya', 'Usa `a`&#8203;`b` ya'],
    ['Words <!-- c --> here', '<o1/> Palabras', '&#8203;<!-- c --> Palabras'],
    ['Pay $5 or $6', 'Paga 5$ o 6$', 'Paga 5&#36; o 6&#36;'],
    ['{{< card title="Tea" >}}', 'El "té" <b', '{{< card title="El “té” ＜b" >}}'],
    ["+++\ntitle = 'Tea'\n+++\n", "L'eau", '+++\ntitle = "L\'eau"\n+++\n'],
    ['---\ntitle: Tea\n---\n', 'Té: sí', '---\ntitle: "Té: sí"\n---\n'],
    ['Plain', 'C++ y snake_case: 1 < 2, R&D o ~5 (a - b) #1!', 'C++ y snake_case: 1 < 2, R&D o ~5 (a - b) #1!'],
  ])('%j as %j', (source, translation, expected) => {
    expect(
      translate(
        source,
        'markdown',
        saying(translation.replace(/&|<(?!\/?[gxo]\d)/g, (c) => (c === '&' ? '&amp;' : '&lt;'))),
      ),
    ).toBe(expected);
  });

  test.each(['import it', 'a {b', 'a &lt;b', 'export'])('%j still compiles as MDX', (translation) => {
    expect(outlineOfMdx(translate('Text', 'mdx', saying(translation))).prose).toEqual([
      translation.replace('&lt;', '<'),
    ]);
  });
});

test('emphasis renders beside the punctuation of Japanese and Chinese, and when an engine pads it', () => {
  const cases = [
    ['It is **key** here', 'これは<g1>「重要」</g1>です', 'これは<strong>「重要」</strong>です'],
    ['It is _key_ here', '这是<g1>重要</g1>的', '这是<em>重要</em>的'],
    ['See **[it](u)** now', '看<g1>链接</g1>是', '看<strong><a href="u">链接</a></strong>是'],
    ['It is *key* here', 'Es<g1> clave </g1>aquí', 'Es <em>clave</em> aquí'],
    ['So *one* and *two* go', 'は<g1>一</g1><g2>二</g2>だ', 'は<em>一</em>\u200B<em>二</em>だ'],
  ];
  const written = cases.map(([source, translation]) => translate(source, 'markdown', saying(translation)));

  expect(cmark(written)).toEqual(cases.map(([, , html]) => `<p>${html}</p>\n`));
  expect(written.join()).not.toContain('<');
});

test.each([
  ['See ![a *big* cat](u) now', 'SEE ![A *BIG* CAT](u) NOW'],
  ['See ![a cat at https://a.example today](u) now', 'SEE ![A CAT AT https://a.example TODAY](u) NOW'],
  ['*See ![a **big** cat](u)* now', '*SEE ![A **BIG** CAT](u)* NOW'],
  ['It {~~was *so* red~>is~~} here{>>a *good* note<<}', 'IT {~~WAS *SO* RED~>IS~~} HERE{>>A *GOOD* NOTE<<}'],
])('a text within a sentence is written once, whatever markup it holds: %s', (source, expected) => {
  expect(translate(source, 'markdown')).toBe(expected);
});

test('a link whose text is its label keeps the label', () => {
  const definitions = '\n\n[the guide]: /a\n[`code`]: /b';

  expect(
    translate(
      `Read [the guide] and [`.concat('`code`]', definitions),
      'markdown',
      saying('Lee <g1>la guía</g1> y <x2/>'),
    ),
  ).toBe(`Lee [la guía][the guide] y [\`code\`]${definitions}`);
});

describe('links to a heading keep working', () => {
  test.each([
    ['by its old id', '## Set `up`', '## <a id="set-up"></a>Set  es`up`'],
    [
      'by each id of a repeat',
      '## Use\n## Use',
      '## <a id="use"></a>Use es\n## <a id="use-1"></a><a id="use_1"></a>Use es',
    ],
    ['by each id of one that is not ASCII', '## ¿Qué?', '## <a id="qué"></a><a id="que"></a>¿Qué? es'],
    ['by the id that it has', '## Use {#own}', '## Use es {#own}'],
    ['on a page for Hugo', '---\nweight: 2\n---\n## Use', '---\nweight: 2\n---\n## Use es {#use}'],
    ["after a page's title", '# Tea\n\nText', '# Tea es\n\n<a id="tea"></a>Text es'],
    ['between a title and a table', '# Tea\n| 1 |\n|---|', '# Tea es\n\n<a id="tea"></a>\n\n| 1 |\n|---|'],
  ])('%s', (_, source, expected) => expect(translate(source, 'markdown', inSpanish)).toBe(expected));

  test.each([
    ['<h1 align="center">Tea &amp; cake</h1>', '<h1 align="center"><a id="tea--cake"></a>Tea &amp; cake es</h1>'],
    ['<h2 id="own">Tea</h2>', '<h2 id="own">Tea es</h2>'],
    ['<p>Tea <!-- <h2>Old</h2> --> now</p>', '<p>Tea  es<!-- <h2>Old</h2> --> now es</p>'],
    [
      '<div>See <a href="u"><h2>Tea</h2></a></div>',
      '<div>See es <a href="u"><h2><span id="tea"></span>Tea es</h2></a></div>',
    ],
  ])('if it is written in HTML: %s', (source, expected) => {
    expect(translate(source, 'markdown', inSpanish)).toBe(expected);
  });

  test.each([
    ['hugo', '## Use', '## Use es {#use}'],
    ['html', '---\nweight: 2\n---\n## Use', '---\nweight: 2\n---\n## <a id="use"></a>Use es'],
    ['none', '## Use\n\n<h2>Tea</h2>', '## Use es\n\n<h2>Tea es</h2>'],
  ] as const)('or as "headingAnchors" says: %s', (headingAnchors, source, expected) => {
    expect(translate(source, 'markdown', inSpanish, { headingAnchors })).toBe(expected);
  });

  test('and nothing is added where the id stays the same', () => {
    expect(translate('## Use it', 'markdown', echo)).toBe('## Use it');
    expect(translate('## Use it', 'markdown', saying('¡USE IT!'))).toBe('## ¡USE IT!');
  });
});
