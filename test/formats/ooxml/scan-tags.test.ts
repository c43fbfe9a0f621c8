import { scanTags } from '../../../src/formats/ooxml/scan-tags.js';

const PART = '<w:p xmlns:w="urn:w" a="1" b="&lt;]"><w:r c="2" /><w:t>x &amp; ]] \u{1F600}</w:t><e/></w:p>';
const STRAYS = [
  ...'<>/&;"\'= ]:ab1-\n\0\u00E9\uFFFF\uD83D\uDE00',
  '',
  ']]>',
  '&#0;',
  '<e/>',
  '</e>',
  '<!--c-->',
  ' a="1"',
];

/** The tags of `part`, or only that it is refused. */
function scanned(opening: string, part: string) {
  const source = opening + part;
  const tags: unknown[] = [];
  try {
    scanTags(source, {
      enter: (name, start, end, namespaces) =>
        tags.push([name, source.slice(start, end), [...(namespaces?.keys() ?? [])]]),
      leave: (start, end) => tags.push([source.slice(start, end), end - opening.length]),
    });
  } catch (error) {
    return (error as { code: string }).code;
  }
  return tags;
}

test('a part with any one character changed is read or refused just as saxes does it', () => {
  expect(scanned('', PART)).toHaveLength(8);
  const outcomes = new Set();
  for (let at = 0; at <= PART.length; at++) {
    for (const part of STRAYS.flatMap((stray) =>
      [at, at + 1].map((rest) => PART.slice(0, at) + stray + PART.slice(rest)),
    )) {
      // An opening comment leaves the whole part to saxes.
      const expected = scanned('<!---->', part);
      expect([part, scanned('', part)]).toEqual([part, expected]);
      outcomes.add(typeof expected);
    }
  }
  expect(outcomes.size).toBe(2);
});
