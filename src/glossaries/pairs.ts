import { isSameLanguage } from '../core/languages.js';
import { remembering } from '../core/remembering.js';

const regionOf = remembering((tag) => new Intl.Locale(tag).region);
const likelyRegionOf = remembering((tag) => new Intl.Locale(tag).maximize().region);

/** Terms for `es` hold for `es-MX`, but one country's terms are wrong for another. */
export function holdsFor(tag: string, target: string): boolean {
  const [region, wanted] = [regionOf(tag), likelyRegionOf(target)];
  return (
    isSameLanguage(tag, target) && (region === undefined || region === wanted || (region === '419' && wanted !== 'ES'))
  );
}

/** The language pairs whose terms hold for a translation, the nearest first: `es-MX`, then `es-419`, then `es`. */
export function pairsFor<Pair extends { from: string; to: string }>(
  pairs: readonly Pair[],
  from: string,
  to: string,
): Pair[] {
  const distance = (tag: string, wanted: string): number =>
    tag === wanted ? 0 : regionOf(tag) === undefined ? 3 : regionOf(tag) === '419' ? 2 : 1;
  return pairs
    .filter((pair) => isSameLanguage(pair.from, from) && holdsFor(pair.to, to))
    .sort(
      (one, other) =>
        distance(one.to, to) - distance(other.to, to) || distance(one.from, from) - distance(other.from, from),
    );
}
