import { AnswerList } from '../../src/pipeline/checks/answer-list.js';

/** The answers of a job from English, as `checkJob` takes them. Each text is an item of its own. */
export function answersOf(pairs: readonly { text: string; translation: string; earlier?: string[] }[]): AnswerList[] {
  const list = new AnswerList('en');
  for (const [item, { text, translation, earlier }] of pairs.entries())
    list.add({ item, text }, { key: text, translation, earlier });
  return [list];
}
