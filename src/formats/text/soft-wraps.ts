export interface Line {
  /** Offsets of the line's content, after any bullet or quotation marks. */
  start: number;
  end: number;
  text: string;
  /** A list's bullet or a heading's `#`, if the line has one. */
  bullet: string;
  quoteDepth: number;
}

/** Nobody wraps wider than this many columns: a longer line is a paragraph. */
const WIDEST_WRAP = 132;
const USUAL_WRAP = 80;

const NUMBERED = /^(?:\(?(?:\d{1,3}(?:\.\d{1,3}){0,4}|[a-z]|[ivx]{1,4})[.)]\s|[・①-⑳])/;
const TIME_OR_NICK = /^(?:\[\d|\d{1,2}:\d\d|\d{4}-\d\d-\d\d|<[\w-]{1,30}> )/;
const LABELLED = /^[\p{L}\d_.-]{1,30}(?: \p{Lu}[\p{L}.]{0,20})?(?:: |：| ?= ?)/u;
const TABULAR = /^[|+]|\t|^[-=_*~`]{3}/;
const SENTENCE_END = /[.!?…。！？।؟]["'”’»」』)_*]{0,3}$/;
const ABBREVIATION = /(?:^|\s)(?:Mrs?|Ms|Dr|St|Prof|\p{Lu})\.$/u;
const LOWER_CASE = /^["'“‘(_*]?\p{Ll}/u;
const UPPER_CASE = /^["'“‘(_*]?\p{Lu}/u;
const WIDE = /[\u1100-\u115F\u2E80-\uD7A3\uF900-\uFAFF\uFF00-\uFF60]/g;
const FIRST_WORD = /^[^\s\u2E80-\u9FFF]{0,40}/;

/**
 * For each line of a paragraph but the last, whether the break after it only wraps prose. A wrap shows in a line that
 * had no room for the next word, and in a sentence that goes on. Lists, addresses, verse and chat show neither.
 */
export function findSoftWraps(lines: readonly Line[]): boolean[] {
  if (lines.length < 2) return [];
  const widths = lines.map(({ text }) => columns(text));
  const widest = Math.max(...widths);
  const labelled = lines.map(({ text }) => LABELLED.test(text));
  const dialogue = labelled[0]! && labelled.includes(true, 1);
  const endsAsProse = lines.some(({ text }) => endsSentence(text)) || lines.at(-1)!.text.endsWith(':');
  const capitalised = lines.every(({ text }) => UPPER_CASE.test(text));

  const mayJoin = (index: number): boolean => {
    const [line, next] = [lines[index]!, lines[index + 1]!];
    if (next.bullet || line.bullet.startsWith('#') || line.quoteDepth !== next.quoteDepth) return false;
    if (widths[index]! > WIDEST_WRAP || (dialogue && labelled[index + 1])) return false;
    return !(
      NUMBERED.test(next.text) ||
      TIME_OR_NICK.test(next.text) ||
      TABULAR.test(next.text) ||
      TABULAR.test(line.text)
    );
  };
  const reach = (index: number): number => widths[index]! + 1 + FIRST_WORD.exec(lines[index + 1]!.text)![0].length;
  const goesOn = (index: number): boolean => {
    const { text } = lines[index]!;
    if (!LOWER_CASE.test(lines[index + 1]!.text) || reach(index) < 0.6 * Math.min(widest, USUAL_WRAP)) return false;
    return widths[index]! >= 50
      ? text.includes(' ')
      : endsAsProse && !endsSentence(text) && text.split(' ', 3).length === 3;
  };

  const joinable = lines.slice(1).map((_, index) => mayJoin(index));
  const continued = joinable.map((may, index) => may && goesOn(index));
  const flowing = continued.includes(true);
  return joinable.map((may, index) => {
    if (!may || continued[index]) return may;
    if (flowing) return widths[index]! >= 30 && reach(index) >= 0.85 * Math.min(widest, USUAL_WRAP);
    // Nothing but the layout to go by: the next word has a capital, or the script has none.
    const full = widths[index]! >= (capitalised ? 60 : 30) && reach(index) >= 0.9 * widest;
    return full && !endsSentence(lines[index]!.text) && (endsAsProse || (!capitalised && widths[index]! >= 60));
  });
}

function endsSentence(text: string): boolean {
  const ending = text.slice(-6);
  return SENTENCE_END.test(ending) && !ABBREVIATION.test(ending);
}

function columns(text: string): number {
  return text.length > WIDEST_WRAP ? text.length : text.length + (text.match(WIDE)?.length ?? 0);
}
