import { searchForm } from '../../src/core/search-form.js';
import { sharedGateway } from '../support/shared-gateway.js';
import { newCatalog, refusal } from './setup.js';

const shared = sharedGateway({ main: {} });

/** A catalog with one phrase that the machine has translated, and the version that a reviewer then reads. */
async function reviewed(text = 'Pay') {
  const catalog = await newCatalog(shared.gateway);
  await catalog.addPhrase({ id: 'pay', text });
  await catalog.wait();
  const inSpanish = () => catalog.getPhrase('pay', { locale: 'es' });
  return { catalog, inSpanish, ifVersion: (await inSpanish()).version };
}

const conflict = (field: string) => ({ status: 412, code: 'version_conflict', problem: { field } });

describe('a write that names the version which its author saw', () => {
  test('is refused for all but one of the reviewers who save a phrase at once', async () => {
    const { catalog, inSpanish, ifVersion } = await reviewed();
    const saves = await Promise.allSettled(
      ['Pagar', 'Abonar', 'Pague'].map((text) => catalog.setTranslation('pay', 'es', text, { ifVersion })),
    );
    const present = await inSpanish();
    expect(saves.filter(({ status }) => status === 'fulfilled')).toMatchObject([{ value: present }]);
    expect(saves.filter(({ status }) => status === 'rejected')).toMatchObject(
      Array(2).fill({ reason: conflict('text') }),
    );
    await expect(catalog.deleteTranslation('pay', 'es', { ifVersion })).rejects.toMatchObject(conflict('text'));
    await expect(catalog.restore('pay', { locale: 'es', version: ifVersion, ifVersion })).rejects.toMatchObject(
      conflict('text'),
    );
    await catalog.setTranslation('pay', 'es', 'Liquidar', { ifVersion: present.version });
  });

  test('is refused if the source has changed, whether or not the text would fit the new one', async () => {
    const { catalog, ifVersion } = await reviewed();
    for (const source of ['Pay later', 'Pay {sum}']) {
      await catalog.setPhrase('pay', source);
      await expect(catalog.setTranslation('pay', 'es', 'Pagar', { ifVersion })).rejects.toMatchObject(
        conflict('source'),
      );
    }
  });

  test('passes when it is repeated, or when only other texts have changed', async () => {
    const { catalog, ifVersion } = await reviewed();
    await catalog.addPhrase('Another');
    const first = await catalog.setTranslation('pay', 'es', 'Pagar', { ifVersion });
    expect(await catalog.setTranslation('pay', 'es', 'Pagar', { ifVersion })).toEqual(first);
  });

  test('does not replace, delete or bring back a source that another has changed', async () => {
    const { catalog, ifVersion } = await reviewed();
    await expect(catalog.setPhrase('pay', 'Buy', { ifVersion: 0 })).rejects.toMatchObject(conflict('source'));
    const { version } = await catalog.setPhrase('pay', 'Pay now', { ifVersion });
    await expect(catalog.setPhrase('pay', 'Buy', { ifVersion })).rejects.toMatchObject(conflict('source'));
    await expect(catalog.deletePhrase('pay', { ifVersion })).rejects.toMatchObject(conflict('source'));
    await expect(catalog.deletePhrase('pay', { ifVersion: 999 })).rejects.toMatchObject({ status: 412 });
    await catalog.deletePhrase('pay', { ifVersion: version });
    await expect(catalog.setPhrase('pay', 'Buy', { ifVersion: version })).rejects.toMatchObject(conflict('source'));
    await catalog.setPhrase('pay', 'Buy', { ifVersion: 0 });
  });

  test("takes a phrase's ETag, and refuses a header that it cannot read", async () => {
    const { catalog } = await reviewed();
    const url = `${shared.gateway.url}${catalog.base}/phrases/pay`;
    const etag = (await fetch(`${url}?locale=es`)).headers.get('etag')!;
    const put = async (text: string, tag: string) =>
      fetch(`${url}/translations/es`, { method: 'PUT', headers: { 'if-match': tag }, body: JSON.stringify({ text }) });
    const next = (await put('Pagar', etag)).headers.get('etag')!;
    expect((await put('Abonar', etag)).status).toBe(412);
    expect((await put('Abonar', 'yesterday')).status).toBe(400);
    expect((await put('Abonar', `W/${next}`)).status).toBe(200);
  });
});

describe('restoring', () => {
  test("makes an earlier translation a person's, and stale if its source was another", async () => {
    const { catalog, ifVersion: version } = await reviewed();
    await catalog.setTranslation('pay', 'es', 'Pagar');
    const restore = () => catalog.restore('pay', { locale: 'es', version });
    expect(await restore()).toMatchObject({ text: 'PAY', origin: 'person', stale: false });
    await catalog.setPhrase('pay', 'Pay now');
    await catalog.setTranslation('pay', 'es', 'Pagar ahora');
    expect(await restore()).toMatchObject({ text: 'PAY', stale: true });
    const { revisions } = await catalog.history('pay', { locale: 'es', limit: 2 });
    expect(revisions).toMatchObject([{ stale: true }, { text: 'Pagar ahora', stale: false }]);
    await expect(catalog.restore('pay', { locale: 'es', version: 1 })).rejects.toMatchObject(
      refusal('not_found', 'at version 1'),
    );
  });

  test('a source makes its translations current again, and a deleted phrase comes back with them', async () => {
    const { catalog, inSpanish, ifVersion: version } = await reviewed();
    await catalog.setTranslation('pay', 'es', 'Pagar');
    await catalog.setPhrase('pay', 'Buy');
    await catalog.restore('pay', { version });
    expect(await inSpanish()).toMatchObject({ text: 'Pagar', stale: false });
    await catalog.deletePhrase('pay');
    expect(await catalog.restore('pay', { version, ifVersion: 0 })).toMatchObject({ text: 'Pay', locale: 'en' });
    expect(await inSpanish()).toMatchObject({ text: 'Pagar', origin: 'person', stale: false });
  });
});

test('a listed phrase says what applications get instead of a translation that no longer fits', async () => {
  const { catalog } = await reviewed('Pay {sum}');
  await catalog.setTranslation('pay', 'es', 'Pagar {sum}');
  const fallback = async () => (await catalog.lookUp(['none', 'pay'], { locale: 'es' })).phrases[0].fallback;
  await catalog.setPhrase('pay', 'Pay {sum} now');
  expect(await fallback()).toBeUndefined();
  await catalog.setPhrase('pay', 'Pay {total}');
  expect(await fallback()).toEqual({ locale: 'en', text: (await catalog.bundle('es')).pay });
});

test('a search ignores accents and case, but not marks that make another word', async () => {
  const { catalog } = await reviewed();
  await catalog.setTranslation('pay', 'es', 'Canción');
  expect((await catalog.listPhrases({ q: 'cancion' })).total).toBe(1);
  const finds = ([text, sought]: string[]) => searchForm(text).includes(searchForm(sought));
  const found = ['Straße strasse', 'İLAÇ ilac', 'Łódź lodz', 'Ёлка елка', 'ΟΔΌΣ οδος', "l’été l'ete", 'كَتَبَ كتب'];
  expect(found.filter((pair) => !finds(pair.split(' ')))).toEqual([]);
  expect(['バス ハス', 'किताब कतब'].filter((pair) => finds(pair.split(' ')))).toEqual([]);
});
