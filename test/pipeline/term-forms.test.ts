import { TermFinder } from '../../src/pipeline/terms/find-terms.js';
import { holdsTerm } from '../../src/pipeline/terms/holds-term.js';

const found = (language: string | undefined, terms: string[], prose: string) =>
  new TermFinder(Object.fromEntries(terms.map((term) => [term, '-'])), language)
    .find(prose)
    .map(({ source, start, end }) => `${prose.slice(start, end)}=${source}`);

test.each([
  ['en', ['cart'], 'Carts, a cart and a cartoon', ['Carts=cart', 'cart=cart']],
  ['en-GB', ['category', 'ship'], 'Categories shipped', ['Categories=category', 'shipped=ship']],
  ['en', ['cart', 'shopping cart'], 'Two Shopping  Carts', ['Shopping  Carts=shopping cart']],
  ['en', ['cart', 'carts'], 'carts and cart', ['carts=carts', 'cart=cart']],
  ['en', ['cart', 'saved carts'], 'all carts', ['carts=cart']],
  ['en', ['organ', 'universe', 'news', 'car'], 'A new university organization cares', []],
  ['en', ['Apple', 'SAT'], 'Sat with apples and Apples', ['Apples=Apple']],
  ['de', ['Warenkorb'], 'In den Warenkörben', ['Warenkörben=Warenkorb']],
  ['fr', ['cheval'], 'Les chevaux', ['chevaux=cheval']],
  ['ru', ['корзина'], 'Добавить в корзину', ['корзину=корзина']],
  ['pl', ['koszyk', 'cena'], 'Ceny w koszyku, centrum', ['Ceny=cena', 'koszyku=koszyk']],
  ['ja', ['カート'], 'カートに追加', ['カート=カート']],
  [undefined, ['cart', 'C++'], 'carts in C++', ['carts=cart', 'C++=C++']],
])('in %s, the terms %j are found in "%s"', (language, terms, prose, expected) => {
  expect(found(language, terms, prose)).toEqual(expected);
});

test.each([
  ['es', 'cesta', 'Sus cestas están vacías', true],
  ['es', 'cesta', 'Sus carros ancestrales', false],
  ['es', 'cesta de la compra', 'Las cestas de la compra', true],
  ['es', 'cesta de la compra', 'Las cestas de la fruta', false],
  ['de', 'Warenkorb', 'Zur Warenkorbseite', true],
  ['de', 'Warenkorb', 'Alle Warenkörbe', true],
  ['de', 'Warenkorb', 'Alle Einkaufswagen', false],
  ['ru', 'новый заказ', 'Нет новых заказов', true],
  ['fi', 'ostoskori', 'Lisää ostoskoriin', true],
  ['tr', 'sepet', 'Sepetinizde ürün yok', true],
  ['ar', 'سلة', 'أضف إلى سلتك', true],
  ['ar', 'سلة', 'أضف إلى العربة', false],
  ['zh', '购物车', '您的购物车是空的', true],
  ['zh', '购物车', '您的购物篮里没有车', false],
  ['ja', '保存する', '設定を保存しました', true],
  ['ko', '장바구니', '장바구니에 담기', true],
  ['en', 'Plan B', 'Plan A', false],
  ['en', '€', '5 €', true],
])('in %s, whether "%s" is in "%s" is %s', (language, term, prose, expected) => {
  expect(holdsTerm(prose, term, language)).toBe(expected);
});
