import { checkTranslation } from '../../src/messages/check.js';
import { expandMessage } from '../../src/messages/expand.js';

const DIRECTION = { syntax: 'plain', from: 'en', to: 'es', pluralType: 'cardinal' } as const;

test.each([
  ['Run with --force', 'Run with {0}', 'Usa {0}', 'Usa --force'],
  ['Copy %1 to $file', 'Copy {0} to {1}', 'A {1}, copia el 100% de {0}', 'A $file, copia el 100% de %1'],
  ['Due {0:dd MMM yyyy} or %date%', 'Due {0} or {1}', 'Vence {0} o {1}', 'Vence {0:dd MMM yyyy} o %date%'],
  ['Pri&nt %s', 'Print {:0}', 'Imprimir {:0}', '&Imprimir %s'],
  ['C_lose', 'Close', '閉じる', '閉じる(_L)'],
  ['AT&T and R&D', 'AT&T and R&D', 'AT&T e I+D', 'AT&T e I+D'],
])('the phrase "%s" is sent as "%s"', (text, sent, answer, result) => {
  const expansion = expandMessage({ text }, DIRECTION);
  expect(expansion.items).toEqual([sent]);
  expect(expansion.rebuild([answer]).text).toBe(result);
});

test.each([
  ['Run with --force', 'Usa --forzar'],
  ['Remove $file by {0:dd MMM yyyy}', 'Quita $archivo para el {0:dd de MMM}'],
  ['%serror in user_id', '%sfallo en id_usuario'],
  ['&Print', 'Imprimir'],
])('a person may translate "%s" as "%s"', (source, text) => {
  expect(() => checkTranslation({ text: source }, { text }, DIRECTION)).not.toThrow();
});
