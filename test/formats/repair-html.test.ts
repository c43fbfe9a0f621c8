import fc from 'fast-check';
import { type DefaultTreeAdapterTypes as Html, parse, type Token, Tokenizer } from 'parse5';
import { readDocument } from '../support/read-document.js';
import { testCorpus } from '../support/corpus.js';
import { generatedTagSoup } from '../support/generated-markup.js';
import { echo, segmentsOf, translate } from './engines.js';

const RUNS = { seed: 2, numRuns: Number(process.env.PROPERTY_RUNS ?? 300) };
const VOID = /^(area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr)$/;

const repair = (source: string) => translate(source, 'html', echo, { repairHtml: true, updateLang: false });

function isBalanced(html: string): boolean {
  const open: string[] = [];
  let balanced = true;
  const ignore = () => {};
  const handler = {
    onStartTag: ({ tagName, selfClosing }: Token.TagToken) =>
      void (VOID.test(tagName) || selfClosing || open.push(tagName)),
    onEndTag: ({ tagName }: Token.TagToken) => void (VOID.test(tagName) || (balanced &&= open.pop() === tagName)),
    onCharacter: ignore,
    onComment: ignore,
    onDoctype: ignore,
    onEof: ignore,
    onNullCharacter: ignore,
    onWhitespaceCharacter: ignore,
  };
  new Tokenizer({}, handler).write(html.replace(/<(script|style)\b[^]*?<\/\1>/g, ''), true);
  return balanced && open.length === 0;
}

function addsOnlyTags(source: string, repaired: string): boolean {
  const pieces = (html: string) => html.match(/<\/?[a-z][^<>]*>|[^]/gi) ?? [];
  const wanted = pieces(source);
  let found = 0;
  return (
    pieces(repaired).every((piece) => (piece === wanted[found] ? ++found : piece.length > 1)) && found === wanted.length
  );
}

function textOf(node: Html.Node): string {
  return 'value' in node ? node.value : 'childNodes' in node ? node.childNodes.map(textOf).join('') : '';
}

test.each([
  ['<div><p>Hello <b>world</div>', '<div><p>Hello <b>world</b></p></div>'],
  ['<ul><li>One<li>Two</ul>', '<ul><li>One</li><li>Two</li></ul>'],
  ['<table><tr><td>A<td>B<tr><td>C</table>', '<table><tr><td>A</td><td>B</td></tr><tr><td>C</td></tr></table>'],
  ['Hello <i>you</i></p>', '<p>Hello <i>you</i></p>'],
  ['<p>One</p>Two</b></p>', '<p>One</p><p><b>Two</b></p>'],
  ['<b><i>One</b>two</i>', '<b><i>One</i></b><i>two</i>'],
  ['<a href="/">One<p>two</a>three</p>', '<a href="/">One</a><p><a href="/">two</a>three</p>'],
  ['<p>Shown</script></p>', '<p>Shown<script></script></p>'],
  ['<!doctype html><p>Hi</body></html>', '<!doctype html><html><body><p>Hi</p></body></html>'],
  ['<P CLASS=a>One<BR>two</P><img src=a>', '<P CLASS=a>One<BR>two</P><img src=a>'],
  ['<p>Hi<!-- never closed', '<p>Hi</p><!-- never closed'],
  ['<p>Hi<a href="', '<p>Hi</p><a href="'],
])('repairHtml turns %s into %s', (source, repaired) => {
  expect(repair(source)).toBe(repaired);
});

test.each([
  '{% if a %}<div class="a">{% else %}<div class="b">{% endif %}Hi</div>',
  '<span>{{#if a}}<div id="a">{{else}}<div id="b">{{/if}}Hi</div></span>',
  '<div><div>{% if a %}One</div>{% else %}Two</div>{% endif %}<p>Three</p></div>',
  '<% if a %><a href="/a"><% else %><a href="/b"><% end %>Hi</a>',
  '@if (a) { <p class="a"> } else { <p> } Hi</p>',
  '<c:choose><c:when test="a"><div id="a"></c:when><c:otherwise><div></c:otherwise></c:choose>Hi</div>',
  '<!--#if expr="a" --><h1><!--#else --><h1 id="b"><!--#endif -->Hi</h1>',
  '<ul>{% for a in b %}<li>Hi{% endfor %}</ul>',
])('repairHtml supplies no tag across the branches of %s', (source) => {
  expect(repair(source)).toBe(source);
});

test('each branch of a template is repaired by itself, and what is left draws the warning', () => {
  const source = '{% if a %}<div id="a"><p>A <b>{{ b }}</p>{% else %}<div><p>Two</i></p>{% endif %}</div>';
  expect(repair(source)).toBe(source.replace('}}', '}}</b>').replace('Two', '<i>Two'));
  expect(readDocument(source, 'html', { repairHtml: true }).warnings).toMatchObject([{ code: 'unbalanced_html' }]);
});

test('a supplied tag makes a pair of marks', () => {
  expect(segmentsOf('<p>Hello <b>world</p>', 'html', { repairHtml: true })).toEqual(['Hello <g1>world</g1>']);
});

test('without repairHtml the markup stands, and a warning names the option and the place', () => {
  const source = '<div>\n  <p>Hello <b>world</div></i>';
  expect(translate(source, 'html')).toBe('<div>\n  <p>HELLO <b>WORLD</div></i>');
  expect(readDocument(source, 'html', {}).warnings).toEqual([
    { code: 'unbalanced_html', message: expect.stringMatching(/^2 tags .*"repairHtml"/), line: 2, column: 12 },
  ]);
  expect(readDocument(source, 'html', { repairHtml: true }).warnings).toEqual([]);
});

test('end tags that HTML makes optional draw no warning', () => {
  expect(readDocument('<p>One<ul><li>Two<li>Three</ul>', 'html', {}).warnings).toEqual([]);
});

test('repaired tag soup is balanced unless it has branches, gains only tags, keeps its text and needs no second repair', () => {
  const sorted = (html: string) => [...textOf(parse(html)).replace(/\s/g, '')].sort().join('');
  fc.assert(
    fc.property(generatedTagSoup, (source) => {
      const repaired = repair(source);
      const hasBranches = /\{\{[#/]|\{\{else|\{%|<[%?]/.test(source);
      expect([repaired, hasBranches || isBalanced(repaired), addsOnlyTags(source, repaired)]).toEqual([
        repaired,
        true,
        true,
      ]);
      expect(sorted(repaired)).toBe(sorted(source));
      expect(repair(repaired)).toBe(repaired);
    }),
    RUNS,
  );
});

testCorpus(
  'a repaired page is balanced and gains only tags',
  (file) => {
    const source = translate(file.read(), 'html', echo, { updateLang: false });
    const repaired = repair(source);
    expect([isBalanced(repaired), addsOnlyTags(source, repaired)]).toEqual([true, true]);
  },
  (file) => file.format === 'html',
);
