import { readDocument } from '../support/read-document.js';
import { echo, segmentsOf, shout, translate } from './engines.js';

describe('what the engine sees', () => {
  test.each([
    ['<p>Bring a <em>warm</em> coat</p>', ['Bring a <g1>warm</g1> coat']],
    ['<p>Bring a\n      warm   coat</p>', ['Bring a warm coat']],
    ['<p>山路を\n  登り<b>ながら</b>\n  考えた</p>', ['山路を登り<g1>ながら</g1>考えた']],
    ['<td>&nbsp;</td><td>5&nbsp;caf&eacute;s</td>', ['5\u00A0cafés']],
    ['<p>Donau&shy;schiff</p>', ['Donauschiff']],
    ['<div><a href="/2">Second floor plan</a></div>', ['Second floor plan']],
    ['<nav><a href="/">Home</a> | <a href="/b">Blog</a></nav>', ['Home', 'Blog']],
    ['<span>Name</span><span>Price</span>', ['Name', 'Price']],
    ['<b>Very</b> <i>good</i>', ['<g1>Very</g1> <g2>good</g2>']],
    ['See <a href="/"><b><img src="a"> this</b></a> now', ['See <g1>this</g1> now']],
    ['Meet Zorbo<sup>™</sup> today', ['Meet Zorbo<x1/> today']],
    ['<i class="icon"></i> It rains.<sup><a href="#1">[1]</a></sup>', ['It rains.']],
    ['It rains.<sup>1</sup> <sup>2</sup> We wait.', ['It rains.<x1/> We wait.']],
    ['<b>5</b> items', ['<x1/> items']],
    ['Ten<span>&nbsp;</span>miles', ['Ten<g1>\u00A0</g1>miles']],
    ['<p><span class="cap">O</span>nce more</p>', ['Once more']],
    ['<div translate="no">Save <i translate="yes">now</i></div>', ['now']],
    ['<p translate="no">Keep<p>Change', ['Change']],
    ['Visit <span class="big notranslate">Red Barn</span> today', ['Visit <x1/> today']],
    ['<p>Run <code>make clean</code> first</p><pre>if x:\n  stop</pre>', ['Run <x1/> first']],
    ['<div translate="yes"><kbd>Esc</kbd></div><pre translate="yes"><code>Read me</code></pre>', ['Read me']],
    ['So <math><mi>x</mi></math> grows', ['So <x1/> grows']],
    ['So <span class="MathJax"><nobr><span>a</span><span>sin</span></nobr></span> grows', ['So <x1/> grows']],
    [
      'So <span class="katex"><span>max</span></span> and <span class="texhtml"><i>I</i></span> grow',
      ['So <x1/> and <x2/> grow'],
    ],
    ['So <mjx-container>\n <mjx-mi>\n  <mjx-c></mjx-c>\n </mjx-mi>\n</mjx-container> grows', ['So <x1/> grows']],
    ['So <span>\n <i>\n  <b> 2 </b>\n </i>\n <i></i>\n</span>, it grows', ['So <x1/>, it grows']],
    ['So<span> <i> <b></b> </i> <b> 2 </b> </span>grows', ['So<g1> <x2/> </g1>grows']],
    ['An <img alt="Owl"> hoots', ['An <x1/> hoots', 'Owl']],
    ['<input name="town" value="x" placeholder="Your town" title="Needed">', ['Your town', 'Needed']],
    ['<input type="SUBMIT" value="Send"><option value="a" label="First">One', ['Send', 'First', 'One']],
    ['Pick <select><option>Tea<option>Milk</select> now', ['Pick <x1/> now', 'Tea', 'Milk']],
    ['12 Harbour Road<br>Port Ellen', ['12 Harbour Road', 'Port Ellen']],
    ['Made for people<br> who cook', ['Made for people<o1/> who cook']],
    ['<a href="/1">One</a> or <a href="/2">two<br>Three</a>', ['<g1>One</g1> or', 'two', 'Three']],
    ['<ruby>山路<rp>(</rp><rt>やまみち</rt><rp>)</rp></ruby>を登る', ['<g1>山路</g1>を登る', 'やまみち']],
    ['<iframe title="Map"><p>No frames</p></iframe>', ['Map']],
    [
      'Go <svg><title>Arrow</title><style>a{}</style><text>Up <tspan>here</tspan></text></svg> on',
      ['Go <x1/> on', 'Arrow', 'Up <g1>here</g1>'],
    ],
    ['<p>Hello <b>world</p>', ['Hello <o1/>world']],
    ['<!doctype html><!--[if mso]><table><tr><td><![endif]--><p>Sale</p>', ['Sale']],
    ['<p>Hello <a href="', ['Hello']],
    ['<i class="material-icons md-18">home</i> Go home', ['<x1/> Go home']],
    ["<xml><w:View>Normal</w:View></xml><p><span style='mso-list:Ignore'>o</span><p>Tea", ['Tea']],
    [String.raw`So \(x^2 + \alpha\) is $$\frac{a}{b}$$`, ['So <x1/> is <x2/>']],
  ])('%s', (source, segments) => {
    expect(segmentsOf(source, 'html')).toEqual(segments);
  });
});

