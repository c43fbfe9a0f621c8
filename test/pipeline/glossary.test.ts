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
  ['The cart <g1>page now</g1>', 'The <g1><x2/> now</g1>', 'The <g1>caja now</g1>'],
  ['<g1>My cart</g1> page', '<g1>My <x2/></g1>', '<g1>My caja</g1>'],
  ['<g1>cart</g1> <g2>page</g2>', '<g1><x3/></g1> <g2>page</g2>', '<g1>cesta</g1> <g2>page</g2>'],
  ['cart <x1/>page', '<x2/> <x1/>page', 'cesta <x1/>page'],
  ['この山道を', 'この<x1/>を', 'このtrailを'],
])('%s is sent as %s', (segment, sent, filled) => {
  const { text, fill } = glossary.apply(segment);
  expect(text).toBe(sent);
  expect(fill(text)).toBe(filled);
});
