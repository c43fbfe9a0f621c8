import { jest } from '@jest/globals';
import { matchPair } from '../../providers/match-pair.js';
import { ProviderError, type Languages } from '../../providers/provider.js';
import { LanguageList } from '../../src/engines/language-list.js';
import { deepl } from '../support/vendors/deepl.js';
import { connect } from './setup.js';

const OLD = { sources: ['en'], targets: ['es'] };
const NEW = { sources: ['en'], targets: ['es', 'fr'] };
const never = () => new Promise<Languages>(() => {});
const turn = () => new Promise((resolve) => setImmediate(resolve));
const later = (ms: number) => jest.spyOn(Date, 'now').mockReturnValue(Date.now() + ms);

function listOf(...fetches: (() => Promise<Languages>)[]) {
  const fetchOnce = jest.fn(() => fetches.shift()!());
  return { fetchOnce, list: new LanguageList(fetchOnce, new AbortController().signal) };
}

afterEach(() => void jest.restoreAllMocks());

test('callers share one fetch, which outlasts a passing fault', async () => {
  const { list, fetchOnce } = listOf(
    () => Promise.reject(new ProviderError('provider_unavailable', 'Down')),
    async () => OLD,
  );
  expect([...(await Promise.all([list.get(), list.get()])), await list.get()]).toEqual([OLD, OLD, OLD]);
  expect(fetchOnce).toHaveBeenCalledTimes(2);
});

test('a missing list is asked for once, tags pass as they are, and it is asked for again later', async () => {
  let missing = true;
  const { vendor, provider } = await connect({
    ...deepl,
    other: (request) => (missing ? { status: 404 } : deepl.other!(request)),
  });
  expect([await provider.languages(), await provider.matchPair('en-GB', 'cy')]).toEqual([
    undefined,
    { from: 'en-GB', to: 'cy' },
  ]);
  expect(vendor.otherRequests).toHaveLength(1);
  missing = false;
  later(31_000);
  while (!(await provider.languages())) await turn();
  expect(await provider.matchPair('en-GB', 'cy')).toBeUndefined();
});

test('a list that never comes is waited for once, and not by later callers', async () => {
  const { list } = listOf(never);
  expect(await list.get()).toBeUndefined();
  expect(await Promise.race([list.get(), turn().then(() => 'waited')])).toBeUndefined();
});

test('a stale list is served while it is refreshed, and after a refresh has failed', async () => {
  const { list } = listOf(
    async () => OLD,
    () => Promise.reject(new ProviderError('provider_rejected', 'No')),
    async () => NEW,
  );
  await list.get();
  for (const afterRefresh of [OLD, NEW]) {
    later(2 * 3_600_000);
    expect(await list.get()).toEqual(OLD);
    await turn();
    expect(await list.get()).toEqual(afterRefresh);
  }
});

test('the nearest source is chosen among those that reach the target', () => {
  const pairs = [
    { from: 'pt-BR', to: 'en' },
    { from: 'pt-PT', to: 'es' },
  ];
  expect(matchPair({ sources: ['pt-BR', 'pt-PT'], targets: ['en', 'es'], pairs }, 'pt', 'es')).toEqual(pairs[1]);
});
