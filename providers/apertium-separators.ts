/**
 * Apertium takes these signs for spaces and moves words across them: "red/green house" becomes "casa/verde roja". It
 * moves nothing across a word that it does not know, so one is put before each sign that stands between words.
 */
const SEPARATOR = String.raw`(?:[/\\|+=•—←-⇿]|&amp;|&gt;)`;
/** Apertium leaves a web address alone, unless something divides it. */
const TAG_OR_ADDRESS = String.raw`<[^>]*>|(?:https?://|www\.)[^\s<]*`;
const BEFORE_SEPARATOR = new RegExp(
  String.raw`(${TAG_OR_ADDRESS})|(?<=[\p{L}\p{M}>])(?= ?${SEPARATOR} ?[\p{L}<])`,
  'gu',
);
const UNKNOWN_WORD = 'zxqzxq';
const FENCE = new RegExp(` ?${UNKNOWN_WORD}`, 'gi');

export function addFences(markup: string): string {
  if (markup.search(FENCE) >= 0) return markup;
  return markup.replace(BEFORE_SEPARATOR, (_match, whole: string | undefined) => whole ?? ` ${UNKNOWN_WORD}`);
}

export function removeFences(answer: string, source: string): string {
  return source.search(FENCE) >= 0 ? answer : answer.replace(FENCE, '');
}
