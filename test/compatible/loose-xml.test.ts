import { readDocument } from '../support/read-document.js';
import { loosen, tighten } from '../../src/http/compatible/deepl/loose-xml.js';

test.each([
  'Tom &amp; <b class="a>b">Jerry</b>&#160;&nbsp;<br/>',
  '<!-- a & <b> --><![CDATA[ c & <d> ]]><?e & ?>',
  '<!DOCTYPE a [<!ENTITY b "<i>">]><a>&b;</a>',
])('well-formed XML is left as it is: %s', (xml) => {
  expect(tighten(xml)).toEqual({ xml, changes: 0 });
});

test('any mix of loose markup becomes well formed, and comes back byte for byte', () => {
  const pieces = ['<b>', '</b>', '<br>', '<i x=1>', '</i>', '<a h="?a&b">', '</a >', '</a b>', '<u/>', '<u é/>'];
  pieces.push('&', '<', '>', ' ', 'word', '"', "'", '&copy;', '<!-- & -->', '<me@example.org>', '🙂');
  let seed = 1;
  const next = (below: number) => (seed = (seed * 48_271) % 2_147_483_647) % below;

  for (let run = 0; run < 2000; run++) {
    const source = Array.from({ length: 1 + next(12) }, () => pieces[next(pieces.length)]).join('');
    const { xml, changes } = tighten(source);

    expect(() => readDocument(`<_>${xml}</_>`, 'xml', {})).not.toThrow();
    expect(loosen(xml, changes)).toBe(source);
  }
});