describe('what comes back', () => {
  test.each([
    ['<li>  Green tea\n</li>', '<li>  GREEN TEA\n</li>'],
    ['<p>Salt &amp; lime</p>', '<p>SALT &amp; LIME</p>'],
    ['<P CLASS=a>One <B>two</B>\r\n  three</P>', '<P CLASS=a>ONE <B>TWO</B>\r\n  THREE</P>'],
    ['\uFEFF<!DOCTYPE html><title>Tea</title>', '\uFEFF<!DOCTYPE html><title>TEA</title>'],
    ['<pre translate="yes">\nOne  two\n\tthree </pre>', '<pre translate="yes">\nONE  TWO\n\tTHREE </pre>'],
    ['<textarea>One\n  <b>two</textarea>', '<textarea>ONE\n  <b>TWO</textarea>'],
    ['<a title="One&#10;two">See</a>', '<a title="ONE&#10;TWO">SEE</a>'],
    [
      '<table>{{#each rows}}<tr><td>Price</td></tr>{{/each}}</table>',
      '<table>{{#each rows}}<tr><td>PRICE</td></tr>{{/each}}</table>',
    ],
    [
      '<a {{#if a}}title="Top"{{/if}} href="{{ url "a>b" }}">Up</a>',
      '<a {{#if a}}title="TOP"{{/if}} href="{{ url "a>b" }}">UP</a>',
    ],
    ['<img alt="By {{ t "name" }} now">', '<img alt="BY {{ t "name" }} NOW">'],
    ['{% if a<b %}Less{% endif %}<p>More', '{% if a<b %}LESS{% endif %}<p>MORE'],
    [
      '<p id="<?php echo "a" ?>">Hi <?= $user->name ?>!<?php echo "<b>no</b>";',
      '<p id="<?php echo "a" ?>">HI <?= $user->name ?>!<?php echo "<b>no</b>";',
    ],
    ['<% if (a > b) { %>Hi <%= link("<b>x</b>") %><% } %>', '<% if (a > b) { %>HI <%= link("<b>x</b>") %><% } %>'],
    [
      '<title/><script src="a"/><p>Hi</p><script>run()</script>',
      '<title/><script src="a"/><p>HI</p><script>run()</script>',
    ],
    ['<script src="a"/>run()</script>Hi', '<script src="a"/>run()</script>HI'],
    [
      '<?xml version="1.0"?><p>Hi <![CDATA[a > b]]> &own;</p>',
      '<?xml version="1.0"?><p>HI <![CDATA[A > B]]> &own;</p>',
    ],
  ])('%s', (source, expected) => {
    expect(translate(source, 'html')).toBe(expected);
  });

  test.each([
    ['<img src="owl.png" alt=Owl>', `<img src="owl.png" alt="Un &quot;búho&quot; d'or &lt;">`],
    ["<img alt='Owl'>", `<img alt='Un "búho" d&#39;or &lt;'>`],
    ['<img alt=&nbsp;Owl>', '<img alt=&nbsp;Un&#32;&quot;búho&quot;&#32;d&#39;or&#32;&lt;>'],
    ['<title>Owl</title>', `<title>Un "búho" d'or &lt;</title>`],
  ])('a translation is escaped for %s', (source, expected) => {
    expect(translate(source, 'html', () => `Un "búho"\0 d'or &lt;`)).toBe(expected);
  });

  test('marks may change places, with the attributes inside them, and a cut pair counts as its pair', () => {
    const engine = (segment: string) => (segment.includes('<') ? '<x2/> <c1>rojo</c1>' : shout(segment));
    expect(translate('A <a title="Tip">red</a> <img alt="Owl"> one', 'html', engine)).toBe(
      '<img alt="OWL"> <a title="TIP">rojo</a>',
    );
  });

  test('a segment that comes back unchanged keeps its bytes, while one inside it changes', () => {
    const engine = (segment: string) => segment.replace('Owl', 'Búho');
    expect(translate('Caf&eacute;   <img alt="Owl"> &#38; tea', 'html', engine)).toBe(
      'Caf&eacute;   <img alt="Búho"> &#38; tea',
    );
  });

  test('a drop cap goes to the first letter of the translation', () => {
    expect(translate('<p><b>W</b>ho?</p>', 'html', () => '¿Quién?')).toBe('<p><b>¿Q</b>uién?</p>');
  });

  test('one reading serves several targets', () => {
    const document = readDocument('<html>Tea</html>', 'html', {});
    expect([...document.assemble(['Té'], 'es')].join('')).toBe('<html lang="es">Té</html>');
    expect([...document.assemble(['Thé'], 'fr')].join('')).toBe('<html lang="fr">Thé</html>');
  });
});

