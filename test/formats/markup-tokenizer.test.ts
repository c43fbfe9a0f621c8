import fc from 'fast-check';
import { Tokenizer, type Token } from 'parse5';
import { MarkupTokenizer } from '../../src/formats/html/scanner/markup-tokenizer.js';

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
    onStartTag: note,
    onEndTag: note,
  };
  new Kind({ sourceCodeLocationInfo: true }, handler).write(html, true);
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
