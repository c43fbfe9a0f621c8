import { checkRunLength } from '../limits.js';
import { type Decoded, firstMatch } from '../syntax.js';
import type { Step } from './run.js';
import { joinsWithoutSpace } from './wrapping.js';

const FOLDS = /[ \t\r\n\f]{2,}|[\t\r\n\f\xAD]/g;
// `FOLDS` halts at every space, so these two together rule it out in half the time.
const FOLDED_ALONE = /[\t\r\n\f\xAD]/;
const TWO_BLANKS = /[\0- ]{2}/;

/**
 * Makes a step's text what a reader sees, with wraps and indentation folded and soft hyphens gone, and notes where
 * the wraps were. The text stands in `decoded` at `from`.
 */
export function fold(step: Step, decoded: Decoded, from: number): void {
  const { text, syntax } = step;
  if (!FOLDED_ALONE.test(text) && !TWO_BLANKS.test(text)) return;
  let folded = '';
  let position = 0;
  for (let match = firstMatch(FOLDS, text); match; match = FOLDS.exec(text)) {
    const { 0: gap, index } = match;
    folded += text.slice(position, index);
    position = index + gap.length;
    if (gap.includes('\n') || gap.includes('\r')) {
      step.wraps ??= [];
      step.wraps.push(folded.length, decoded.sourceOffset(from + index), decoded.sourceOffset(from + position));
      checkRunLength(step.wraps.length / 3);
      if (!joinsWithoutSpace(text[index - 1], text[position])) folded += ' ';
    } else if (gap !== '\xAD') {
      folded += syntax.plain ? gap : ' ';
    }
  }
  step.text = folded + text.slice(position);
}
