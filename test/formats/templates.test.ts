import fc from 'fast-check';
import Handlebars from 'handlebars';
import { Liquid } from 'liquidjs';
import type { Format } from '../../src/formats/document.js';
import { startGateway } from '../support/gateway.js';
import { endedBy } from '../support/lifetime.js';
import { mirroring, onlyCapitalsAreProse, segmentsOf, translate } from './engines.js';

const keep = endedBy(afterEach);

const CONDITIONS = [
  ['Handlebars', '{{#if ok}}', '{{else}}', '{{/if}}'],
  ['Handlebars, trimmed', '{{~#each rows as |row|~}}', '{{~^~}}', '{{~/each~}}'],
  ['Mustache', '{{#ok}}', '{{/ok}}{{^ok}}', '{{/ok}}'],
  ['Liquid', '{%- case size -%}{% when 1 %}', '{% when 2 %}', '{% endcase %}'],
  ['Jinja and Twig', '{% for row in rows %}', '{% else %}', '{% endfor %}'],
  ['Go', '{{ if .Ok }}', '{{- else if .Late }}', '{{ end }}'],
  ['ERB', '<% if ok %>', '<%- else -%>', '<% end %>'],
  ['ERB, a block that prints', '<%= link_to url do %>', '<% end %><%= tag do |t| %>', '<% end %>'],
  ['PHP', '<?php if ($ok): ?>', '<?php else: ?>', '<?php endif; ?>'],
  ['Blade', '@if ($ok) ', ' @else ', ' @endif'],
  ['Razor', '@if (Model.Ok) {', '} else if (late) {', '}'],
  ['Razor, a switch', '@switch (size) { case 1: ', '; break; default: ', '}'],
  ['Angular', '@if (ok) {', '} @else {', '}'],
  ['Svelte', '{#each rows as { id }}', '{:else}', '{/each}'],
  ['Smarty', '{if $ok}', '{else}', '{/if}'],
  ['Dust', '{?ok}', '{:else}', '{/ok}'],
  ['FreeMarker', '<#if (n > 1)>', '<#else>', '</#if>'],
  ['FreeMarker, in square brackets', '[#if ok]', '[#else]', '[/#if]'],
  ['Velocity', '#if($ok)', '#{else}', '#end'],
  ['Mailchimp', '*|IF:PLAN = gold|*', '*|ELSE:|*', '*|END:IF|*'],
  ['AMPscript', '%%[ if @ok then ]%%', '%%[ else ]%%', '%%[ endif ]%%'],
  ['Campaign Monitor', '[if:plan=gold]', '[else]', '[endif]'],
  ['Template Toolkit', '[% IF ok %]', '[% ELSE %]', '[% END %]'],
];

const escaped = (text: string) => text.replaceAll('<', '&lt;');

describe.each<[string, Format, (text: string) => string]>([
  ['text', 'text', (text) => text],
  ['HTML', 'html', (text) => `<p>${text}</p>`],
  ['an attribute', 'html', (text) => `<img alt="${text}">`],
  ['XML', 'xml', (text) => `<s>${escaped(text)}</s>`],
  ['CDATA', 'xml', (text) => `<s><![CDATA[${text}]]></s>`],
])('in %s, no word crosses a branch', (_, format, wrap) => {
  test.each(CONDITIONS)('%s', (_, opening, middle, closing) => {
    const source = wrap(`Your ${opening}red${middle}blue${closing} car`);
    expect(segmentsOf(source, format).map((segment) => segment.replace(';', ''))).toEqual([
      'Your',
      'red',
      'blue',
      'car',
    ]);
  });
});

