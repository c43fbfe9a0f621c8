import type { MarkedText } from '../core/marks.js';
import type { About } from './briefs/about.js';
import type { Doubt } from './checks/findings.js';

export interface Remembered {
  translation: MarkedText;
  /** It was only translated after its marks were simplified, so each job that reuses it gets the same warning. */
  damaged?: boolean;
  /** Why it may be wrong. Never empty. */
  doubts?: Doubt[];
}

/** Another request is paying for the answer now. */
export class Claimed {
  constructor(readonly request: string) {}
}

/** What is already known, and need not be sent. Each answer is in the place of its question. */
export interface Recall {
  /** An entry for which `accepts` gives false counts as missing. */
  recall(
    from: string,
    to: string,
    texts: readonly MarkedText[],
    abouts?: readonly (About | undefined)[],
    accepts?: (found: Remembered, index: number) => boolean,
  ): Promise<(Remembered | Claimed | undefined)[]>;
  /** The language that was detected before for each group of texts: a sample, or a whole item. */
  recallLanguages(groups: readonly (readonly MarkedText[])[]): Promise<(string | Claimed | undefined)[]>;
}
