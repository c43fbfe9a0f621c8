import { isSound, type Turn, visibleText } from './turns.js';

// A passage is the turns over which one sentence runs. Words drift from their times as it grows, so it has an end.
const MOST_TURNS = { punctuated: 12, unpunctuated: 4 };
const LONGEST_PAUSE_SECONDS = { lowerCase: 8, otherwise: 2 };
const LONGEST_OVERLAP_SECONDS = 0.5;

const SENTENCE_END = /(?:[.!?…。！？।؟۔።։]|--|—)["'”’»」』)\]]{0,3}$/;
const TRAILS_OFF = /(?:\.\.\.|…|--|—)$/;
const ABBREVIATION = /(?:^|\s)(?:Mrs?|Ms|Dr|St|Prof)\.$/;
const LOWER_CASE = /^[.…"'“‘¿¡\s]{0,5}\p{Ll}/u;
const COMMA = /[,，、،]$/;
/** It must stay within the times of its own cue. */
const INLINE_TIME = /<\d[\d:.]{4,14}>/;

const endingOf = (turn: Turn): string => visibleText(turn.lines.at(-1)!).slice(-8);

export function findPassages(turns: readonly Turn[]): Turn[][] {
  // Lyrics, machine transcripts and most Chinese subtitles have no full stops, so their lack says nothing.
  const isPunctuated = turns.filter((turn) => SENTENCE_END.test(endingOf(turn))).length >= turns.length / 10;
  const passages: Turn[][] = [];
  const lastOfTrack: Turn[][] = [];
  for (const turn of turns) {
    const passage = lastOfTrack[turn.track];
    if (passage && continues(passage, turn, isPunctuated)) passage.push(turn);
    else passages.push((lastOfTrack[turn.track] = [turn]));
  }
  return passages;
}

function continues(passage: readonly Turn[], next: Turn, isPunctuated: boolean): boolean {
  const last = passage.at(-1)!;
  if (passage.length >= MOST_TURNS[isPunctuated ? 'punctuated' : 'unpunctuated']) return false;
  if (next.cue === last.cue || next.hasNewSpeaker || (next.voice && next.voice !== passage[0]!.voice)) return false;
  const texts = [last, next].map(({ lines }) => lines.join(' '));
  if (texts.some((text) => isSound(text) || INLINE_TIME.test(text))) return false;

  const ending = endingOf(last);
  const isLowerCase = LOWER_CASE.test(visibleText(next.lines[0]!));
  const pause = next.cue.from - last.cue.to;
  const longestPause = LONGEST_PAUSE_SECONDS[isLowerCase ? 'lowerCase' : 'otherwise'];
  if (!(pause >= -LONGEST_OVERLAP_SECONDS && pause <= longestPause)) return false;
  if (SENTENCE_END.test(ending)) return ABBREVIATION.test(ending) || (TRAILS_OFF.test(ending) && isLowerCase);
  return isPunctuated || isLowerCase || COMMA.test(ending);
}
