import { DistinctPieces } from '../../src/pipeline/distinct-pieces.js';
import { pieceKey } from '../../src/pipeline/part.js';

const long = 'word '.repeat(4000);
const texts = ['Save', 'Open', `${long}one`, `${long}two`];
const abouts = [undefined, { at: 1 }, { at: 2, note: 'A verb.' }];
const pieces = [0, 1, 2].flatMap((item) => texts.flatMap((text) => abouts.map((about) => ({ item, text, about }))));

test.each([
  ['en', 8],
  [undefined, 24],
])('with from %s, pieces are told apart exactly as their outcomes are', (from, count) => {
  const twice = [...pieces, ...pieces];
  const keys = twice.map((piece) => pieceKey(piece, { from }));
  const distinct = new DistinctPieces({ from });

  const added = twice.map((piece) => distinct.add(piece));

  expect(added).toEqual(keys.map((key, index) => keys.indexOf(key) === index));
  expect(added.filter(Boolean)).toHaveLength(count);
});
