/** The language that was detected for one sample of an item. */
export interface Vote {
  item: number;
  language: string;
  weight: number;
}

/** Recorded for an item when the provider translated it without saying from what. */
export const LANGUAGE_NOT_REPORTED = '';

/** Each item's votes as they are stored, such as `en=120 es=40 `. */
export function writeVotes(votes: readonly Vote[]): Record<number, string> {
  const written: Record<number, string> = {};
  for (const { item, language, weight } of votes) written[item] = `${written[item] ?? ''}${language}=${weight} `;
  return written;
}

/** The language with the most weight. A tag without a weight was decided before the job began. */
export function countVotes(written: string): string {
  const votes = written
    .trim()
    .split(' ')
    .map((vote) => vote.split('='));
  return leadingLanguage(votes.map(([language, weight = 1]) => ({ language: language!, weight: Number(weight) })))
    .language;
}

export function leadingLanguage(votes: readonly Omit<Vote, 'item'>[]): Omit<Vote, 'item'> {
  const weights = new Map<string, number>();
  for (const { language, weight } of votes) weights.set(language, (weights.get(language) ?? 0) + weight);
  let leader = { language: LANGUAGE_NOT_REPORTED, weight: 0 };
  for (const [language, weight] of weights) {
    if (language !== LANGUAGE_NOT_REPORTED && weight > leader.weight) leader = { language, weight };
  }
  return leader;
}
