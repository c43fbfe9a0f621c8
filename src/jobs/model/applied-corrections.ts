import type { FoundCorrections } from '../../corrections/job-corrections.js';
import { isSameLanguage } from '../../core/languages.js';
import { countCharacters } from '../../core/limits.js';
import { unescapeText, type MarkedText } from '../../core/marks.js';
import { chooseCorrected, type Corrected } from '../../pipeline/corrected.js';
import { textKey, type Outcome } from '../../pipeline/part.js';

/** No piece's key begins so. An outcome with this alone says that there are others. */
const KEY_PREFIX = 'corrected ';

/**
 * The corrections that a job found for one target when it was planned. They are stored among its outcomes, so assembly
 * asks for none, and one that changes meanwhile makes the job send nothing twice.
 */
export class AppliedCorrections {
  /** How much of the segments that were asked for is a person's, with repeats counted once. */
  characters = 0;
  private readonly counted = new Set<Corrected>();

  private constructor(private readonly found?: (key: string) => Corrected[] | undefined) {}

  static of(found?: FoundCorrections): AppliedCorrections {
    return new AppliedCorrections(found?.size ? (key) => found.get(key) : undefined);
  }

  static among(outcomes: ReadonlyMap<string, Outcome>): AppliedCorrections {
    return new AppliedCorrections(
      outcomes.has(KEY_PREFIX) ? (key) => outcomes.get(KEY_PREFIX + key)?.corrected : undefined,
    );
  }

  /** `language` is that of the segment's item, if it is known. */
  for(segment: MarkedText, language: string | undefined): Corrected | undefined {
    const corrected = this.found && chooseCorrected(this.found(textKey(segment)), segment, language);
    if (!corrected || this.counted.has(corrected)) return corrected;
    this.counted.add(corrected);
    const texts =
      'translation' in corrected
        ? [segment]
        : corrected.recipe.slices.flatMap(({ text }, index) => (corrected.translations[index] === null ? [] : [text]));
    for (const text of texts) this.characters += countCharacters(unescapeText(text));
    return corrected;
  }
}

export function* outcomesOf(found: FoundCorrections): Generator<Outcome> {
  if (found.size > 0) yield { key: KEY_PREFIX };
  for (const [key, corrected] of found) yield { key: KEY_PREFIX + key, corrected };
}

/** Nothing detects the language of an item that corrections answer whole. It is theirs, if they agree. */
export class ImpliedLanguages {
  private readonly languages = new Map<number, string | undefined>();

  add(item: number, from: string): void {
    const known = this.languages.has(item) ? this.languages.get(item) : from;
    this.languages.set(item, known !== undefined && isSameLanguage(known, from) ? known : undefined);
  }

  of(item: number): string | undefined {
    return this.languages.get(item);
  }
}
