import { readDocument } from '../support/read-document.js';
import { echo, segmentsOf, shout, translate } from './engines.js';

describe('text that is marked with a language', () => {
  test.each([
    ['<p>Read <a lang="fr" title="Livre">Pain et chat</a> now', 'en', ['Read <x1/> now'], true],
    ['<p>Read <a lang="fr">Pain et chat</a> now', undefined, ['Read <x1/> now'], true],
    ['<html lang=en><p>Tea<p xml:lang=fr>Pain<p lang=EN_gb>Milk', undefined, ['Tea', 'Milk'], true],
    ['<div lang=fr>Pain <i lang=en>Tea</i></div>', 'en-US', ['Tea'], true],
    ['<p lang=nb>Hus', 'no', ['Hus'], false],
    ['<p lang=fr translate=yes>Tea', 'en', ['Tea'], false],
    [
      '<p lang="{{ locale }}">Tea<p lang=x-none>Milk<p lang="">Jam<p lang=und>Oil',
      'en',
      ['Tea', 'Milk', 'Jam', 'Oil'],
      false,
    ],
    ['<p translate=no><i lang=en>Tea</i><i lang=fr>Pain</i><p><i lang=fr>12</i>', 'en', [], false],
    // The root is wrong, or missing.
    ['<html lang=de><body lang=de><p>Tea<p lang=en>Milk', 'en', ['Tea', 'Milk'], false],
    ['<html lang=de><div lang=de>Green tea</div>', 'en', ['Green tea'], false],
    ['<html lang=de><p>Green tea<p lang=de>Haus', 'en', ['Green tea'], true],
    ['<html lang=de><script>run(all)</script><main lang=en>Green tea</main>', undefined, ['Green tea'], false],
    ['<p lang=en>Green tea<p lang=fr>Pain', undefined, ['Green tea'], true],
  ])('of %s from %s, %j is sent (a warning: %s)', (source, from, segments, warned) => {
    const document = readDocument(source, 'html', { from });
    expect(document.segments).toEqual(segments);
    expect(document.warnings.map(({ code }) => code)).toEqual(warned ? ['other_language'] : []);
  });

  test('XML and the HTML in it are read alike', () => {
    const source =
      '<r xml:lang="en"><a xml:lang="en-GB">Tea</a><a xml:lang="fr"><![CDATA[Pain]]></a><a>&lt;p lang="en">Jam&lt;/p>&lt;p lang="de">Haus&lt;/p></a></r>';
    expect(translate(source, 'xml', shout, {}, 'es')).toBe(
      source
        .replace(/"en(-GB)?"/g, '"es"')
        .replace('Tea', 'TEA')
        .replace('Jam', 'JAM'),
    );
  });

  test('updateLang: false changes no mark, and still sends no other language', () => {
    const source = '<body lang=en dir=ltr><p lang=en>Tea<p lang=fr>Pain';
    expect(translate(source, 'html', echo, { updateLang: false }, 'ar')).toBe(source);
    expect(segmentsOf(source, 'html', { updateLang: false })).toEqual(['Tea']);
  });
});

test.each([
  ['<body dir="ltr" lang="en">Tea', 'ar', '<body dir="rtl" lang="ar">Tea'],
  ['<div dir=ltr>Tea</div>', 'ar', '<div dir=rtl>Tea</div>'],
  ['<div dir=ltr>Tea</div>', 'es', '<div dir=ltr>Tea</div>'],
  ['<div dir=rtl>شاي أخضر <b dir=ltr>Acme</b></div>', 'en', '<div dir=ltr>شاي أخضر <b dir=ltr>Acme</b></div>'],
  ['<td dir=rtl><p style="direction: ltr">Tea', 'he', '<td dir=rtl><p style="direction: rtl">Tea'],
  ['<td dir=rtl>Tea', 'es', '<td dir=rtl>Tea'],
  [
    'Call <b dir=ltr>+1 555</b> or <a dir=ltr>www.a.example</a>',
    'ar',
    'Call <b dir=ltr>+1 555</b> or <a dir=ltr>www.a.example</a>',
  ],
  ['<input type=tel dir=ltr><input dir=ltr>', 'ar', '<input type=tel dir=ltr><input dir=rtl>'],
  ['<p lang=en dir=ltr translate=no>Tea', 'ar', '<p lang=en dir=ltr translate=no>Tea'],
  ['<html lang="en">Tea<pre>go()</pre>', 'ar', '<html lang="ar" dir="rtl">Tea<pre dir="ltr">go()</pre>'],
  ['<html lang="en">Tea<pre>go()</pre>', 'es', '<html lang="es">Tea<pre>go()</pre>'],
])('%s into %s gives %s', (source, target, expected) => {
  expect(translate(source, 'html', echo, {}, target)).toBe(expected);
});
