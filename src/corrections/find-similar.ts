import type { MarkedText } from '../core/marks.js';
import type { CorrectionStore } from './correction-store.js';
import { servesPair } from './languages.js';
import type { TextPair } from './matching/spelled-out.js';
import { featuresOf, likeness, searchKeys, wordsOf } from './matching/similarity.js';

const MAX_SEARCH_KEYS = 2000;
const MAX_CANDIDATES = 100;
const MIN_LIKENESS = 0.25;
/** An example is paid for with every request that carries it. */
const MAX_EXAMPLE_LENGTH = 1000;

/** The corrections that share most words with one of the texts. The work does not grow with the number stored. */
export async function findSimilar(
  store: CorrectionStore,
  texts: readonly MarkedText[],
  from: string | undefined,
  to: string,
  limit: number,
): Promise<TextPair[]> {
  const words = texts.map(wordsOf);
  const keys = [...new Set(words.flatMap((own) => searchKeys(own, to)))].slice(0, MAX_SEARCH_KEYS);
  const votes = new Map<string, number>();
  for (const filed of await store.filedUnder(keys)) {
    const ids = filed?.split(' ') ?? [];
    // A key that few corrections have says more of each.
    for (const id of ids) votes.set(id, (votes.get(id) ?? 0) + 1 + 1 / ids.length);
  }
  const leaders = [...votes].sort(([, one], [, other]) => other - one).slice(0, MAX_CANDIDATES);
  const features = words.map(featuresOf);
  return (await store.read(leaders.map(([id]) => id)))
    .filter((each) => each !== undefined)
    .filter((each) => servesPair(each, from, to) && each.source.length <= MAX_EXAMPLE_LENGTH)
    .map(({ source, target }) => {
      const own = featuresOf(wordsOf(source));
      return { source, target, score: features.reduce((best, text) => Math.max(best, likeness(own, text)), 0) };
    })
    .filter(({ score }) => score >= MIN_LIKENESS)
    .sort((one, other) => other.score - one.score)
    .slice(0, limit)
    .map(({ source, target }) => ({ source, target }));
}
