import { proseOf } from '../../core/marks.js';
import type { Finding } from './findings.js';
import type { Pair } from './pair.js';
import { profileOf, type Profile } from './profile.js';

const PROBE_LENGTH = 8;
const FEWEST_ROUNDS = 5;
const SMALLEST_LOOP = 30;

/** A loop is the same words many times in a row, where the source has nothing of the kind. */
export function checkLoops(source: Profile, translation: Profile, { growth }: Pair): Finding | undefined {
  const { text, size } = translation;
  if (size < SMALLEST_LOOP) return undefined;
  // An engine that is caught in a loop either stays in it to the end, or writes far too much.
  const isLong = size > 1.3 * source.size * growth;
  if (!isLong && !endsInRepeat(text)) return undefined;
  // No mark comes twice, so a repeat never runs over one.
  const loop = longestRepeat(text);
  if (loop.rounds < FEWEST_ROUNDS) return undefined;
  const looped = profileOf(loop.text.replace(/[<&]/g, ' '));
  if (looped.size < Math.max(SMALLEST_LOOP, size / 5) || (looped.scripts === 0 && size < 2 * source.size))
    return undefined;
  if (repeatsItself(proseOf(source.text), loop.rounds)) return undefined;
  const isLonger =
    size > (isMask(proseOf(text)) ? 3 : 1.3) * source.size * growth && text.length > 1.3 * source.text.length;
  return isLonger ? 'loop' : 'repetition';
}

/** A stand-in for an engine may write one letter for all, as in "xxx xxxxx", to show what was translated. */
export function isMask(prose: string): boolean {
  return new Set(prose.toLowerCase().match(/\p{L}/gu)).size === 1;
}

function endsInRepeat(text: string): boolean {
  const start = text.length - 2 * PROBE_LENGTH;
  return start > 0 && text.indexOf(text.slice(start, start + PROBE_LENGTH)) < start;
}

/** Takes a few characters at each tenth of the text, finds where they next occur, and follows that period both ways. */
function longestRepeat(prose: string): { text: string; rounds: number } {
  let longest = { text: '', rounds: 0 };
  for (let tenth = 0; tenth < 10; tenth++) {
    const at = Math.floor((prose.length * tenth) / 10);
    const period = prose.indexOf(prose.slice(at, at + PROBE_LENGTH), at + 1) - at;
    if (period <= 0) continue;
    let [start, end] = [at, at + period];
    while (start > 0 && prose[start - 1] === prose[start - 1 + period]) start--;
    while (end < prose.length && prose[end] === prose[end - period]) end++;
    const rounds = (end - start + 1) / period;
    if (rounds >= FEWEST_ROUNDS && end - start > longest.text.length)
      longest = { text: prose.slice(start, end), rounds };
  }
  return longest;
}

/** "No, no! No, NO, no!" is no exact repeat, but its translation may be one. */
function repeatsItself(prose: string, rounds: number): boolean {
  const letters = prose.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, ' ');
  if (Math.max(longestRepeat(prose).rounds, longestRepeat(letters).rounds) >= rounds / 3) return true;
  const words = letters.trim().split(' ');
  return words.length >= rounds / 2 && words.length >= 2.5 * new Set(words).size && words.length <= 4 * rounds;
}
