import { GatewayError } from '../../core/errors.js';
import type { JobSource, JobSpec } from '../model/spec.js';

type Glossaries = JobSource['glossary'];

const MAX_LANGUAGES = 1000;
const MAX_TERMS = 50_000;
/** Terms for "es" are stored and prepared once for each of "es-MX", "es-AR" and so on. */
const MAX_LENGTH_FOR_ALL_TARGETS = 50_000_000;
/** Target terms may come to so many times the source, beyond an allowance that spares short jobs the question. */
const MAX_GROWTH = 4;
const FREE_GROWTH = 1_000_000;

export function checkGivenGlossaries(given: Glossaries): void {
  const entries = Object.entries(given);
  if (entries.length > MAX_LANGUAGES) refuse(`"glossary" has more than ${MAX_LANGUAGES} languages.`);
  for (const [tag, terms] of entries) {
    if (Object.keys(terms).length > MAX_TERMS) refuse(`"glossary.${tag}" has more than ${MAX_TERMS} terms.`);
  }
}

export function checkAppliedGlossaries(byTarget: Glossaries): void {
  let length = 0;
  for (const terms of Object.values(byTarget)) {
    for (const [source, target] of Object.entries(terms)) length += source.length + target.length;
    if (length <= MAX_LENGTH_FOR_ALL_TARGETS) continue;
    refuse(
      `"glossary" has more than ${MAX_LENGTH_FOR_ALL_TARGETS} characters, counted once for each target. Send a job for each language.`,
    );
  }
}

/** Gives a function that is told the length of the target terms in each segment, and throws once they are too much. */
export function limitGrowth({ sourceCharacters, to }: JobSpec): (termsLength: number) => void {
  let left = FREE_GROWTH + MAX_GROWTH * sourceCharacters * to.length;
  return (termsLength) => {
    left -= termsLength;
    if (left >= 0) return;
    refuse(
      `The terms of "glossary" would make the text more than ${MAX_GROWTH} times as long. Look for a short, frequent term with a long translation.`,
    );
  };
}

function refuse(message: string): never {
  throw new GatewayError('invalid_request', message, { field: 'glossary' });
}
