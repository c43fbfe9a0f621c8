import { joinsWithoutSpace } from '../kit/segments/wrapping.js';
import { MARKUP, nameOf, pairedTagsIn, TAG } from './cue-text.js';
import type { Cue, Line } from './cues.js';

/** What one speaker says in one cue. Its dash, its voice and the tags around all of it are outside `start` and `end`. */
export interface Turn {
  cue: Cue;
  start: number;
  end: number;
  /** Each with its own tags, but not those around all of them. */
  lines: string[];
  /** What stands between two lines: a line end, and the tags of a file that repeats them on each line. */
  lineBreak: string;
  /** It opens with a dash or a name. */
  hasNewSpeaker: boolean;
  voice?: string;
  /** In a file that has each cue in two scripts, which of them this is in. */
  track: number;
}

const LEAD = new RegExp(
  String.raw`(?:(?!</)(?:${TAG})|\s|[-‐–—](?![-\d])|>>|&gt;&gt;|[♪♫]|&lrm;|&rlm;|[\u200E\u200F\u202A\u202B])`,
  'y',
);
const TRAIL = /(?:<\/[A-Za-z]{1,20}>|\{\\[^{}]{1,20}\}|[\s♪♫\u202C])$/;
const DASH = /[-‐–—]|>>|&gt;&gt;/;
const VOICE = /<v[\s.][^<>]*>/;
const NAME = /^[[(]?\p{Lu}[\p{Lu}\d .'’-]{0,30}[\])]?:\s/u;
const SOUND = /^(?:\[[^[\]]*\]|\([^()]*\)|（[^（）]*）)$/;
const NOT_LATIN = /(?![\p{sc=Latin}\p{sc=Common}\p{sc=Inherited}])\p{L}/u;
/** WebVTT also carries data for scripts, and the places of thumbnails. */
const DATA = /^\s*(?:\{\s*(?:"|$)|\[\s*(?:[{"]|$)|\S+\.(?:jpe?g|png|webp)(?:[?#]\S*)?\s*$)/;
const MOST_AFFIXES = 40;

export function visibleText(text: string): string {
  return text.replace(MARKUP, '').trim();
}

/** A description such as `[applause]`, which is no part of a sentence. */
export function isSound(text: string): boolean {
  return SOUND.test(visibleText(text));
}

/** Lines or turns as one line. */
export function joinLines(lines: readonly string[]): string {
  const joins = (index: number): boolean =>
    index === 0 || joinsWithoutSpace(visibleText(lines[index - 1]!).at(-1), visibleText(lines[index]!)[0]);
  return lines.map((line, index) => (joins(index) ? line : ` ${line}`)).join('');
}

export function findTurns(cues: readonly Cue[], lineEnd: string): Turn[] {
  const scriptOf = ({ text }: Line): number => Number(NOT_LATIN.test(text));
  const inTwoScripts = cues.filter(({ lines }) => lines.some((line) => scriptOf(line) !== scriptOf(lines[0]!)));
  const trackOf = inTwoScripts.length > cues.length / 2 ? scriptOf : (): number => 0;

  return cues.flatMap((cue) => {
    if (cue.lines.length === 0 || DATA.test(cue.lines[0]!.text)) return [];
    const groups: Line[][] = [];
    for (const line of cue.lines) {
      const last = groups.at(-1)?.at(-1);
      if (last && trackOf(last) === trackOf(line) && goesOn(last, line, lineEnd)) groups.at(-1)!.push(line);
      else groups.push([line]);
    }
    return groups.flatMap((lines) => turnOf(cue, lines, lineEnd, trackOf(lines[0]!)) ?? []);
  });
}

function goesOn(last: Line, line: Line, lineEnd: string): boolean {
  if (line.start > last.start + last.text.length + lineEnd.length) return false;
  const lead = leadOf(line.text).join('');
  const rest = line.text.slice(lead.length);
  if (DASH.test(visibleText(lead)) || VOICE.test(lead) || /[♪♫]/.test(lead) || NAME.test(rest)) return false;
  return [rest, peel(last.text)[1]].every((words) => visibleText(peel(words)[1]) && !isSound(words));
}

function leadOf(text: string): string[] {
  const lead: string[] = [];
  LEAD.lastIndex = 0;
  for (let match = LEAD.exec(text); match && lead.length < MOST_AFFIXES; match = LEAD.exec(text)) lead.push(match[0]);
  return lead;
}

function trailOf(text: string): string[] {
  const trail: string[] = [];
  for (let end = text.length; trail.length < MOST_AFFIXES; end -= trail[0]!.length) {
    const match = TRAIL.exec(text.slice(Math.max(0, end - 30), end));
    if (!match) break;
    trail.unshift(match[0]);
  }
  return trail;
}

/** What surrounds the words. A tag whose partner is among the words belongs to them. */
function peel(text: string): [lead: string, words: string, trail: string] {
  const lead = leadOf(text);
  const trail = trailOf(text.slice(lead.join('').length));
  const words = (): string => text.slice(lead.join('').length, text.length - trail.join('').length);
  const [opened, closed] = unpairedNames(words());
  const first = lead.findIndex((affix) => closed.includes(nameOf(affix)!));
  if (first >= 0) lead.length = first;
  trail.splice(0, trail.findLastIndex((affix) => opened.includes(nameOf(affix)!)) + 1);
  return [lead.join(''), words(), trail.join('')];
}

function unpairedNames(text: string): [opened: string[], closed: string[]] {
  const [opened, closed]: [string[], string[]] = [[], []];
  const paired = pairedTagsIn(text);
  for (const { 0: tag, index } of text.matchAll(MARKUP)) {
    const name = nameOf(tag);
    if (name && !paired.has(index)) (tag[1] === '/' ? closed : opened).push(name);
  }
  return [opened, closed];
}

function turnOf(cue: Cue, lines: readonly Line[], lineEnd: string, track: number): Turn | undefined {
  const [first, last] = [lines[0]!, lines.at(-1)!];
  const peeled = lines.map(({ text }) => peel(text));
  const [, [open, , close] = ['', '', '']] = peeled;
  const repeatsTags =
    close.includes('<') &&
    peeled.every(([lead, , trail], index) => (index ? lead === open : lead.endsWith(open)) && trail === close);
  const [lead, words, trail] = repeatsTags
    ? [peeled[0]![0], peeled.map(([, each]) => each).join('\n'), close]
    : lines.length === 1
      ? peeled[0]!
      : peel(lines.map(({ text }) => text.trim()).join('\n'));
  if (!visibleText(words)) return undefined;
  const isWhole = repeatsTags || lines.length === 1;
  const [indent, spaces] = isWhole ? [0, 0] : [first.text.search(/\S/), last.text.length - last.text.trimEnd().length];
  return {
    cue,
    start: first.start + indent + lead.length,
    end: last.start + last.text.length - spaces - trail.length,
    lines: words.split('\n'),
    lineBreak: repeatsTags ? close + lineEnd + open : lineEnd,
    hasNewSpeaker: DASH.test(visibleText(lead)) || /[♪♫]/.test(lead) || NAME.test(words),
    voice: VOICE.exec(lead)?.[0],
    track,
  };
}
