import type { AnsweredPiece, AnswerList } from './answer-list.js';
import { findSameAnswers } from './same-answers.js';

export interface JobFindings {
  /** These cannot all be right, and are asked again. */
  wrong: AnsweredPiece[];
  doubtful: AnsweredPiece[];
}

/** Among more texts than this, a few synonyms are to be expected. */
const MOST_FOR_SYNONYMS = 2000;
/** The share of a job's texts that one answer must have for the job to fail over it. */
const CERTAIN_SHARE = 0.2;
/** Twice each for a provider and its fallback. */
const MOST_ANSWERS = 4;

/** Finds one answer for different texts among all of a target's, which no single reply may have shown. */
export function checkJob(answered: Iterable<AnswerList>): JobFindings {
  const findings: JobFindings = { wrong: [], doubtful: [] };
  for (const own of answered) {
    const { sources, outcomes } = own;
    const translations = outcomes.map(({ translation }) => translation!);
    const sharedBefore = (index: number): boolean => outcomes[index]!.earlier !== undefined;
    for (const { indexes, certain, ofSentences } of findSameAnswers(sources, translations, sharedBefore)) {
      const group = indexes.map((index) => own.at(index));
      const answers = group.reduce((most, { outcome }) => Math.max(most, outcome.earlier?.length ?? 0), 0);
      const isWrong = certain && (ofSentences || group.length >= CERTAIN_SHARE * sources.length);
      if (isWrong && answers < MOST_ANSWERS) findings.wrong = findings.wrong.concat(group);
      else if (certain || sources.length <= MOST_FOR_SYNONYMS)
        findings.doubtful = findings.doubtful.concat(
          group.filter(({ outcome }) => !outcome.doubts?.includes('misplaced')),
        );
    }
  }
  return findings;
}
