import { echo, segmentsOf, shout, translate } from './engines.js';

test.each([
  ['The moun<wbr>tain is high', 'The mountain<x1/> is high', 'THE MOUNTAIN<wbr> IS HIGH'],
  ['Un<wbr>believ<wbr/>able', '<x1/>Unbelievable<x2/>', '<wbr>UNBELIEVABLE<wbr/>'],
  ['An un<b>believ</b>able\nday', 'An <g1>unbelievable</g1> day', 'AN <b>UNBELIEVABLE</b>\nDAY'],
  ['Two <a href="/">cat</a>s sleep', 'Two <g1>cats</g1> sleep', 'TWO <a href="/">CATS</a> SLEEP'],
  [
    'A <span style="color:red">mount</span><span class=SpellE>ain</span> hut',
    'A <g1>mountain</g1><x2/> hut',
    'A <span style="color:red">MOUNTAIN</span><span class=SpellE></span> HUT',
  ],
  ['A mount<a name="b"></a>ain', 'A mountain<x1/>', 'A MOUNTAIN<a name="b"></a>'],
  [
    '<svg><text>T<tspan dx="-1">own hall</tspan></text></svg>',
    '<g1>Town hall</g1>',
    '<svg><text><tspan dx="-1">TOWN HALL</tspan></text></svg>',
  ],
])('of %s the engine sees %s, and every tag comes back', (source, segment, result) => {
  expect(segmentsOf(source, 'html')).toEqual([segment]);
  expect(translate(source, 'html', shout)).toBe(result);
  expect(translate(source, 'html', echo)).toBe(source);
});

test('a word is sent whole although ruby gives each character its reading', () => {
  expect(segmentsOf('<ruby>山<rt>やま</rt>路<rt>みち</rt></ruby>を登る', 'html')[0]).toBe('<g1>山路<x2/></g1>を登る');
});

test.each([
  ['A <span class="label">size</span><span class="value">large</span>', 'A <g1>size</g1><g2>large</g2>'],
  ['So V<sub>max</sub> grows', 'So V<g1>max</g1> grows'],
  ['A <del>big</del><ins>small</ins> hut', 'A <g1>big</g1><g2>small</g2> hut'],
  ['The <b>name</b>Price', 'The <g1>name</g1>Price'],
  ['See <a href=a>one</a><a href=b>two</a>', 'See <g1>one</g1><g2>two</g2>'],
  ['これは<b>重要</b>です', 'これは<g1>重要</g1>です'],
  ['<svg><text>fresh<tspan x="0" dy="9">bread</tspan></text></svg>', 'fresh<g1>bread</g1>'],
])('the tags in %s may part two words, which stay apart', (source, segment) => {
  expect(segmentsOf(source, 'html')).toEqual([segment]);
});
