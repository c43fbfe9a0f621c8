const SENTENCE_END = /[.!?…।؟۔]["'”’»)\]]{0,3}(?=\s|$)|[。！？]/g;
const CLOSED = /[.!?…।؟۔。！？]["'”’»)\]」』]{0,3}$/;
/** A paragraph's share of the whole differs between languages, but seldom by this factor and this many characters. */
const FAR_FACTOR = 1.6;
const FAR_CHARACTERS = 32;
/** With a sentence more or fewer, this much is enough to tell. */
const NEAR_FACTOR = 1.15;

/** How an answer differs from its source. `gain` is 1 if it seems to hold another's words, and -1 if it lacks its own. */
interface Difference {
  gain: number;
  far: boolean;
  sentences: number;
  /** The source ends a sentence, and the answer does not. */
  leftOpen: boolean;
}

/**
 * Only blank lines separate the paragraphs of a plain element, so an engine that moves one gives words to the
 * wrong paragraph and keeps the count. That shows as one paragraph's gain and another's loss. Gives the indexes in doubt.
 */
export function misalignedParagraphs(sources: readonly string[], answers: readonly string[]): Set<number> {
  const ratio = totalLength(answers) / totalLength(sources);
  const differences = sources.map((source, index) => compare(source, answers[index]!.trim(), ratio));
  // A missing full stop is no evidence if the engine, or the language, ends no paragraph with one.
  const closes = answers.some((answer) => CLOSED.test(answer.trim()));
  const doubtful = new Set<number>();

  for (let index = 1; index < differences.length; index++) {
    const [one, next] = [differences[index - 1]!, differences[index]!];
    const cutInSentence = closes && one.leftOpen && one.sentences + next.sentences >= 0;
    if (cutInSentence || one.gain * next.gain < 0) doubtful.add(index - 1).add(index);
  }

  // Two paragraphs joined in one place and one split in another: all between them are one place off.
  const far = differences.flatMap(({ far, gain }, index) => (far ? [{ gain, index }] : []));
  if (far.some(({ gain }) => gain > 0) && far.some(({ gain }) => gain < 0)) {
    const last = Math.min(far.at(-1)!.index + 1, sources.length - 1);
    for (let index = Math.max(far[0]!.index - 1, 0); index <= last; index++) doubtful.add(index);
  }
  return doubtful;
}

function compare(source: string, answer: string, ratio: number): Difference {
  const expected = source.length * ratio;
  const direction = Math.sign(answer.length - expected);
  const factor = Math.max(answer.length / expected, expected / answer.length);
  const sentences = countSentences(answer) - countSentences(source);
  const agrees = Math.sign(sentences) === direction;
  const far = factor > FAR_FACTOR && (agrees || Math.abs(answer.length - expected) >= FAR_CHARACTERS);
  return {
    gain: far || (agrees && factor > NEAR_FACTOR) ? direction : 0,
    far,
    sentences,
    leftOpen: CLOSED.test(source) && !CLOSED.test(answer),
  };
}

function countSentences(text: string): number {
  return text.match(SENTENCE_END)?.length ?? 0;
}

function totalLength(texts: readonly string[]): number {
  return texts.reduce((sum, text) => sum + text.trim().length, 0);
}
