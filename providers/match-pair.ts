import { matchLanguage } from '../src/core/languages.js';
import type { Languages } from './provider.js';

/** The listed tags nearest to a pair, or undefined if the list lacks it. */
export function matchPair(
  { sources, targets, pairs }: Languages,
  from: string | undefined,
  to: string,
): { from?: string; to: string } | undefined {
  const target = matchLanguage(to, targets);
  if (target === undefined) return undefined;
  if (from === undefined) return { to: target };
  const variants = new Set(pairs && targets.filter((tag) => matchLanguage(to, [tag])));
  const reaching = pairs?.filter((pair) => variants.has(pair.to));
  const source = matchLanguage(from, reaching?.map((pair) => pair.from) ?? sources);
  if (source === undefined) return undefined;
  const reached = reaching?.filter((pair) => pair.from === source).map((pair) => pair.to);
  return { from: source, to: reached ? matchLanguage(to, reached)! : target };
}
