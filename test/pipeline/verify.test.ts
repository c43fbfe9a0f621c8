import { FORMS } from '../../src/pipeline/packing/forms.js';
import { verify } from '../../src/pipeline/replies/verify.js';

const SOURCE = 'Press <g1>start</g1> or <g2>stop <x3/></g2> now';

test.each([
  ['swaps two marked phrases', '<g2><x3/> para</g2> o <g1>inicia</g1>', '<g2><x3/> para</g2> o <g1>inicia</g1>'],
  ['rewrites the tags', 'A <G1 style="x">b</G1> c <g2>d <x3></x3></g2> e', 'A <g1>b</g1> c <g2>d <x3/></g2> e'],
  ['pads the tags', 'A <g1> b </g1> c <g2> d <x3/> </g2>e', 'A <g1>b</g1> c <g2>d <x3/></g2> e'],
  ['trims every run of text', 'A<g1>b</g1>c<g2>d<x3/></g2>e', 'A <g1>b</g1> c <g2>d <x3/></g2> e'],
  ['writes a script without spaces', '<g1>始</g1>か<g2>止<x3/></g2>を', '<g1>始</g1>か<g2>止<x3/></g2>を'],
  [
    'uses entities and line breaks',
    ' <g1>l&#39;&eacute;</g1> <&\n <g2>d <x3/></g2>\n',
    "<g1>l'é</g1> &lt;&amp; <g2>d <x3/></g2>",
  ],
])('an engine that %s is understood', (_, answer, translation) => {
  expect(verify(SOURCE, answer, 'markup')).toEqual({ translation });
});

test.each([
  ['drops a mark', 'A <g1>b</g1> c <g2>d</g2>'],
  ['repeats a mark', 'A <g1>b</g1> <g1>c</g1> <g2>d <x3/></g2>'],
  ['renumbers a mark', 'A <g1>b</g1> c <g4>d <x3/></g4>'],
  ['leaves a pair open', 'A <g1>b c <g2>d <x3/></g2>'],
  ['crosses two pairs', 'A <g1>b <g2>c</g1> d <x3/></g2>'],
  ['puts one pair in another', 'A <g1>b <g2>d <x3/></g2></g1>'],
  ['moves a mark out of its pair', 'A <g1>b</g1> c <g2>d</g2> <x3/>'],
  ['moves the word out of its pair', 'A <g1> </g1>b c <g2>d <x3/></g2>'],
  ['appends a tag', 'A <g1>b</g1> c <g2>d <x3/></g2></p><script>'],
])('an engine that %s has done damage', (_, answer) => {
  expect(verify(SOURCE, answer, 'markup')).toBe('damaged');
});

test.each([
  ['Read the <g1>terms</g1>.', 'Lee los <g1>términos</g1> .', 'Lee los <g1>términos</g1>.'],
  ['The <g1>terms</g1> apply.', 'Rigen los <g1> términos </g1> .', 'Rigen los <g1>términos</g1>.'],
  ['Hi <x1/>, welcome <x2/>!', 'Hola  <x1/> , hola <x2/> !', 'Hola <x1/>, hola <x2/>!'],
  ['See (<g1>it</g1>) or "<x2/>"', 'Ver ( <g1>eso</g1> ) o " <x2/> "', 'Ver (<g1>eso</g1>) o "<x2/>"'],
  ['Is <x1/> in?', '¿ <x1/> está?', '¿<x1/> está?'],
  ['Drink H<g1>2</g1>O', 'Bebe H <g1>2</g1> O', 'Bebe H<g1>2</g1>O'],
  ['Page <x1/>/<x2/>', 'Página <x1/> / <x2/>', 'Página <x1/>/<x2/>'],
  ['A <g1>fact</g1><x2/> here', 'Un <g1>hecho</g1> <x2/> aquí', 'Un <g1>hecho</g1><x2/> aquí'],
])('spacing beside the marks of %j follows the source', (source, answer, translation) => {
  expect(verify(source, answer, 'markup', 'es')).toEqual({ translation });
});

test.each([
  ['Hi <x1/>! Say «<x2/>»', 'Salut <x1/> ! Dis « <x2/> »', 'fr-CA'],
  ['Save <x1/>%', 'Spare <x1/> %', 'de'],
  ['Use <g1>new</g1> .NET', 'Usa el <g1>nuevo</g1> .NET', 'es'],
  ['Type <x1/> . now', 'Escribe <x1/> . ya', 'es'],
  ['Red <g1>book</g1>s', '<g1>Libros</g1> rojos', 'es'],
  ['Name  <x1/>  here', 'Nombre  <x1/>  aquí', 'es'],
  ['名前:<x1/><g2>様</g2>', 'Name: <x1/> <g2>Esq.</g2>', 'en'],
])('the spaces that the translation of %j needs stay', (source, translation, to) => {
  expect(verify(source, translation, 'markup', to)).toEqual({ translation });
});

test('marks that must keep their place may not move', () => {
  expect(verify('<o1/> of <o2/>', '<o2/> の <o1/>', 'markup')).toBe('damaged');
  expect(verify('<c1>a</c1> b <x2/>', '<x2/> B <c1>A</c1>', 'markup')).toBe('damaged');
  expect(verify('<c1>a</c1> b <x2/>', 'B <c1>A</c1> <x2/>', 'markup')).toEqual({ translation: 'B <c1>A</c1> <x2/>' });
});

test.each(['', ' \n', '<g1></g1><g2><x3/></g2>'])('%j is no translation', (answer) => {
  expect(verify(SOURCE, answer, 'markup')).toBe('empty');
});

test('a plain engine gets numbers in braces, and may pad or widen them', () => {
  expect(FORMS.plain.encode('Salt &amp; <g1>lime</g1> <x2/>')).toBe('Salt & {1}lime{/1} {2}');
  expect(verify('Salt &amp; <g1>lime</g1> <x2/>', 'Sal & ｛1｝lima{ / 1 } { 2}', 'plain')).toEqual({
    translation: 'Sal &amp; <g1>lima</g1> <x2/>',
  });
});

test("in a plain answer a tag is text, and a mark is dropped unless it is the source's own text", () => {
  expect(verify('Set {1} now', 'Pon {1}{9}<x4/> <script>', 'plain')).toEqual({ translation: 'Pon {1} &lt;script&gt;' });
});

test.each([
  ['markup', '<p>a</p>\n<P dir="rtl">b</P>', ['a', 'b']],
  ['markup', '<p>a</p>b<p>c</p>', []],
  ['markup', '<p>a<p>b</p>', []],
  ['plain', 'a\r\n \r\nb\n\n', ['a\r', 'b']],
] as const)('a %s element %j comes apart as %j', (form, answer, pieces) => {
  expect(FORMS[form].unbundle(answer)).toEqual(pieces);
});
