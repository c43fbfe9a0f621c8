import type { MarkedText } from '../../core/marks.js';
import type { AnyDocument } from '../../formats/document.js';
import { segmentWarnings } from '../../pipeline/checks/findings.js';
import { join } from '../../pipeline/cutting/recipe.js';
import { isInTarget, type Outcome } from '../../pipeline/part.js';
import { Resolver, type Resolved } from '../../pipeline/resolver.js';
import { TermCheck } from '../../pipeline/terms/term-check.js';
import { AppliedCorrections } from '../model/applied-corrections.js';
import { PieceMaker } from '../model/piece-maker.js';
import type { JobSource, JobSpec } from '../model/spec.js';

export interface SegmentTranslation {
  text: MarkedText;
  origin: 'machine' | 'memory' | 'person';
  warnings: { code: string; message: string }[];
  partlyCorrected?: true;
  /** The source language of the corrections that it has. */
  correctedFrom?: string;
}

export const ALREADY_IN_TARGET = {
  code: 'already_in_target',
  message:
    'This was detected as being in the target language already, and was left as it is. If it is not, give "from".',
};

/** Gives each segment of a job its translation into one target, from the job's corrections, glossary and outcomes. */
export class TargetTranslation {
  readonly resolver: Resolver;
  private readonly corrections: AppliedCorrections;
  private readonly maker: PieceMaker;
  private readonly termCheck: TermCheck;

  constructor(
    outcomes: Map<string, Outcome>,
    source: JobSource,
    private readonly spec: JobSpec,
    private readonly to: string,
    private readonly languageOf: (item: number) => string | undefined,
  ) {
    this.resolver = new Resolver(outcomes, spec, languageOf);
    this.corrections = AppliedCorrections.among(outcomes);
    this.maker = new PieceMaker(source, spec, to);
    this.termCheck = new TermCheck(source.glossary[to], to, spec.glossaries?.from);
  }

  /** Whether an item is in the target language already. */
  leaves(item: number): boolean {
    return isInTarget(this.languageOf(item), this.to, this.spec);
  }

  of(item: number, document: AnyDocument, index: number, segment: MarkedText): SegmentTranslation {
    const corrected = this.corrections.for(segment, this.languageOf(item));
    if (!corrected) return this.byMachine(item, document, index, segment);
    const correctedFrom = corrected.from;
    if ('translation' in corrected)
      return { text: corrected.translation, origin: 'person', warnings: [], correctedFrom };

    const rest: SegmentTranslation[] = [];
    const translations = corrected.recipe.slices.map(({ text }, at) => {
      const person = corrected.translations[at] ?? null;
      if (person === null) rest.push(this.byMachine(item, document, index, text));
      return person ?? rest.at(-1)!.text;
    });
    const warnings = new Map(rest.flatMap((each) => each.warnings).map((warning) => [warning.code, warning]));
    return {
      text: join(corrected.recipe, translations),
      origin: rest.every(({ origin }) => origin === 'memory') ? 'memory' : 'machine',
      warnings: [...warnings.values()],
      partlyCorrected: true,
      correctedFrom,
    };
  }

  /** `source` is the segment at `index`, or a stretch of it. */
  private byMachine(item: number, document: AnyDocument, index: number, source: MarkedText): SegmentTranslation {
    if (this.leaves(item)) return { text: source, origin: 'machine', warnings: [] };
    const { piece, onlyTerms, fill } = this.maker.make(item, document, index, source);
    const resolved: Resolved = onlyTerms ? { translation: piece.text } : this.resolver.resolve(piece);
    const text = fill(resolved.translation);
    const wasTold = resolved.doubts?.includes('term_missing');
    const ofTerms = this.termCheck.warningsFor(source, text, this.languageOf(item), wasTold);
    // Of two warnings about one term, the glossary's names it.
    const warnings = [...segmentWarnings(resolved).filter(({ code }) => code !== ofTerms[0]?.code), ...ofTerms];
    return { text, origin: resolved.recalled ? 'memory' : 'machine', warnings };
  }
}
