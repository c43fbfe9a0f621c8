const SPACE = 0x20;
const FIRST_CJK = 0x2e80;
const CJK = /[\u2E80-\u312F\u3190-\u9FFF\uF900-\uFAFF\uFF00-\uFF9F]/;
const NEVER_STARTS_LINE = /[\u3099-\u309A、。，．：；！？）」』】〉》ー々]/;

/** Folding and rewrapping take many times a text's size, so a longer paragraph is read in stretches. */
export const LONGEST_STRETCH = 250_000;
const WRAP_AFTER_SENTENCE = /(?<=[.!?。！？]["'”’)」]?)[\r\n]/;

/** The line wrap at which a huge paragraph is divided, if possible one that ends a sentence. Else 0. */
export function endOfStretch(text: string): number {
  if (text.length <= LONGEST_STRETCH) return 0;
  const rest = text.slice(LONGEST_STRETCH);
  const wrap = WRAP_AFTER_SENTENCE.exec(rest.slice(0, LONGEST_STRETCH)) ?? /[\r\n]/.exec(rest);
  return wrap ? LONGEST_STRETCH + wrap.index : 0;
}

/** Chinese and Japanese wrap anywhere, and the wrap stands for nothing. Korean uses spaces. */
export function joinsWithoutSpace(before = '', after = ''): boolean {
  return CJK.test(before) && CJK.test(after);
}

/**
 * Where a translation takes the source's line wraps: at the same spaces if it has as many, else at the nearest place
 * in proportion. Gives an ascending index into `translated` for each wrap, or -1 where no place is left.
 */
export function placeWraps(prose: string, wraps: readonly number[], translated: string, betweenCjk: boolean): number[] {
  const before = breakOpportunities(prose, betweenCjk);
  const after = breakOpportunities(translated, betweenCjk);
  let at = 0;
  return wraps.map((wrap) => {
    if (before.length === after.length) {
      while (before[at]! < wrap) at++;
      return before[at] === wrap ? after[at++]! : -1;
    }
    const ideal = (wrap * translated.length) / prose.length;
    while (Math.abs(after[at + 1]! - ideal) < Math.abs(after[at]! - ideal)) at++;
    return after[at++] ?? -1;
  });
}

function breakOpportunities(text: string, betweenCjk: boolean): number[] {
  const indexes: number[] = [];
  for (let index = 1; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code === SPACE) {
      // Of several spaces only the first, so that two wraps never make a blank line.
      if (text.charCodeAt(index - 1) !== SPACE) indexes.push(index);
    } else if (betweenCjk && code >= FIRST_CJK) {
      if (joinsWithoutSpace(text[index - 1], text[index]) && !NEVER_STARTS_LINE.test(text[index]!)) indexes.push(index);
    }
  }
  return indexes;
}
