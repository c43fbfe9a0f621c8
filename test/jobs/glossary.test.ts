import { sharedGateway } from '../support/shared-gateway.js';

describe('a glossary', () => {
  const shared = sharedGateway({ engine: {}, plain: { settings: { markup: false } } });

  test.each(['engine', 'plain'] as const)(
    'is enforced for each target through %s, which never sees a term',
    async (provider) => {
      const glossary = { es: { cart: 'cesta & co' }, FR: { cart: 'panier' } };
      const job = await shared.gateway.translate({
        text: '<p>Your <b>cart</b> is full</p><p>Cart</p>',
        format: 'html',
        to: ['es-MX', 'fr'],
        glossary,
        provider,
      });
      expect(job.translations).toEqual({
        'es-MX': '<p>YOUR <b>cesta &amp; co</b> IS FULL</p><p>Cesta &amp; co</p>',
        fr: '<p>YOUR <b>panier</b> IS FULL</p><p>Panier</p>',
      });
      expect(shared[provider].paidTexts().join()).not.toMatch(/cart/i);
    },
  );

  test("for one country is not forced on another's variant", async () => {
    const job = await shared.gateway.translate({
      text: 'Your bus',
      to: ['pt', 'pt-PT', 'es-MX', 'es-ES'],
      glossary: { 'pt-BR': { bus: 'ônibus' }, 'es-419': { bus: 'camión' } },
    });
    expect(job.translations).toEqual({
      pt: 'YOUR ônibus',
      'pt-PT': 'YOUR BUS',
      'es-MX': 'YOUR camión',
      'es-ES': 'YOUR BUS',
    });
  });

  test('finds a term whose words a no-break space parts', async () => {
    const job = await shared.gateway.translate({
      text: '<p>To New&nbsp;York</p>',
      format: 'html',
      glossary: { es: { 'New York': 'Nueva York' } },
    });
    expect(job.translations!.es).toBe('<p>TO Nueva York</p>');
  });

  test('that changes is not answered with the old terms from the memory', async () => {
    const results = [];
    for (const glossary of [undefined, { es: { cart: 'cesta' } }, { es: { cart: 'carro' } }]) {
      results.push((await shared.gateway.translate({ text: 'Your cart', glossary })).translations!.es);
    }
    expect(results).toEqual(['YOUR CART', 'YOUR cesta', 'YOUR carro']);
  });
});
