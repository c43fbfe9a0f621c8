import { paced } from '../core/paced.js';
import type { Content } from './content.js';
import { pairsFor } from './pairs.js';

/** The source terms that one list of glossaries would translate otherwise than another. */
export async function changedTerms(before: Content[], after: Content[], from: string, to: string): Promise<string[]> {
  const [old, present] = [await termsOf(before, from, to), await termsOf(after, from, to)];
  const changed = new Set<string>();
  for await (const source of paced([...old.keys(), ...present.keys()])) {
    if (old.get(source) !== present.get(source)) changed.add(source);
  }
  return [...changed];
}

async function termsOf(glossaries: Content[], from: string, to: string): Promise<Map<string, string>> {
  const lists = glossaries.flatMap(({ dictionaries, keep }) => [
    ...pairsFor(dictionaries, from, to).map(({ terms }) => terms),
    new Map(keep.map((term) => [term, term])),
  ]);
  const terms = new Map<string, string>();
  for await (const list of paced(lists.reverse())) for (const [source, target] of list) terms.set(source, target);
  return terms;
}
