import { placeholderFinder } from '../../src/formats/kit/placeholders.js';
import { testCorpus } from '../support/corpus.js';
import { outlineOf } from '../support/readable-text.js';
import { segmentsOf, translate } from './engines.js';

describe.each([
  ['text', (text: string) => text],
  ['html', (text: string) => `<p>${text}</p>`],
  ['xml', (text: string) => `<s><![CDATA[${text}]]></s>`],
] as const)('in %s', (format, wrap) => {
  test.each([
    '{name}',
    '{0}',
    '{n, number}',
    '{price:.2f}',
    '{{NUMBER_0}}',
    '{{ user.name | title }}',
    '{{{html}}}',
    '${total}',
    '%{count}',
    '<%= a < b %>',
    '%1$s',
    '%#@files@',
    '%recipient.name%',
    '%%first_name%%',
    '{1,10:C}',
    '$(PRODUCT_NAME)',
    '%(date)s',
    '$t(common.app)',
    '--force',
    '--dry-run',
    '--out=docs/es',
    '$file',
    '$user->name',
    '$NAME$',
    '%1',
    '%L2',
    '{0:dd MMM yyyy}',
    '{day:%d %b}',
    'user_id',
    'https://a.example/no.html?q=$&x',
    'https://a.example/wiki/Tea_(drink)',
    'https://a.example/{{ id }}/edit',
    'www.a.example/shop',
    'mia.ruiz+news@a.example',
  ])('%s is one mark and comes back exactly', (placeholder) => {
    const source = wrap(`Take (${placeholder}).`);
    expect(segmentsOf(source, format)).toEqual(['Take (<x1/>).']);
    expect(translate(source, format)).toBe(wrap(`TAKE (${placeholder}).`));
  });
});

test.each([
  ['Hi {name}', 'Hi <x1/>'],
  ['{count} left', '<x1/> left'],
  ['%s has %.2f of {}', '<o1/> has <o2/> of <o3/>'],
  ['Only %dkm', 'Only <o1/>km'],
  ['Copy %1 to %2', 'Copy <x1/> to <x2/>'],
  ['-a, --all shows everything, as [-l] does', '<x1/>, <x2/> shows everything, as [<x3/>] does'],
  ['Run rm -rf with "--force" for :name', 'Run rm <x1/> with "<x2/>" for <x3/>'],
  ['{{#if new}}Welcome{{/if}}', 'Welcome'],
  ['Hi {first}{last}', 'Hi <x1/>'],
  ['https://a.example/aを見て', '<x1/>を見て'],
])('%s is sent as %s', (source, segment) => {
  expect(segmentsOf(source, 'text')).toEqual([segment]);
});

test.each([
  'Save 20% on shoes',
  'Now 50%off',
  'From 5%to10% more',
  'Rated $$ or $$$',
  'A 5 % drop',
  'The set {a, b, c}',
  'It costs $5 or $6',
  'Meet @mia at 5',
  'Only 2 %fat or %sugar',
  'Pay in US$ or A$5, not $5 or 6$',
  'He paused--nothing moved',
  'He paused --and went on',
  'She said “--change places”',
  'The man --old as he was-- ran',
  'Note:this is a well-known fact - a fact',
  'Smile :-} or {sigh deeply}',
])('"%s" is ordinary prose', (prose) => {
  expect(segmentsOf(prose, 'text')).toEqual([prose]);
});

/** What is syntax beyond doubt in the corpus: addresses, templates, printf, TeX, tags and names in code. */
const SYNTAX =
  /:\/\/|^www\.|@|^\$?\{|^%|^--(?:input|output|format|resource|temp)$|\\|^<.*>$|^&\w+;$|^\w+=|^[a-zA-Z\d]+(?:_[a-zA-Z\d]+)+$/;

testCorpus('the grammar takes no ordinary prose', (file) => {
  const taken = outlineOf(file.read(), file.format).readable.flatMap((text) => {
    const found = placeholderFinder({})(text, { text, sourceOffset: (index) => index }, { escape: String });
    return found.map(({ start, end }) => text.slice(start, end));
  });
  expect(taken.filter((text) => !SYNTAX.test(text))).toEqual([]);
});

test('protection can be turned off', () => {
  expect(segmentsOf('Hi {name}', 'text', { protectPlaceholders: false })).toEqual(['Hi {name}']);
});

test('kept terms match whole words, the longest first, however they are spelled or wrapped', () => {
  const options = { keepTerms: ['Red', 'Red Barn', 'C', 'C++', 'AT&T', '東京', ''] };
  expect(
    translate('<p>Visit Red\n Barn, not Redwood, for C++ at AT&amp;T or 東京へ</p>', 'html', undefined, options),
  ).toBe('<p>VISIT Red\n Barn, NOT REDWOOD, FOR C++ AT AT&amp;T OR 東京へ</p>');
  expect(segmentsOf('Use C++ Builder now', 'text', { keepTerms: ['C++', 'C++ Builder'] })).toEqual(['Use <x1/> now']);
  expect(segmentsOf('Use C++ in 東京都', 'text', options)).toEqual(['Use <x1/> in <x2/>都']);
});

test('a label of a RESX file is sent without its access key, and comes back with one', () => {
  const resx = (...values: string[]) =>
    `<root><resheader name="a"/>${values.map((value) => `<data name="b"><value>${value}</value></data>`).join('')}</root>`;
  const answers: Record<string, string> = { 'Print the <x1/>': 'Imprimir en <x1/>', Close: '閉じる', 'R&amp;D': 'I+D' };
  expect(translate(resx('Pri&amp;nt the {0}', 'C_lose', 'R&amp;D'), 'xml', (segment) => answers[segment])).toBe(
    resx('Imprimir e&amp;n {0}', '閉じる(_L)', 'I+D'),
  );
});
