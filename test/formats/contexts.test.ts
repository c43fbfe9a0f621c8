import { readDocument } from '../support/read-document.js';
import type { FormatId } from '../../src/formats/registry.js';

function contextsOf(source: string, format: FormatId) {
  const document = readDocument(source, format, {});
  return Object.fromEntries(document.segments.map((text, index) => [text, document.contextOf(index)]));
}

test("a page's segments know their roles", () => {
  const page =
    '\uFEFF<title>Shop</title><h2><b>Sale</b></h2><p>Plain<div><button title="Hint">Buy</button></div><img alt=Owl><p>End';

  expect(contextsOf(page, 'html')).toEqual({
    Shop: { role: 'title' },
    Sale: { role: 'heading' },
    Plain: {},
    Hint: { role: 'tooltip' },
    Buy: { role: 'button' },
    Owl: { role: 'alt' },
    End: {},
  });
});

test('an Android string has its name as key, and the comment above it as note', () => {
  const file = `<resources>
    <!-- A verb -->
    <string name="open">Open</string> <!-- Said of the one before -->
    <string name="shut">Shut</string>
    <plurals name="owls"><item quantity="one">An owl</item></plurals>
    <string-array name="sizes"><item>Small</item><item>Large</item></string-array>
  </resources>`;

  expect(contextsOf(file, 'xml')).toEqual({
    Open: { key: 'open', note: 'A verb' },
    Shut: { key: 'shut' },
    'An owl': { key: 'owls[one]' },
    Small: { key: 'sizes[0]' },
    Large: { key: 'sizes[1]' },
  });
});

test('a RESX string has its name as key, and its comment as note', () => {
  const file = `<root><resheader name="resmimetype"><value>text/microsoft-resx</value></resheader>
    <data name="Open"><value>Open</value><comment>Short &amp; a verb</comment></data></root>`;

  expect(contextsOf(file, 'xml')).toMatchObject({ Open: { key: 'Open', note: 'Short & a verb' } });
});

test('plain text has no context', () => {
  expect(contextsOf('Hello', 'text')).toEqual({ Hello: {} });
});
