import { Glossary } from '../../src/pipeline/glossary.js';

const glossary = new Glossary({
  cart: 'cesta',
  'cart page': 'caja',
  'R&D': 'I+D <x>',
  Apple: 'Apple Inc.',
  山道: 'trail',
  'C++': '$& más',
});

test.each([
  ['Open the cart page, not the cart.', 'Open the <x1/>, not the <x2/>.', 'Open the caja, not the cesta.'],
  ['Cart or CART', '<x1/> or <x2/>', 'Cesta or CESTA'],
  ['A cartoon apple in carts', 'A cartoon apple in carts', 'A cartoon apple in carts'],
  ['<g1>R&amp;D</g1> <x2/> C++', '<g1><x3/></g1> <x2/> <x4/>', '<g1>I+D &lt;x&gt;</g1> <x2/> $&amp; más'],
  ['この山道を', 'この<x1/>を', 'このtrailを'],
])('%s is sent as %s', (segment, sent, filled) => {
  const { text, fill } = glossary.apply(segment);
  expect(text).toBe(sent);
  expect(fill(text)).toBe(filled);
});
