import { startGateway } from '../support/gateway.js';
import { endedBy } from '../support/lifetime.js';
import { outlineOf } from '../support/readable-text.js';

const keep = endedBy(afterEach);

test('with no configuration, Apertium translates a large page in several parts, and only the words change', async () => {
  const gateway = await keep(startGateway());
  const paragraphs = Array.from(
    { length: 2000 },
    (_, index) => `<p>The <a href="/${index}">house</a> has ${index + 2} windows &amp; a caf&eacute;.</p>`,
  );
  const text = `<!doctype html><html lang="en"><head><title>Good morning</title><script>let house;</script></head><body>${paragraphs.join('\n')}</body></html>`;
  const job = await gateway.translate({ text, format: 'html' });
  const result = job.translations!.es as string;
  expect(job.provider).toBe('apertium');
  expect(job.progress.total).toBeGreaterThan(2);
  expect(result).toContain('<html lang="es">');
  expect(result).toContain('<p>La <a href="/1999">casa</a> tiene 2001 ventanas &amp; ');
  expect(outlineOf(result, 'html').shape).toEqual(outlineOf(text, 'html').shape);
  expect(gateway.log()).toContain('Default provider: apertium');
});

test('with no usable provider a job is told what to install or set, and fake text comes only by name', async () => {
  const gateway = await keep(startGateway({ env: { PATH: '/nonexistent' } }));
  const refusal = await gateway.call('POST', '/v1/jobs', { body: { text: 'Tea', from: 'en', to: 'es' } });
  expect(refusal.json).toMatchObject({
    code: 'no_provider',
    detail: expect.stringMatching(/apertium.*DEEPL_API_KEY/is),
  });
  const pseudo = await gateway.translate({
    text: 'Tea for {name}',
    from: undefined,
    to: ['es', 'ja'],
    provider: 'pseudo',
  });
  expect(pseudo.translations!.ja).toMatch(/[^\p{ASCII}].* \{name\}/u);
});
