import { canonicalLanguage } from '../../core/languages.js';
import { faultOf } from '../check-correction.js';
import type { LanguagePair } from '../languages.js';
import type { NewCorrection } from '../stored-correction.js';

export interface ImportOptions extends Partial<LanguagePair> {
  author?: string;
  overwrite?: boolean;
  charset?: string;
}

/** What one unit of a file comes to. */
export interface UnitReading {
  line: number;
  corrections: NewCorrection[];
  problems: string[];
  /** Nobody changed or approved it. */
  isUnreviewed?: boolean;
}

/** The reading of a unit, or of a stretch of the file, that gives nothing. */
export function refusal(line: number, problem: string): UnitReading {
  return { line, corrections: [], problems: [problem] };
}

/** Adds a correction to its unit's reading, or else the reason why it is none. */
export function addTo(reading: UnitReading, correction: NewCorrection): void {
  const { from, to } = correction;
  const fault = from === to ? `Both its texts are in ${to}.` : faultOf(correction)?.message;
  if (fault === undefined) reading.corrections.push(correction);
  else reading.problems.push(`From ${from} to ${to}: ${fault}`);
}

/** Why a tag in a file cannot be used, if it cannot. */
export function faultOfTag(tag: string | undefined, role: string): string | undefined {
  if (!tag) return `${role} names no language.`;
  return canonicalLanguage(tag) === undefined
    ? `${role} is in "${tag.slice(0, 40)}", which is not a language.`
    : undefined;
}
