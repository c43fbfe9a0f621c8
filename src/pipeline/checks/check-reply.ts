import { groupBy } from '../../core/group-by.js';
import type { MarkedText } from '../../core/marks.js';
import { CHECKS, checkText } from './check-text.js';
import type { Doubt, Fault } from './findings.js';
import { findMisplaced } from './misplaced.js';
import { pairOf } from './pair.js';
import { profileOf } from './profile.js';
import { findSameAnswers } from './same-answers.js';

export interface Answered {
  text: MarkedText;
  translation: MarkedText;
  /** As given, or as detected. */
  from: string | undefined;
}

/** What only the other answers show. Those that are `shared` with different texts cannot all be right. */
export type Suspicion = 'shared' | 'perhapsShared' | 'misplaced';

/** What is found in the answers of one reply, by their places in it. A good reply leaves both empty. */
export interface ReplyFindings {
  /** What is wrong with an answer by itself. */
  own: Map<number, Fault | Doubt[]>;
  among: Map<number, Suspicion>;
}

export function checkReply(
  answers: readonly Answered[],
  to: string,
  provider?: { type: string },
  checks = CHECKS,
): ReplyFindings {
  const findings: ReplyFindings = { own: new Map(), among: new Map() };
  // "Thank you" and "Merci" rightly have one answer, so only texts in one language are compared.
  for (const [from, places] of groupBy(answers.keys(), (index) => answers[index]!.from)) {
    const pair = pairOf(from, to, provider);
    const texts = places.map((place) => answers[place]!.text);
    const answered = places.map((place) => answers[place]!.translation);
    const [sources, translations] = [texts.map(profileOf), answered.map(profileOf)];
    for (let index = 0; index < places.length; index++) {
      const found = checkText(sources[index]!, translations[index]!, pair, checks);
      if (found) findings.own.set(places[index]!, found);
    }
    if (places.length < 2) continue;
    for (const index of findMisplaced(sources, translations, pair.growth))
      findings.among.set(places[index]!, 'misplaced');
    for (const { indexes, certain } of findSameAnswers(texts, answered))
      for (const index of indexes) findings.among.set(places[index]!, certain ? 'shared' : 'perhapsShared');
  }
  return findings;
}
