import { SaxesParser } from 'saxes';
import { recordXml, type XmlListener } from '../../src/formats/xml/scan-xml.js';

function listening(source: string) {
  const heard: unknown[] = [];
  const tags: unknown[] = [];
  const note = (kind: string) => (start: number, end: number) => heard.push([kind, source.slice(start, end)]);
  const listener: XmlListener = {
    enter(tag) {
      note('enter')(tag.start, tag.end);
      tags.push([tag.name, tag.attributes.map(({ name, value }) => [name, value])]);
    },
    leave: note('leave'),
    text: note('text'),
    cdata: note('cdata'),
    markup: note('markup'),
  };
  return { heard, tags, listener };
}

test('a replay reports what the scan did, and leaves out no part of the document', () => {
  const parts = [
    ['markup', '<!DOCTYPE r [<!ENTITY e "<b/>">]>'],
    ['enter', '<r a="/">'],
    ['text', 'Tea > &e;'],
    ['enter', '<b />'],
    ['leave', ''],
    ['cdata', '<![CDATA[</r>]]>'],
    ['markup', '<!--<c>-->'],
    ['markup', '<?d <e/>?>'],
    ['leave', '</r\n>'],
  ];
  const source = `<?xml version="1.0"?>${parts.map(([, part]) => part).join('')}`;
  const [scan, replay] = [listening(source), listening(source)];
  recordXml(source, scan.listener)(replay.listener);
  expect(scan.heard).toEqual(parts);
  expect(replay.heard).toEqual(parts);
});

test.each([
  '<r><a    >b="c"</a><é:x    /></r>',
  `<r a="" b\r\n=\t'"/>' x:é="&lt;&#65;&#10;"/>`,
  '<r a="one\r\ntwo\tthree\n" >b="c"</r>',
])('names and attributes are read as saxes reads them: %j', (source) => {
  const expected: unknown[] = [];
  const parser = new SaxesParser();
  parser.on('opentag', ({ name, attributes }) => expected.push([name, Object.entries(attributes)]));
  parser.write(source).close();
  const { tags, listener } = listening(source);
  recordXml(source, listener);
  expect(tags).toEqual(expected);
});
