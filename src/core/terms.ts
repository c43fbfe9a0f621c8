import { GatewayError } from './errors.js';

export interface TermMatch<Value> {
  start: number;
  end: number;
  value: Value;
}

/** Bounds a matcher's memory. 50,000 terms of ten words, in three spellings, stay below it. */
const MAX_TOKENS = 3_000_000;
const ROOT = 0;

/** For a character class: the scripts in which a term may stand anywhere, since spaces do not set their words apart. */
export const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
// A search for the end, because a repeated Unicode class overflows the engine's stack on a very long word.
const WORD_END = new RegExp(String.raw`(?=[^\p{L}\p{N}\p{M}]|[${UNSPACED}\p{Variation_Selector}]|$)`, 'gu');
const SPACES = /\s+/y;

/**
 * Finds many literal terms in a text, in time that grows with the text alone. The leftmost match wins, and of those the
 * longest. In scripts with spaces a term matches whole words only, and any white space in it matches any other.
 *
 * It is an Aho-Corasick automaton over tokens. It runs backwards, which gives the longest term that *starts* at each token.
 */
export class TermMatcher<Value> {
  private readonly tokenIds = new Map<string, number>();
  /** From a state and a token to the next state. A state stands for the last tokens of a term. */
  private readonly edges = new Map<number, number>();
  /** For each state, the one to try when no edge fits. */
  private readonly fallbacks = [ROOT];
  /** For each state, the longest term that its tokens start with. */
  private readonly longest: (Term<Value> | undefined)[] = [undefined];

  /**
   * Of equal terms the last counts. Words are compared as `normalize` returns them, in terms and texts alike, so it can
   * ignore case or endings.
   */
  constructor(
    terms: Iterable<readonly [term: string, value: Value]>,
    private readonly normalize: (word: string) => string = (word) => word,
  ) {
    // All terms advance together, so that the shorter states that a fallback needs are already there.
    let growing = this.readTerms(terms).map((term) => ({ term, state: ROOT }));
    for (let depth = 1; growing.length > 0; depth++) {
      for (const each of growing) {
        each.state = this.extend(each.state, each.term.tokens.at(-depth)!);
        if (each.term.tokens.length === depth) this.longest[each.state] = each.term;
      }
      growing = growing.filter(({ term }) => term.tokens.length > depth);
    }
  }

  get isEmpty(): boolean {
    return this.edges.size === 0;
  }

  /** In order, without overlaps. */
  find(text: string): TermMatch<Value>[] {
    const matches: TermMatch<Value>[] = [];
    if (this.isEmpty) return matches;
    // No match crosses a token that no term has, so only the run of tokens since the last such is held.
    const run: number[] = [];
    const starts: number[] = [];
    const endRun = (end: number): void => {
      if (run.length === 0) return;
      starts.push(end);
      this.findInRun(run, starts, matches);
      run.length = starts.length = 0;
    };
    this.eachToken(text, (token, start) => {
      const id = this.tokenIds.get(token);
      if (id === undefined) return endRun(start);
      run.push(id);
      starts.push(start);
    });
    endRun(text.length);
    return matches;
  }

  private findInRun(run: readonly number[], starts: readonly number[], matches: TermMatch<Value>[]): void {
    const states = new Array<number>(run.length);
    for (let index = run.length - 1, state = ROOT; index >= 0; index--) {
      states[index] = state = this.follow(state, run[index]!);
    }
    for (let index = 0; index < run.length;) {
      const term = this.longest[states[index]!];
      const next = index + (term?.tokens.length ?? 1);
      if (term) matches.push({ start: starts[index]!, end: starts[next]!, value: term.value });
      index = next;
    }
  }

  private readTerms(terms: Iterable<readonly [string, Value]>): Term<Value>[] {
    const read: Term<Value>[] = [];
    let count = 0;
    for (const [term, value] of terms) {
      const tokens: number[] = [];
      this.eachToken(term.trim(), (token) => {
        if (!this.tokenIds.has(token)) this.tokenIds.set(token, this.tokenIds.size);
        tokens.push(this.tokenIds.get(token)!);
      });
      count += tokens.length;
      if (count > MAX_TOKENS) {
        throw new GatewayError(
          'body_too_large',
          'The terms are too long, taken together. Send fewer or shorter terms.',
        );
      }
      if (tokens.length > 0) read.push({ tokens, value });
    }
    return read;
  }

  private extend(state: number, token: number): number {
    const known = this.edges.get(this.edgeKey(state, token));
    if (known !== undefined) return known;
    const fallback = state === ROOT ? ROOT : this.follow(this.fallbacks[state]!, token);
    const added = this.fallbacks.push(fallback) - 1;
    this.longest.push(this.longest[fallback]);
    this.edges.set(this.edgeKey(state, token), added);
    return added;
  }

  private follow(state: number, token: number): number {
    for (; ; state = this.fallbacks[state]!) {
      const next = this.edges.get(this.edgeKey(state, token));
      if (next !== undefined || state === ROOT) return next ?? ROOT;
    }
  }

  private edgeKey(state: number, token: number): number {
    return state * this.tokenIds.size + token;
  }

  private eachToken(text: string, visit: (token: string, start: number) => void): void {
    eachToken(text, (token, start) => visit(token === ' ' ? token : this.normalize(token), start));
  }
}

/** A token is a word of a script with spaces, a run of white space (given as one space), or any other single character. */
export function eachToken(text: string, visit: (token: string, start: number) => void): void {
  for (let start = 0, end; start < text.length; start = end) {
    SPACES.lastIndex = WORD_END.lastIndex = start;
    if (SPACES.test(text)) {
      end = SPACES.lastIndex;
      visit(' ', start);
      continue;
    }
    WORD_END.test(text);
    end = Math.max(WORD_END.lastIndex, start + (text.codePointAt(start)! > 0xffff ? 2 : 1));
    visit(text.slice(start, end), start);
  }
}

interface Term<Value> {
  tokens: number[];
  value: Value;
}
