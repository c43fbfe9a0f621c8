/** Why a translation may be wrong. It is kept, with a warning of this code. The codes are stored, so they never change. */
const DOUBTS = {
  untranslated: 'The translation is the same as its source, or has a long stretch of it.',
  wrong_script: 'The translation is not in the script of the target language.',
  numbers_changed: 'The numbers in the translation are not those of its source.',
  odd_length: 'The translation is much shorter or longer than its source. Words may be missing or added.',
  misplaced: 'The translation may belong to another text.',
  commentary: 'The translation may hold a remark by the provider.',
} as const;

export type Doubt = keyof typeof DOUBTS;

export interface SegmentWarning {
  code: Doubt | 'marks_damaged';
  message: string;
}

const DAMAGE_MESSAGE =
  "The provider damaged this segment's tags or placeholders, so it was translated again in a safer form. They are all there; check its wording.";

/** What a reviewer should know of one segment's translation. */
export function segmentWarnings({
  damaged,
  doubts = [],
}: {
  damaged?: boolean;
  doubts?: readonly Doubt[];
}): SegmentWarning[] {
  const warnings: SegmentWarning[] = doubts.map((code) => ({ code, message: DOUBTS[code] }));
  if (damaged) warnings.push({ code: 'marks_damaged', message: DAMAGE_MESSAGE });
  return warnings;
}
