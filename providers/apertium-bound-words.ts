/* eslint-disable no-control-regex -- These stand for the blanks on the way through Apertium's HTML filters. */

// Apertium leaves a tag where it stood when it reorders words: "the <b>red</b> house" becomes "la <b>casa</b> roja".
// What it calls a wordbound blank, `[[1]]red[[/]]`, travels with its words, so a simple pair of tags is sent as one.

const TAG_OR_SIMPLE_PAIR =
  /(?<![\p{L}\p{N}])<g(\d+)>([\p{L}\p{N}](?:[^<&]*[\p{L}\p{N}])?)<\/g\1>(?![\p{L}\p{N}])|<\/?[gc]\d+>/gu;
const BOUND = /\x01([^\x02]*)\x02|\x03/g;

/** Binds each outermost pair that holds nothing but whole words. The paragraph must have no control characters. */
export function bindWords(paragraph: string): string {
  let depth = 0;
  return paragraph.replace(TAG_OR_SIMPLE_PAIR, (match, id: string | undefined, words: string) => {
    if (id === undefined) depth += match.startsWith('</') ? -1 : 1;
    return id === undefined || depth > 0 ? match : `\x01${id}\x02${words}\x03`;
  });
}

export function toBlanks(stream: string): string {
  return stream.replace(BOUND, (_match, id = '/') => `[[${id}]]`);
}

export function fromBlanks(stream: string): string {
  return stream.replace(/\\.|\[\[([\d; ]+|\/)\]\]/g, (match, id?: string) =>
    id === undefined ? match : id === '/' ? '\x03' : `\x01${id}\x02`,
  );
}

/** Puts each pair around all the words that came back bound to it. Undefined if one lost its words, or pairs now cross. */
export function unbindWords(answer: string, sent: string): string | undefined {
  const ids = [...sent.matchAll(BOUND)].flatMap(([, id]) => id ?? []);
  if (ids.length === 0) return answer;
  const pieces: string[] = [];
  const done = new Set<string>();
  let current: string | undefined;
  let depth = 0;
  // Each step is the text between two bound words, then the next one.
  const steps = answer.split(/\x01([^\x02]*)\x02([^\x03]*)\x03/);
  for (let index = 0; index < steps.length; index += 3) {
    const [between = '', id, word] = steps.slice(index, index + 3);
    for (const [tag] of between.matchAll(/<\/?[gc]\d+>/g)) depth += tag.startsWith('</') ? -1 : 1;
    if (id === current && !between.includes('<')) {
      pieces.push(between, word ?? '');
      continue;
    }
    pieces.push(current === undefined ? '' : `</g${current}>`, between);
    if (id === undefined) break;
    if (depth > 0 || done.has(id)) return undefined;
    done.add((current = id));
    pieces.push(`<g${id}>`, word!);
  }
  const unbound = pieces.join('');
  return done.size === ids.length && ids.every((id) => done.has(id)) && !/[\x01-\x03]/.test(unbound)
    ? unbound
    : undefined;
}
