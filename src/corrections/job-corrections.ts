import type { MarkedText } from '../core/marks.js';
import { inPages } from '../core/pages.js';
import { formatById, type FormatId } from '../formats/registry.js';
import type { Corrected } from '../pipeline/corrected.js';
import { textKey } from '../pipeline/part.js';
import { servesPair, type LanguagePair } from './languages.js';
import { findCorrections, type CorrectionIndex } from './matching/find-corrections.js';
import { fit } from './matching/fit.js';
import { fitAroundUnseen } from './matching/unseen-marks.js';

const SEGMENTS_PER_SEARCH = 500;

/** What was found for some segments, by the `textKey` of each. */
export type FoundCorrections = Map<string, Corrected[]>;

/** A tenant's corrections as one job sees them. It asks once which languages have any. */
export class JobCorrections {
  private languages: Promise<LanguagePair[]> | undefined;

  constructor(
    private readonly index: CorrectionIndex,
    private readonly readLanguages: () => Promise<LanguagePair[]>,
    /** A guess, which a caller may use to get on with its work while `find` is under way. */
    readonly areLikely: boolean,
  ) {}

  async existFor(from: string | undefined, targets: readonly string[]): Promise<boolean> {
    const languages = await (this.languages ??= this.readLanguages());
    return languages.some((pair) => targets.some((to) => servesPair(pair, from, to)));
  }

  async find(
    segments: Iterable<MarkedText>,
    { from, format }: { from?: string; format: FormatId },
    to: string,
  ): Promise<FoundCorrections> {
    const found: FoundCorrections = new Map();
    if (!(await this.existFor(from, [to]))) return found;
    const fitTo = formatById(format).hasBookmarks ? fitAroundUnseen : fit;
    for (const some of inPages(segments, SEGMENTS_PER_SEARCH)) {
      for (const [index, corrected] of await findCorrections(this.index, some, from, to, fitTo))
        found.set(textKey(some[index]!), corrected);
    }
    return found;
  }
}
