import { MARKUP, nameOf, pairedTagsIn } from './cue-text.js';
import { type Turn, visibleText } from './turns.js';
import { widthOf, type Word, wordsOf } from './words.js';

/** The columns of a line, by the custom of broadcasters. A Chinese character takes two. */
const USUAL_WIDTH = 42;
/** A line may be this much too long before a cue gets a third. */
const TOLERANCE = 1.25;
const PAUSE = /[,.;:!?…，、。；：！？،؛؟।]/;
/** How many columns further from its place a break may go to follow punctuation. */
const PULL = { line: 6, cue: 8, cueAfterPunctuation: 20 };
const MOST_OPEN_TAGS = 10;

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

/** The text of each turn of a passage: its share of the translation, in lines. */
export function layOut(translation: string, turns: readonly Turn[]): string[] {
  const words = wordsOf(translation);
  const widths = turns.map(({ lines }) => lines.map(widthOf));
  const pulls = turns.map(({ lines }) =>
    PAUSE.test(visibleText(lines.at(-1)!).slice(-1)) ? PULL.cueAfterPunctuation : PULL.cue,
  );
  // With fewer words than cues, a word stays on the screen for several.
  const shares =
    words.length < turns.length
      ? turns.map((_, index) => [words[Math.floor((index * words.length) / turns.length)]!])
      : divide(words, widths.map(sum), pulls);

  const balance = balancer(translation);
  let last: Word | undefined;
  let lastText = '';
  return turns.map((turn, index) => {
    const share = shares[index]!;
    if (share[0] === last) return lastText;
    const count = Math.min(lineCountOf(share, widths[index]!, turn), share.length);
    const lines = divide(share, Array<number>(count).fill(1), Array<number>(count).fill(PULL.line)).map(joinWords);
    const parts = turn.lineBreak.includes('<') ? lines : [lines.join(turn.lineBreak)];
    last = share[0];
    lastText = parts.map(balance).join(turn.lineBreak);
    return lastText;
  });
}

function lineCountOf(words: readonly Word[], sourceWidths: readonly number[], { cue }: Turn): number {
  const width = sum(words.map((word) => word.width));
  const room = sourceWidths.reduce((most, each) => Math.max(most, each), USUAL_WIDTH);
  const sharesCue = cue.lines.length > sourceWidths.length;
  const customary = Math.max(sourceWidths.length, sharesCue ? 1 : 2);
  const needed = Math.max(Math.min(Math.ceil(width / room), customary), Math.ceil(width / (room * TOLERANCE)));
  // An author who wraps narrowly has a reason, such as an upright screen.
  return Math.max(needed, width >= 0.8 * sum(sourceWidths) ? sourceWidths.length : 1);
}

/** As many runs of words as there are weights, none empty, and each about as wide as its weight says. */
function divide(words: readonly Word[], weights: readonly number[], pulls: readonly number[]): Word[][] {
  const scale = sum(words.map(({ width }) => width)) / Math.max(sum(weights), 1);
  let [from, widthBefore, ideal] = [0, 0, 0];
  return weights.map((weight, index) => {
    const remaining = weights.length - 1 - index;
    if (remaining === 0) return words.slice(from);
    ideal += weight * scale;
    const pull = Math.min(pulls[index]!, (Math.min(weight, weights[index + 1]!) * scale) / 2);
    let best = { to: from + 1, width: 0, cost: Infinity };
    for (let [to, width] = [from + 1, widthBefore]; to <= words.length - remaining; to++) {
      width += words[to - 1]!.width;
      const cost = Math.abs(width - ideal) - (PAUSE.test(words[to - 1]!.ending) ? pull : 0);
      if (cost < best.cost) best = { to, width, cost };
      if (width > ideal + pull) break;
    }
    const run = words.slice(from, best.to);
    [from, widthBefore] = [best.to, best.width];
    return run;
  });
}

function joinWords(words: readonly Word[]): string {
  return words.map(({ text, gap }, index) => (index > 0 ? gap + text : text)).join('');
}

/** Takes the parts of a text in order. No tag reaches from one cue into the next, so a pair is closed and opened again. */
function balancer(text: string): (part: string) => string {
  const paired = pairedTagsIn(text);
  const arePaired = Array.from(text.matchAll(MARKUP), ({ index }) => paired.has(index)).reverse();
  const open: string[] = [];
  return (part) => {
    const reopened = open.slice(0, MOST_OPEN_TAGS);
    for (const [tag] of part.matchAll(MARKUP)) {
      if (!arePaired.pop()) continue;
      if (tag[1] === '/') open.pop();
      else open.push(tag);
    }
    const closing = open.slice(0, MOST_OPEN_TAGS).map((tag) => `</${nameOf(tag)}>`);
    return reopened.join('') + part + closing.reverse().join('');
  };
}
