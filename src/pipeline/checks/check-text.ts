import { isFault, type Doubt, type Fault, type Finding } from './findings.js';
import { checkCharacters, checkPlaceholders } from './inventions.js';
import { checkLanguage } from './language.js';
import { checkLength } from './length.js';
import { checkLoops } from './loops.js';
import { checkNumbers } from './numbers.js';
import type { Pair } from './pair.js';
import type { Profile } from './profile.js';
import { checkRemarks } from './remarks.js';

export type Check = (source: Profile, translation: Profile, pair: Pair) => Finding | undefined;

/** The first fault is the one that is reported, so the causes come before the length, which is their symptom. */
export const CHECKS: readonly Check[] = [
  checkCharacters,
  checkPlaceholders,
  checkRemarks,
  checkLoops,
  checkLength,
  checkLanguage,
  checkNumbers,
];

/** The first fault of one translation, or else its doubts, or undefined if nothing speaks against it. */
export function checkText(
  source: Profile,
  translation: Profile,
  pair: Pair,
  checks = CHECKS,
): Fault | Doubt[] | undefined {
  let doubts: Doubt[] | undefined;
  for (const check of checks) {
    const finding = check(source, translation, pair);
    if (finding === undefined) continue;
    if (isFault(finding)) return finding;
    if (!doubts?.includes(finding)) (doubts ??= []).push(finding);
  }
  return doubts;
}
