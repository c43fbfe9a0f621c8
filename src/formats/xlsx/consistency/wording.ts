import { WILDCARD } from '../formulas/criteria.js';
import type { Check } from './protect.js';
import { fold, numberRecogniser, type Phrase, type Term, type Terms } from './terms.js';

export type Refusal = 'merged' | 'diverged' | 'misread' | 'condition' | 'long';

const MAX_CELL_LENGTH = 32_767;
/** A column's name, a literal in a formula and a text that is looked up may have 255, with an operator such as `<>`. */
export const MAX_KEY_LENGTH = 253;

/** The texts of a workbook in one target language: the translations that are safe, and the old texts for the rest. */
export class Wording {
  readonly refused = new Map<Term, Refusal>();
  private readonly byText = new Map<string, string>();
  private readonly byTerm = new Map<Term, string>();

  constructor(
    private readonly terms: Terms,
    private readonly proposals: ReadonlyMap<Phrase, string>,
    checks: readonly Check[],
    target: string,
  ) {
    const isNumber = numberRecogniser(target);
    for (const term of terms.all()) {
      const refusal = this.agree(term) ?? this.misreading(term, isNumber);
      if (refusal) this.refuse(term, refusal);
    }
    const failed = checks.flatMap((check) => [...new Set(check((term) => this.byTerm.get(term) ?? term.text))]);
    for (const term of failed) this.refuse(term, 'condition');
    this.keepKeysApart();
  }

  get changesAnything(): boolean {
    return this.byTerm.size > 0;
  }

  /** What a text becomes, wherever it stands: in a formula, a filter or a stored result. */
  follow(text: string): string {
    const term = this.terms.find(text);
    const translation = term && this.byTerm.get(term);
    return translation === undefined ? text : (this.byText.get(text) ?? translation);
  }

  /** The same for a result that a formula has stored, which is a copy of a text only if it is spelled like one. */
  followCopy(text: string): string {
    return this.byText.has(text) ? this.follow(text) : text;
  }

  /** Whether the phrase's own translation is written. If not, `follow` gives its text. */
  accepts(phrase: Phrase): boolean {
    if (!this.byTerm.has(phrase.term) || !this.proposals.has(phrase)) return false;
    return !phrase.term.isWatched || this.proposals.get(phrase) === this.follow(phrase.text);
  }

  private refuse(term: Term, refusal: Refusal): void {
    if (this.byTerm.delete(term)) this.refused.set(term, refusal);
  }

  private agree(term: Term): Refusal | undefined {
    const { phrases, isWatched } = term;
    const sent = phrases.filter((phrase) => this.proposals.has(phrase));
    if (sent.every((phrase) => this.proposals.get(phrase) === phrase.text)) return undefined;
    sent.sort((one, other) => Number(other.isRich) - Number(one.isRich));
    const agreed = this.proposals.get(sent[0]!)!;
    const isShort = (term.isKey || term.isQuoted) && term.text.length <= MAX_KEY_LENGTH + 2;
    this.byTerm.set(term, agreed);
    for (const phrase of sent) {
      const own = this.proposals.get(phrase)!;
      if (own.length > (isShort ? MAX_KEY_LENGTH : MAX_CELL_LENGTH)) return 'long';
      const text =
        this.byText.get(phrase.text) ?? (!isWatched || own.toLowerCase() === agreed.toLowerCase() ? own : agreed);
      if (isWatched && phrase.isRich && text !== own) return 'diverged';
      this.byText.set(phrase.text, text);
    }
    if (isWatched && sent.length < phrases.length) return 'diverged';
    for (const { text, isCode } of phrases) if (isCode && !this.byText.has(text)) this.byText.set(text, text);
    return undefined;
  }

  private misreading(term: Term, isNumber: (text: string) => boolean): Refusal | undefined {
    const text = this.byTerm.get(term);
    if (text === undefined) return undefined;
    if (text.trim() === '' || (term.isCounted && isNumber(text))) return 'misread';
    const gains = (pattern: RegExp): boolean => pattern.test(text) && !pattern.test(term.text);
    return term.isKey && term.isCounted && (gains(WILDCARD) || gains(/^[=<>#]/)) ? 'misread' : undefined;
  }

  /** Of two keys with one translation, the later is left. That may be another's translation, which is then left too. */
  private keepKeysApart(): void {
    const keys = [...this.terms.all()].filter(({ isKey }) => isKey);
    const keyOf = (term: Term): string => fold(this.byTerm.get(term) ?? term.text);
    const owners = new Map(keys.filter((term) => keyOf(term) === term.key).map((term) => [term.key, term]));
    for (const term of keys) {
      const key = keyOf(term);
      if (!owners.has(key)) owners.set(key, term);
      for (let loser: Term | undefined = owners.get(key) === term ? undefined : term; loser;) {
        this.refuse(loser, 'merged');
        const displaced = owners.get(loser.key);
        owners.set(loser.key, loser);
        loser = displaced;
      }
    }
  }
}
