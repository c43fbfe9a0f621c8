import { hasMarks, proseOf, tokenize, type MarkedText } from '../core/marks.js';
import { paced } from '../core/paced.js';
import { eachToken } from '../core/terms.js';
import { fold, possibleRoots, rootOf } from '../pipeline/terms/word-forms.js';

interface Entry {
  source: string;
  roots: string[];
}

/** The roots of all words that the words of these segments may be forms of. */
export function rootsIn(segments: Iterable<MarkedText>): Set<string> {
  const words = new Set<string>();
  const add = (prose: string): void => eachToken(prose, (word) => words.add(word));
  for (const segment of segments) {
    add(proseOf(segment));
    // A mark may stand within a word, or between two.
    if (hasMarks(segment)) for (const token of tokenize(segment)) if (typeof token === 'string') add(token);
  }
  const roots = new Set<string>();
  for (const word of words) for (const root of possibleRoots(fold(word))) roots.add(root);
  return roots;
}

/** Picks from a long list the few terms that a text may hold, in time that grows with the text and not with the list. */
export class TermIndex {
  private constructor(
    readonly terms: ReadonlyMap<string, string>,
    /** Each term is under one of its roots, the one that had the fewest terms. */
    private readonly byRoot: Map<string, Entry[]>,
  ) {}

  static async of(terms: ReadonlyMap<string, string>): Promise<TermIndex> {
    const byRoot = new Map<string, Entry[]>();
    const sizeOf = (root: string): number => byRoot.get(root)?.length ?? 0;
    for await (const source of paced(terms.keys())) {
      const roots: string[] = [];
      eachToken(source, (word) => word !== ' ' && roots.push(rootOf(fold(word))));
      const rarest = roots.reduce((best, root) => (sizeOf(root) < sizeOf(best) ? root : best));
      if (!byRoot.get(rarest)?.push({ source, roots })) byRoot.set(rarest, [{ source, roots }]);
    }
    return new TermIndex(terms, byRoot);
  }

  /** Every term that is in the text in any form, and some others whose words are all there. */
  candidates(textRoots: ReadonlySet<string>): string[] {
    const found: string[] = [];
    for (const root of textRoots.size < this.byRoot.size ? textRoots : this.byRoot.keys()) {
      for (const { source, roots } of this.byRoot.get(root) ?? []) {
        if (roots.every((each) => textRoots.has(each))) found.push(source);
      }
    }
    return found;
  }
}
