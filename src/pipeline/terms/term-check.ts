import { matchLanguage } from '../../core/languages.js';
import { proseOf, type MarkedText } from '../../core/marks.js';
import { TermFinder, type TermPair } from './find-terms.js';
import { holdsTerm } from './holds-term.js';

export interface TermWarning {
  code: 'term_missing' | 'glossary_language';
  message: string;
}

/** Each one is looked for in the whole translation, and a segment may be very long. */
const MAX_CHECKED_TERMS = 50;

/**
 * Compares finished translations with the glossary of one target. An engine that cannot be told of terms is given an
 * inflected one such as `carts` to translate as it likes, since the glossary's `cesta` in its place would be wrong too.
 */
export class TermCheck {
  private readonly finders = new Map<string | undefined, TermFinder>();

  /** `language` is that of the source terms, if they come from a glossary that says so. */
  constructor(
    private readonly pairs: Record<string, string> | undefined,
    private readonly to: string,
    private readonly language?: string,
  ) {}

  /** With `wasTold`, a language model was given the terms, so more entries would not help. */
  warningsFor(segment: MarkedText, translation: MarkedText, from: string | undefined, wasTold = false): TermWarning[] {
    if (!this.pairs) return [];
    const { language = from, to } = this;
    const found = this.finderFor(language).find(proseOf(segment));
    if (found.length === 0) return [];
    if (from !== undefined && matchLanguage(from, [language!]) === undefined) {
      const message = `This was detected as ${from}, but has "${found[0]!.source}" of a glossary for ${language}. Check that the term is meant.`;
      return [{ code: 'glossary_language', message }];
    }
    const prose = proseOf(translation);
    const distinct = [...new Map(found.map((term) => [term.target, term])).values()].slice(0, MAX_CHECKED_TERMS);
    const missing = distinct.find(({ target }) => !prose.includes(target) && !holdsTerm(prose, target, to));
    return missing ? [missingTerm(missing, proseOf(segment).slice(missing.start, missing.end), wasTold)] : [];
  }

  private finderFor(language: string | undefined): TermFinder {
    if (!this.finders.has(language)) this.finders.set(language, new TermFinder(this.pairs!, language));
    return this.finders.get(language)!;
  }
}

function missingTerm({ source, target }: TermPair, written: string, wasTold: boolean): TermWarning {
  const cure = wasTold || written === source ? '' : ` To enforce it, add "${written}" to the glossary.`;
  const message = `The translation of "${written}" is no form of "${target}", which the glossary has for "${source}".${cure}`;
  return { code: 'term_missing', message };
}