test.each<[Format, string]>([
  ['html', 'Your <b>{% if a %}red{% else %}blue{% endif %}</b> car'],
  ['html', 'Your <!-- {% if a %} -->red<!-- {% else %} -->blue<!-- {% endif %} --> car'],
  ['html', 'Your <!-- ko if: a -->red<!-- /ko --><!-- ko ifnot: a -->blue<!-- /ko --> car'],
  ['html', 'Your <span v-if="a">red</span><span v-else>blue</span> car'],
  ['html', 'Your <c:choose><c:when test="a">red</c:when><c:otherwise>blue</c:otherwise></c:choose> car'],
  ['html', 'Your <!-- BEGIN a -->red<!-- BEGINELSE -->blue<!-- END a --> car'],
  ['html', 'Your <TMPL_IF a>red<TMPL_ELSE>blue</TMPL_IF> car'],
  ['xml', '<s>Your <xsl:if test="a">red</xsl:if><xsl:if test="b">blue</xsl:if> car</s>'],
  ['html', 'Your <span translate="no">{% if a %}</span>red<span translate="no">{% else %}</span>blue{% endif %} car'],
  ['text', 'Your\n% if a:\nred\n% else:\nblue\n% endif\ncar'],
  ['text', 'Your @if($a)red@else blue@endif car'],
  ['html', '<p>Your {ok ? <b>red</b> : <i>blue</i>} car</p>'],
  ['xml', '<s>Your <?php if ($a): ?>red<?php else: ?>blue<?php endif ?> car</s>'],
  ['xml', '<s>Your <![CDATA[{{#a}}red{{/a}}blue]]>{{^a}} car</s>'],
  ['text', 'Your {% if a\n  and b %}red{% else\n\n%}blue{% endif %} car'],
  ['text', 'Your {{#if a}}https://a.example{{else}}red{{/if}}blue{{#b}}car'],
])('nor in %s such as %j', (format, source) => {
  expect(segmentsOf(source, format)).toEqual(['Your', 'red', 'blue', 'car']);
});

test('words stay on their side of a CDATA section that a branch divides', () => {
  expect(translate('<s>One <![CDATA[two{{#a}}]]></s>', 'xml', () => '&amp;')).toBe('<s>&amp; <![CDATA[&{{#a}}]]></s>');
});

test.each([
  ['Hi {# a note #}there', 'Hi <o1/>there'],
  ['See {{ "a}b" | t }} or {{ t a={b:{c:1}} }} now', 'See <x1/> or <x2/> now'],
  ['See {% url "home" %} now', 'See <x1/> now'],
  ['Go to https://a.example/{% if a %}new{% else %}old{% endif %}/page now', 'Go to <x1/> now'],
  ['From {{start}} to {{ end }} inclusive', 'From <x1/> to <x2/> inclusive'],
  ['{{#if a}}From {{start}} to {{end}} inclusive{{/if}}', 'From <x1/> to <x2/> inclusive'],
  ['Follow #end of the story', 'Follow <x1/> of the story'],
  ['Call us {if needed} today', 'Call us {if needed} today'],
  [
    'Hi %%First Name%% or [name,fallback=friend], see [[unsubscribe]] or ##link##',
    'Hi <x1/> or <x2/>, see <x3/> or <x4/>',
  ],
  ['Run `npm install` and read [the guide](docs/house.md)', 'Run <x1/> and read [the guide](<x2/>)'],
  ["`Oh dear,` she said, `I don`t know,' and `left'", "`Oh dear,` she said, `I don`t know,' and `left'"],
  ['A {{range}} of <%= n %> or {$n|escape}', 'A <x1/> of <x2/> or <x3/>'],
])('a note or a value leaves its sentence whole: %s', (source, segment) => {
  expect(segmentsOf(source, 'text')).toEqual([segment]);
});

test('a template without markup keeps its lines and its signs, and gains no markup', () => {
  const source = 'Tom & Mia {{n}} > 2\nThanks\nThe team';
  expect(segmentsOf(source, 'html')).toHaveLength(3);
  expect(translate(source, 'html')).toBe('TOM & MIA {{n}} > 2\nTHANKS\nTHE TEAM');
  expect(translate('{{#a}}Hi{{/a}}', 'html', () => '&lt;script&gt; &amp;lt;')).toBe('{{#a}}&lt;script> &amp;lt;{{/a}}');
});

