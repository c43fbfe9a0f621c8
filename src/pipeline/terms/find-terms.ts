import { eachToken, TermMatcher } from '../../core/terms.js';
import { fold, possibleRoots, rootOf, WordForms } from './word-forms.js';

export interface TermPair {
  source: string;
  target: string;
}

export interface FoundTerm extends TermPair {
  /** Offsets in the prose. */
  start: number;
  end: number;
}

/** Of words with one root, or terms that are forms of each other, only so many are tried. This keeps the time linear. */
const MAX_ALIKE = 16;
const MAX_REMEMBERED_WORDS = 100_000;

/** Finds a glossary's terms in prose, also where they are inflected: `shopping carts` for `shopping cart`. */
export class TermFinder {
  private readonly forms: WordForms;
  /** The words of the terms, in lower case. */
  private readonly wordsByRoot = new Map<string, string[]>();
  private readonly bases = new Map<string, string>();
  private readonly matcher: TermMatcher<TermPair[]>;

  /** `language` is that of the source terms, if it is known. */
  constructor(pairs: Record<string, string>, language: string | undefined) {
    this.forms = new WordForms(language);
    const entries = Object.entries(pairs).sort(([one], [other]) => one.length - other.length);
    for (const [source] of entries) {
      eachToken(source.toLowerCase(), (word) => addTo(this.wordsByRoot, rootOf(fold(word)), word));
    }
    const alike = new Map<string, TermPair[]>();
    for (const [source, target] of entries) {
      let key = '';
      eachToken(source, (word) => (key += this.baseOf(word)));
      addTo(alike, key, { source, target });
    }
    const groups = [...alike.values()].map((group) => [group[0]!.source, group] as const);
    this.matcher = new TermMatcher(groups, (word) => this.baseOf(word));
  }

  /** In order, without overlaps. The longest term wins, and a term that is written as in the text wins over its forms. */
  find(prose: string): FoundTerm[] {
    return this.matcher.find(prose).flatMap(({ start, end, value }) => {
      const written = prose.slice(start, end).replace(/\s+/g, ' ');
      const fitting = value.filter(({ source }) => hasCapitalsOf(source, written));
      const pair =
        fitting.find(({ source }) => source === written) ??
        fitting.find(({ source }) => source.toLowerCase() === written.toLowerCase()) ??
        fitting[0];
      return pair ? [{ ...pair, start, end }] : [];
    });
  }

  /** The shortest word of any term that this is a form of, or else itself. */
  private baseOf(written: string): string {
    let base = this.bases.get(written);
    if (base !== undefined) return base;
    const word = written.toLowerCase();
    const candidates = possibleRoots(fold(word)).flatMap((root) => this.wordsByRoot.get(root) ?? []);
    base = candidates.find((each) => each === word || this.forms.isFormOf(word, each)) ?? word;
    if (this.bases.size >= MAX_REMEMBERED_WORDS) this.bases.clear();
    this.bases.set(written, base);
    return base;
  }
}

function addTo<Value>(groups: Map<string, Value[]>, key: string, value: Value): void {
  const group = groups.get(key);
  if (!group) groups.set(key, [value]);
  else if (group.length < MAX_ALIKE && !group.includes(value)) group.push(value);
}

/** `Apple` is not `apples`, and `SAT` is not `Sat`. */
function hasCapitalsOf(term: string, written: string): boolean {
  const words = written.split(' ');
  return term
    .split(/\s+/)
    .every((word, index) =>
      [...word.matchAll(/\p{Lu}/gu)].every(({ index: at }) => !/\p{Ll}/u.test(words[index]?.charAt(at) ?? '')),
    );
}
