/** Why a translation is certainly wrong. It is never used, and the words are the reason in the job's error. */
export const FAULTS = {
  loop: 'Its answer repeats the same words over and over.',
  text_lost: 'Its answer lacks most of the text.',
  text_added: 'Its answer is many times as long as the text.',
  same_answer: 'It gave one answer for different texts.',
  refusal: 'It answered with a refusal instead of a translation.',
  invented_placeholder: 'Its answer has a placeholder that the text does not have.',
  bad_characters: 'Its answer has replacement or control characters that the text does not have.',
} as const;

/** Why a translation may be wrong. It is kept, with a warning of this code. The codes are stored, so they never change. */
const DOUBTS = {
  untranslated: 'The translation is the same as its source.',
  wrong_script: 'The translation is not in the script of the target language.',
  numbers_changed: 'The numbers in the translation are not those of its source.',
  odd_length: 'The translation is much shorter or longer than its source. Words may be missing or added.',
  repetition: 'The translation repeats itself where its source does not.',
  misplaced: 'The translation may belong to another text.',
  term_missing: 'The translation lacks a term of the glossary.',
  commentary: 'The translation may hold a remark by the provider.',
} as const;

export type Fault = keyof typeof FAULTS;
export type Doubt = keyof typeof DOUBTS;
export type Finding = Fault | Doubt;

export function isFault(finding: Finding): finding is Fault {
  return Object.hasOwn(FAULTS, finding);
}

export interface SegmentWarning {
  code: Doubt | 'marks_damaged';
  message: string;
}

const DAMAGE_MESSAGE =
  "The provider damaged this segment's tags or placeholders, so it was translated again, perhaps in pieces. They are all there; check its wording and word order.";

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
