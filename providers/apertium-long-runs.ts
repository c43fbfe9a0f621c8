/**
 * Apertium's analyser takes quadratic time over a long run without a space, and can drop most of it. The scripts that
 * are written without spaces all come after U+0E00.
 */
export const LONG_RUN = /[^\s<>\u0e00-\uffff]{256,}/g;
const WORD = /(?<![\p{L}\p{N}])(?:\p{Lu}?\p{Ll}{2,30}|\p{Lu}{2,30})(?![\p{L}\p{N}])/gu;
const WORD_START = /(?<=[^\p{L}\p{M}\p{N}&'])(?=\p{L})/gu;
const MIN_SHARE_OF_WORDS = 0.5;

/** Puts a tag, which Apertium takes for a space, between the words of a long run. What stays long is data, such as a hash. */
export function partWords(markup: string): string {
  return markup.replace(LONG_RUN, (run) => (isWords(run) ? run.replace(WORD_START, '<w/>') : run));
}

export function rejoinWords(markup: string): string {
  return markup.replace(/ ?<w\/> ?/g, '');
}

function isWords(run: string): boolean {
  const words = run.replace(/&\w+;/g, '&').match(WORD) ?? [];
  return words.join('').length >= MIN_SHARE_OF_WORDS * run.length;
}
