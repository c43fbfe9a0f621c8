import { misalignedParagraphs } from '../../src/pipeline/replies/alignment.js';

const SOURCE = 'The shop is open. Come in.|We sell tea. We sell cups.|Prices are low.|The door is red.|Ask for help.';

const doubted = (source: string, answer: string) =>
  [...misalignedParagraphs(source.split('|'), answer.split('|'))].sort();

test.each([
  [
    'a word later',
    'The shop is open. Come in. We|sell tea. We sell cups.|Prices are low.|The door is red.|Ask for help.',
    [0, 1],
  ],
  [
    'a word earlier',
    'The shop is open. Come|in. We sell tea. We sell cups.|Prices are low.|The door is red.|Ask for help.',
    [0, 1],
  ],
  [
    'a sentence later',
    'The shop is open. Come in. We sell tea.|We sell cups.|Prices are low.|The door is red.|Ask for help.',
    [0, 1],
  ],
  [
    'past other paragraphs',
    'The shop is open.|Come in.|We sell tea. We sell cups.|Prices are low.|The door is red. Ask for help.',
    [0, 1, 2, 3, 4],
  ],
])('a blank line that comes back %s is noticed', (_, answer, indexes) => {
  expect(doubted(SOURCE, answer)).toEqual(indexes);
});

test.each([
  [
    'Spanish, with two sentences joined',
    'La tienda está abierta, pase.|Vendemos té. Vendemos tazas.|Los precios son bajos.|La puerta es roja.|Pida ayuda.',
  ],
  [
    'Japanese',
    '営業中です。どうぞ。|お茶を売っています。カップも売っています。|価格は安いです。|ドアは赤いです。|ご相談ください。',
  ],
  ['Thai, which has no full stops', 'ร้านเปิดแล้ว เชิญเข้ามา|เราขายชา เราขายถ้วย|ราคาถูก|ประตูสีแดง|ขอความช่วยเหลือ'],
])('a translation into %s is not doubted', (_, answer) => {
  expect(doubted(SOURCE, answer)).toEqual([]);
});
