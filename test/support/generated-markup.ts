import fc from 'fast-check';

const joined = (item: fc.Arbitrary<string>, maxLength: number, minLength = 0) =>
  fc.array(item, { minLength, maxLength }).map((items) => items.join(''));

const word = fc.constantFrom(
  'tea',
  'Garden',
  'the',
  'A',
  'naïve',
  'дом',
  '山道',
  'แมว',
  'बिल्ली',
  'بيت',
  '𐐀𐐨',
  '👩‍👩‍👧',
  '42',
  "it's",
);
const gap = fc.constantFrom(' ', ' ', ' ', '', ', ', '. ', '。', '\n', '\r\n    ', '  ', '\t', '\u00A0', ' "so" ');
// Spaced, so that no neighbour can become part of one.
const placeholder = fc
  .constantFrom(
    '{name}',
    '{{ user.name }}',
    '${total}',
    '%s',
    '%1$d',
    '%(day)s',
    '{{#if a}}',
    '{% endif %}',
    'https://a.example/b?c=d',
    'mia@a.example',
  )
  .map((text) => ` ${text} `);

function prose(...extras: string[]) {
  const piece = fc.oneof(
    { weight: 8, arbitrary: fc.tuple(word, gap).map((parts) => parts.join('')) },
    gap,
    placeholder,
    fc.constantFrom('', ...extras),
  );
  return joined(piece, 6, 1);
}

/** Plain text with every kind of line end. */
export const generatedText = joined(prose('\n\n', '\n- ', '\n> ', ' & ', ' < ', '\u2028', '\r'), 12);

const htmlText = prose('&amp; ', '&lt; ', '&eacute;', '&nbsp;', '&#x1F600;', ' &copy ', ' < ', ' & ', ' > ');
const htmlAttributes = fc.oneof(
  { weight: 6, arbitrary: fc.constantFrom('', ' class="a b"', ' data-note="Keep > this"', ' hidden') },
  fc.constantFrom(' translate="no"', ' translate=yes', ' class="x notranslate"', ' title=Owl', ' TITLE = "Owl"'),
  htmlText.map((text) => ` title="${text.replaceAll('"', '&quot;')}"`),
  htmlText.map((text) => ` aria-label='${text.replaceAll("'", '&#39;')}'`),
);
const htmlLeaf = fc.constantFrom(
  '<br>',
  '<wbr>',
  '<img src="owl.png" alt="An owl">',
  '<input type=submit value=Send>',
  '<!-- a note -->',
  '<script>if (a < b) say("<p>Hello</p>")</script>',
  '<style>p::after { content: "Hello" }</style>',
  '<noscript><b>Enable it</b></noscript>',
  '<template><b translate="yes">Later</b></template>',
  '<iframe title="A map">No frames</iframe>',
  '<textarea>\nFirst line\n  <b> second</textarea>',
  '<select><option>One<option label="Second">Two</select>',
  '<svg><title>A chart</title><text>Sales <tspan>rose</tspan> <![CDATA[a < b]]></text><path d="M0 0"/></svg>',
  '<math><mi>x</mi></math>',
  '<ruby>山<rp>(</rp><rt>やま</rt><rp>)</rp></ruby>',
  '<sup><span>[1]</span></sup>',
);

function element(name: fc.Arbitrary<string>, attributes: fc.Arbitrary<string>, content: fc.Arbitrary<string>) {
  return fc.tuple(name, attributes, content).map(([tag, rest, inner]) => `<${tag}${rest}>${inner}</${tag}>`);
}

function nested(
  depth: number,
  leaf: fc.Arbitrary<string>,
  wrap: (inner: fc.Arbitrary<string>) => fc.Arbitrary<string>,
): fc.Arbitrary<string> {
  return joined(depth === 0 ? leaf : fc.oneof(leaf, wrap(nested(depth - 1, leaf, wrap))), 4);
}

const phrase = nested(2, fc.oneof({ weight: 3, arbitrary: htmlText }, htmlLeaf), (inner) =>
  element(fc.constantFrom('b', 'EM', 'span', 'code', 'sup', 'label', 'my-tag'), htmlAttributes, inner),
);
const sentence = joined(
  fc.oneof(
    { weight: 3, arbitrary: phrase },
    phrase.map((inner) => `<a href="/a?b&amp;c">${inner}</a>`),
  ),
  3,
);
const htmlBlocks = nested(
  2,
  fc.oneof(
    sentence,
    element(fc.constantFrom('p', 'h2', 'pre'), htmlAttributes, sentence),
    fc.tuple(sentence, sentence).map(([one, two]) => `<ul><li>${one}<li>${two}</ul>`),
    fc.tuple(sentence, sentence).map(([one, two]) => `<table><tr><td>${one}<td>${two}</table>`),
  ),
  (inner) => element(fc.constantFrom('div', 'section', 'blockquote'), htmlAttributes, inner),
);

/** Fragments and whole pages whose elements nest properly, though optional end tags may be missing. */
export const generatedHtml = fc.oneof(
  htmlBlocks,
  fc
    .tuple(htmlText, htmlBlocks)
    .map(
      ([title, body]) =>
        `<!doctype html>\n<html lang="en"><head><title>${title}</title></head>\n<body>${body}</body></html>`,
    ),
);

const looseTag = fc
  .tuple(
    fc.constantFrom('<', '</'),
    fc.constantFrom(
      'b',
      'i',
      'a',
      'span',
      'p',
      'div',
      'li',
      'ul',
      'h1',
      'h2',
      'table',
      'tr',
      'td',
      'button',
      'br',
      'body',
    ),
  )
  .map(([opening, name]) => `${opening}${name}>`);

/** Tags opened and closed at random. Moving words among them may change how a browser mends the tree. */
export const generatedTagSoup = joined(
  fc.oneof(htmlText, looseTag, looseTag, fc.constantFrom('<img alt=Owl>', '<!-- c -->', '</>')),
  24,
);

const xmlText = prose('&amp; ', '&lt; ', '&#233;', ' &product; ', ' > ', '&#10;');
const xmlLeaf = fc.oneof(
  { weight: 5, arbitrary: xmlText },
  prose(' < ', ' & ', ']] ').map((text) => `<![CDATA[${text}]]>`),
  fc.constantFrom(
    '<ref id="a"/>',
    '<!-- a note -->',
    '<?page break?>',
    '<script>run(1)</script>',
    '<body>&lt;p title="A tip"&gt;Salt &amp;amp; &lt;b&gt;lime&lt;/b&gt;&lt;/p&gt;</body>',
    '<body><![CDATA[Tap <b>Next</b> <img alt=Owl> now]]></body>',
  ),
);
const xmlAttributes = fc.constantFrom(
  '',
  '',
  '',
  ' id="a>b"',
  ' translate="no"',
  " its:translate='yes'",
  ' xml:space="preserve"',
);

/** Well-formed XML in a home-made vocabulary. */
export const generatedXml = nested(3, xmlLeaf, (inner) =>
  element(fc.constantFrom('item', 'em', 'link', 'x:note'), xmlAttributes, inner),
).map((content) => `<?xml version="1.0"?>\n<!DOCTYPE doc [<!ENTITY product "a>b">]>\n<doc>${content}</doc>\n`);