describe('code is not sent', () => {
  test.each<[Format, string]>([
    ['html', '<mj-style>.red > a { color: red }</mj-style><mj-text>TEA</mj-text>'],
    ['xml', '<mjml><mj-style inline="inline">.red { color: red }</mj-style><mj-text>TEA</mj-text></mjml>'],
    ['html', '{% style %}.red { color: {{ tint }} }{% endstyle %}TEA{%- javascript -%}run(a<b){%- endjavascript -%}'],
    ['text', '{% style %}\n.red {\n\n color: red }\n{% endstyle %}\nTEA\n{% comment %}\nold\n\nnote{% endcomment %}'],
    ['html', '---\nlayout: page\npermalink: /house/\n---\n<h1>TEA</h1>'],
    ['html', '\uFEFF+++\r\nlayout = "page"\r\n+++\r\nTEA {{ a }}'],
    ['html', '{% block css %}.red { color: red }{% endblock %}{% block description %}TEA{% endblock %}<p>MILK</p>'],
    ['html', '{% capture link_class %}big red{% endcapture %}<a class="{{ link_class }}">TEA</a>'],
    ['html', '<p>TEA [code lang="js"]let a</p><p>let b[/code] MILK</p>'],
    [
      'html',
      '@foreach (var row in rows)\n{\n  var sum = row.a + 1;\n  // add up\n  <li>TEA @row.name</li>\n  if (sum > 1) { <b>MILK</b> }\n}\n@code { int count; }',
    ],
    [
      'html',
      '<ul>{items.filter(shown).map(({ id }) => (\n<li key={id}>TEA {count + 1}</li>\n))}{late && <p>MILK</p>}{ok ? <b>YES</b> : null}</ul>',
    ],
    ['html', '<template><p>TEA</p><template v-if="a">MILK</template></template>\n<script setup>let a</script>'],
    ['text', 'From: Mia <mia@a.example>\nDate: Monday\nSubject: TEA\n MILK\nContent-Type: text/plain\n\nDEAR BEN'],
  ])('%s: %j', (format, expected) => onlyCapitalsAreProse(expected, format));

  test.each<[Format, string]>([
    ['html', "import { useState } from 'react';\nexport const Cart = () => <p>Tea</p>;"],
    ['text', 'From: mia@a.example\nContent-Transfer-Encoding: base64\n\nVGVh'],
  ])('what cannot be read as %s is refused: %j', (format, source) => {
    expect(() => segmentsOf(source, format)).toThrow(expect.objectContaining({ code: 'unsupported_format' }));
  });
});

const FLAGS = ['a', 'b', 'c'];
const EVERY_BRANCH = Array.from({ length: 2 ** FLAGS.length }, (_, bits) => ({
  ...Object.fromEntries(FLAGS.map((flag, index) => [flag, Boolean((bits >> index) & 1)])),
  rows: FLAGS.slice(0, bits % 3),
  name: 'Mia',
}));
const liquid = new Liquid();

describe.each([
  {
    language: 'Handlebars',
    condition: (flag: string, yes: string, no: string) => `{{#if ${flag}}}${yes}{{else}}${no}{{/if}}`,
    loop: (body: string) => `{{#each rows}}${body}{{/each}}`,
    compile: (source: string) => Handlebars.compile(source),
  },
  {
    language: 'Liquid',
    condition: (flag: string, yes: string, no: string) => `{% if ${flag} %}${yes}{% else %}${no}{% endif %}`,
    loop: (body: string) => `{% for row in rows %}${body}{% endfor %}`,
    compile: (source: string) => {
      const parsed = liquid.parse(source);
      return (values: object): string => liquid.renderSync(parsed, values);
    },
  },
])('rendered by $language', ({ condition, loop, compile }) => {
  const { template } = fc.letrec<{ template: string; piece: string }>((tie) => ({
    template: fc.array(tie('piece'), { minLength: 1, maxLength: 4 }).map((pieces) => pieces.join(' ')),
    piece: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom('red car', 'blue', 'old house', 'paid', '{{ name }}', '<img alt="owl">'),
      fc.tuple(fc.constantFrom(...FLAGS), tie('template'), tie('template')).map((parts) => condition(...parts)),
      tie('template').map((body) => loop(`${body} `)),
      tie('template').map((inner) => `<b>${inner}</b>`),
    ),
  }));
  const wordsOf = (text: string) => text.match(/<[^<>]*>|\w+/g)?.sort();

  test.each(['text', 'html'] as const)(
    'every branch of %s shows its own words after an engine reorders them',
    (format) => {
      fc.assert(
        fc.property(template, (source) => {
          const [before, after] = [compile(source), compile(translate(source, format, mirroring))];
          for (const values of EVERY_BRANCH) expect(wordsOf(after(values))).toEqual(wordsOf(before(values)));
        }),
        { seed: 1, numRuns: 100 },
      );
    },
  );

  test("every branch shows its own words in Apertium's Spanish", async () => {
    const gateway = await keep(startGateway());
    const text = `<p>Your <b>${condition('a', 'red', 'blue')}</b> car, ${condition('b', 'big', 'small')} house</p>`;
    const render = compile((await gateway.translate({ text, format: 'html' })).translations!.es as string);
    expect(render({ a: true, b: false })).toMatch(/<b>rojo<\/b> \S+, pequeño casa/i);
    expect(render({ a: false, b: true })).toMatch(/<b>azul<\/b> \S+, grande casa/i);
  });
});
