import { existsSync } from 'node:fs';
import { engine, inFolder } from './translate-harness.js';

describe('--options', () => {
  const json = '{\r\n\t"to": "es",\r\n\t"keepTerms": ["Smith, Jönsson"],\r\n}\r\n';

  test.each([
    ['JSON from Notepad', `\uFEFF${json}`],
    ['JSON from PowerShell', Buffer.from(`\uFEFF${json}`, 'utf16le')],
    ['JSON with a comment', `// Note: ours\n${json}`],
    ['YAML', '# Ours\nto: [es]\nkeepTerms:\n  - Smith, Jönsson\n'],
  ])('takes %s', async (_, options) => {
    const { translate } = await inFolder({ 'a.txt': 'Ask Smith, Jönsson or Smith', options });

    expect((await translate('a.txt --options options')).stdout).toBe('ASK Smith, Jönsson OR SMITH');
  });

  test('a broken file is named with its line', async () => {
    const { translate } = await inFolder({ 'a.txt': 'Hello', 'o.json': '{\n"label": "a"\n"memory": false}' });

    expect((await translate('a.txt --to es --options o.json')).stderr).toMatch(/o\.json cannot be read: .*line \d/);
  });
});

test('--dry-run sends and writes nothing, and its figures are those of the real run', async () => {
  const paragraphs = Array.from({ length: 200 }, (_, index) => `This is paragraph number ${index}.`);
  const { translate, path } = await inFolder({ 'a.txt': paragraphs.join('\n\n'), 'b.txt': 'Hello' });
  const figure = (text: string, name: string) =>
    Number(new RegExp(`${name}\\D+([\\d,.]+)`).exec(text)![1].replaceAll(',', ''));

  const { stdout } = await translate('a.txt b.txt --to es --out out --dry-run');
  expect(engine.requests).toEqual([]);
  expect(existsSync(path('out'))).toBe(false);

  // Files that are in progress together may share a request, which no plan can foresee.
  await translate('a.txt b.txt --to es --out out --concurrency 1');
  const sent = engine.paidTexts().join('').length;
  expect(figure(stdout, 'Requests')).toBe(engine.requests.length);
  expect(figure(stdout, 'Characters to send')).toBe(sent);
  expect(figure(stdout, 'Price')).toBeCloseTo(sent / 100);
  expect(figure((await translate('b.txt --to es --dry-run')).stdout, 'Characters from memory')).toBe(5);
});