describe("a template's code is never changed", () => {
  // In each, the words in capitals are the prose.
  test.each([
    `{# show <b>{{ total }}</b> #}{% set a = '<a href="/">more</a>' %}TEA {{ _('the <b>terms</b>')|safe }}`,
    '{% comment %}<p>A note</p>{% endcomment %}TEA{% schema %}{"name": "Hero"}{% endschema %}',
    '{{!-- a <b>note</b> --}}TEA{{! a <i>note</i> }}',
    "@extends('app')\n{{-- a <b>note</b> --}}\n@if ($a->b() && count($c) > 0)\nTEA {!! $d !!}\n@elseif($a <$b) MILK @else @lang('a.b') @endif",
    `<li @class(['a' => $b]) title="TIP">@csrf TEA</li>@php $a = '<b>c</b>'; @endphp`,
    '@if (user.known) { <p>TEA</p> } @else { MILK }',
    '{#if user}TEA{:else}MILK {@html more}{/if}',
    '@model Shop.Order\n@{ ViewData["Title"] = "Order"; }\n<p>HELLO @Model.Name, PAY @(Model.Total * 2) @Html.Raw("<b>a</b>")</p>',
    `<a onClick={() => open(1)} title={t('a')} hidden={a > b}>{/* note */}PAY {format(total)}</a>`,
    '<img @error="hide = true" alt="OWL">',
  ])('%s', (expected) => {
    const source = expected.replace(/\b[A-Z]{3,}\b/g, (word) => word.toLowerCase());
    expect(translate(source, 'html')).toBe(expected);
  });

  test('but handles, addresses and pages about templates are prose', () => {
    expect(segmentsOf('<p>Ask @mia or a@else.example<p>Type <b>{{</b> and then <b>}}</b>', 'html')).toEqual([
      'Ask @mia or <x1/>',
      'Type <x1/> and then',
    ]);
  });
});

describe('what is never sent', () => {
  test.each(
    'area basefont datalist link meta noembed noframes param rp script source style template track noscript'.split(' '),
  )('the content and attributes of %s, whatever the page or the job says', (name) => {
    const source = `<p>One <${name} translate="yes" title="Secret" content="Secret">Secret</${name}> two</p>`;
    expect(segmentsOf(source, 'html', { translateAttributes: ['content'] })).toEqual(['One <x1/> two']);
  });

  test('an element that the job names', () => {
    const source = '<ASIDE title="A"><p translate="yes">Secret</ASIDE>By <cite>Mia</cite>';
    expect(segmentsOf(source, 'html', { skipElements: ['Aside', 'cite'] })).toEqual(['By <x1/>']);
  });

  test('a script between stray braces', () => {
    expect(segmentsOf('{{ <script> }} secret </script>Hi', 'html')).toEqual(['{{ <x1/>Hi']);
  });

  test('the meta description and other attributes, until the job asks', () => {
    const source = '<meta name="Description" content="A shop"><meta name="robots" content="none"><p data-tip="Hint">';
    expect(segmentsOf(source, 'html')).toEqual([]);
    expect(segmentsOf(source, 'html', { translateMetaDescription: true, translateAttributes: ['data-tip'] })).toEqual([
      'A shop',
      'Hint',
    ]);
  });
});

describe('the root and the charset', () => {
  test.each([
    ['<html lang="en"><body>', 'ar', '<html lang="ar" dir="rtl"><body>'],
    ['<HTML LANG=ar DIR=RTL>', 'es', '<HTML LANG=es DIR=ltr>'],
    ['<html lang=en>', 'he', '<html dir="rtl" lang=he>'],
    ["<html xml:lang='en' dir=auto>", 'ar', "<html xml:lang='ar' dir=auto>"],
    ['<html lang="{{ locale }}">', 'es', '<html lang="{{ locale }}">'],
    ['<p lang="en">', 'ar', '<p lang="en">'],
    ['<meta charset=windows-1252>', 'es', '<meta charset=utf-8>'],
    ['<meta charset="UTF8">', 'es', '<meta charset="UTF8">'],
    [
      '<meta http-equiv="Content-Type" content="text/html; charset=Shift_JIS">',
      'es',
      '<meta http-equiv="Content-Type" content="text/html; charset=utf-8">',
    ],
  ])('%s into %s gives %s', (source, target, expected) => {
    expect(translate(source, 'html', echo, {}, target)).toBe(expected);
  });

  test('updateLang: false leaves the root alone', () => {
    expect(translate('<html lang="en">', 'html', echo, { updateLang: false }, 'ar')).toBe('<html lang="en">');
  });
});
