import { gateway, inFolder, KEY } from './translate-harness.js';

const commandIn = (folder: Awaited<ReturnType<typeof inFolder>>) => (line: string) =>
  folder.launch(['glossary', ...line.split(' '), '--url', gateway.url], { TRANSPLICE_API_KEY: KEY }).ended;

test('a glossary is imported and exported, and a change to it makes the outputs of that language stale', async () => {
  const folder = await inFolder({
    'site/page.txt': 'Your cart',
    'first.csv': Buffer.from('en;es;fr\r\ncart;camión;panier\r\n', 'latin1'),
    'second.json': JSON.stringify({ from: 'en', terms: { es: { cart: 'cesta' }, fr: { cart: 'panier' } } }),
  });
  const glossary = commandIn(folder);
  const translate = (more = '') => folder.translate(`site --to es,fr --out out --glossaries shop${more}`);

  expect((await translate()).stderr).toContain('There is no glossary "shop"');
  expect((await glossary('import shop first.csv --charset windows-1252')).stdout).toContain('1 term from en to es');
  await translate();
  expect(folder.read('out')['es/page.txt']).toBe('YOUR camión');
  expect((await translate(' --check')).code).toBe(0);

  await glossary('import shop second.json');
  const check = await translate(' --check');
  expect(check.code).toBe(1);
  expect(check.stdout).toContain('out/es/page.txt');
  expect(check.stdout).not.toContain('out/fr/page.txt');
  await translate();
  expect(folder.read('out')['es/page.txt']).toBe('YOUR cesta');
  expect((await glossary('export shop')).stdout).toBe('\ufeffen,es,fr,keep\r\ncart,cesta,panier,\r\n');
});

test('a glossary that is attached to a catalog can be deleted only once it is detached', async () => {
  const glossary = commandIn(await inFolder({}));
  await gateway.call('PUT', '/v1/glossaries/brand', { body: { keep: ['Acme'] } });
  await gateway.call('PUT', '/v1/catalogs/app', { body: { sourceLocale: 'en', targetLocales: ['es'] } });

  expect((await glossary('attach brand app')).stdout).toBe('app uses brand.\n');
  expect((await glossary('delete brand')).stderr).toContain('used by the catalog "app"');
  await glossary('detach brand app');
  expect((await glossary('delete brand')).code).toBe(0);
});
