import fc from 'fast-check';
import { Tokenizer, TokenizerMode, type Token } from 'parse5';
import { MarkupTokenizer } from '../../src/formats/html/scanner/markup-tokenizer.js';

const TEXT_MODES = { title: TokenizerMode.RCDATA, style: TokenizerMode.RAWTEXT, script: TokenizerMode.SCRIPT_DATA };

function tagsIn(html: string, Kind: typeof Tokenizer) {
  const tags: unknown[] = [];
  const note = ({ type, tagName, tagID, selfClosing, attrs, location }: Token.TagToken) =>
    tags.push([
      type,
      tagName,
      tagID,
      selfClosing,
      attrs.map(({ name, value }) => [name, value]),
      location!.startOffset,
      location!.endOffset,
    ]);
  const ignore = () => undefined;
  const others = { onComment: ignore, onDoctype: ignore, onEof: ignore, onCharacter: ignore };
  const handler = {
    ...others,
    onNullCharacter: ignore,
    onWhitespaceCharacter: ignore,
    onStartTag(token: Token.TagToken) {
      note(token);
      tokenizer.state = TEXT_MODES[token.tagName] ?? TokenizerMode.DATA;
    },
    onEndTag: note,
  };
  const tokenizer = new Kind({ sourceCodeLocationInfo: true }, handler);
  tokenizer.write(html, true);
  return tags;
}

const attribute = fc.constantFrom(
  ' a="1"',
  ' a="2"',
  ' b-c=""',
  ' d="x>y=z/"',
  ' e="&lt;"',
  " f='1'",
  ' G="😀"',
  ' h="\r\n"',
  ' i',
);
const tag = fc
  .tuple(
    fc.constantFrom('<p', '</p', '<h1', '<B', '<x-y'),
    fc.array(attribute, { maxLength: 3 }),
    fc.constantFrom('>', '/>', ' />', ' >', ''),
  )
  .map(([name, attributes, end]) => name + attributes.join('') + end);
const text = fc.constantFrom('words', '<', '< ', '&amp;', '\r', '\n', '😀', '<!-- <p> -->', 'x'.repeat(40_000));

test("tags are read exactly as parse5's own tokenizer reads them", () => {
  const page = fc
    .array(fc.oneof({ arbitrary: tag, weight: 2 }, text), { maxLength: 12 })
    .map((parts) => parts.join(''));
  fc.assert(
    fc.property(page, (html) => expect(tagsIn(html, MarkupTokenizer)).toEqual(tagsIn(html, Tokenizer))),
    { seed: 1, numRuns: 300 },
  );
});

test.each(Object.keys(TEXT_MODES))("a %s ends where parse5's own tokenizer ends it", (name) => {
  const content = fc.array(
    fc.oneof(text, fc.constantFrom(`<${name}>`, `</${name}>`, `</${name}x>`, '<!--', '</', '<p>')),
  );
  const page = content.map((parts) => `<${name}>${parts.join('')}`);
  fc.assert(
    fc.property(page, (html) => expect(tagsIn(html, MarkupTokenizer)).toEqual(tagsIn(html, Tokenizer))),
    { seed: 1, numRuns: 60 },
  );
});

test('a "<" at the end of a line starts no tag, even after a line that ended with a carriage return', () => {
  expect(tagsIn('\r\na <\nb> c', MarkupTokenizer)).toEqual([]);
});
