import type { Format } from '../../src/formats/document.js';
import { onlyCapitalsAreProse, segmentsOf, translate } from './engines.js';

test.each<[Format, string, string[]]>([
  ['text', 'Soft <strong>cotton</strong> shirt', ['Soft <g1>cotton</g1> shirt']],
  ['text', 'See <a href="/house" title="a > b">the house</a> now', ['See <g1>the house</g1> now']],
  ['text', 'A pasted <a href="/house"> tag', ['A pasted <x1/> tag']],
  ['text', '<p>One</p><p>Two<br>Three</p>', ['One', 'Two', 'Three']],
  ['text', 'A List<String> of&nbsp;<0>names</0>', ['A List<x1/> of<x2/><g3>names</g3>']],
  ['text', 'Write to <mia@a.example> now', ['Write to &lt;<x1/>&gt; now']],
  ['text', 'Please [button color="red"]buy now[/button] today', ['Please <g1>buy now</g1> today']],
  [
    'html',
    '<p>A [gallery ids="1,2"] and [b]one <i>two[/b] more</i></p>',
    ['A <x1/> and', 'one <g1>two<o2/> more</g1>'],
  ],
  ['html', '<p>[note]One</p><p>Two[/note]</p>', ['One', 'Two']],
  ['html', '<a title="A <b>red</b> car">', ['A <g1>red</g1> car']],
  ['html', '<a title="A &lt;em class=&quot;big&quot;&gt;red&lt;/em&gt; car">', ['A <g1>red</g1> car']],
  ['html', String.raw`<img alt="{\displaystyle \left(a{\text{ is }}\right)}">`, []],
  [
    'html',
    String.raw`<img alt="The sum \frac{one}{two} of $a^{n}$ and \left( b \right)">`,
    ['The sum <x1/> of <x2/> and <x3/>( b <x4/>)'],
  ],
])('in %s, %s is sent as %j', (format, source, segments) => {
  expect(segmentsOf(source, format)).toEqual(segments);
});

test.each([
  'If a < b and c > d',
  'If a<b and c>d',
  'Type <your name> or <none>',
  'He was their [sic] at [the station]',
  'Read [the guide](guide) [1]',
])('"%s" is prose', (prose) => {
  expect(translate(prose, 'text')).toBe(prose.toUpperCase());
});

test.each([
  'TEA <a\n  href="/house"\n  class="red">MILK</a>',
  '<note>\n\nTEA\n\n</note>',
  '<style>\np { color: red }\n\n</style>\nTEA <!-- a\n\nnote --> RUN <code>make clean</code>',
])('tags in text come back as they were: %j', (expected) => onlyCapitalsAreProse(expected, 'text'));

test('a pair of tags in text follows its words', () => {
  expect(translate('Soft <strong>cotton</strong> shirt', 'text', () => 'Camisa de <g1>algodón</g1> suave')).toBe(
    'Camisa de <strong>algodón</strong> suave',
  );
});
