import { placeAccessKey, takeAccessKey } from '../../src/core/access-keys.js';

test.each([
  ['Pri&nt the page', 'Print the page', 'Imprimir la página', 'Imprimir la pági&na'],
  ['C_lose', 'Close', 'Cerrar', '_Cerrar'],
  ['Save &as...', 'Save as...', 'Guardar ahora...', 'Guardar &ahora...'],
  ['Select a_ll', 'Select all', 'Выбрать всё', '_Выбрать всё'],
  ['Pri&nt...', 'Print...', '印刷...', '印刷(&N)...'],
  ['ファイル(&F)', 'ファイル', 'File', '&File'],
  ['&Find && replace', 'Find & replace', 'Suchen & finden', 'Suchen && &finden'],
  ['R&D &tools', 'R&D tools', 'Outils R&D', 'Ou&tils R&D'],
])('%s is sent as %s, and %s comes back as %s', (source, sent, translation, result) => {
  const { label, key } = takeAccessKey([source])!;
  expect(label).toEqual([sent]);
  expect(placeAccessKey([translation], key).join('')).toBe(result);
});

test.each([
  'snake_case',
  'Enter user_name',
  'Content_Type',
  'Open My_file.txt',
  'It is _very_ hot',
  'R&D',
  'AT&T',
  'Q&A and B&Bs',
  'Salt & pepper',
  'Salt &amp; pepper',
  'Find&&replace',
  'Use a=1&b=2',
  '&One or &two',
])('"%s" has no access key', (text) => {
  expect(takeAccessKey([text])).toBeUndefined();
});
