import { decodeHTMLStrict } from 'entities';
import { hasMarks, tokenize, unescapeText, type Mark, type MarkedText, type Token } from '../../core/marks.js';
import { misalignedParagraphs } from '../replies/alignment.js';

export type FormName = 'markup' | 'plain';

/** How marked text is written for an engine, and how the engine's answer is read. */
export interface Form {
  encode(text: MarkedText): string;
  /** Marks are found by their number in `marks`. Undefined if the answer holds a mark or a tag that was not sent. */
  decode(answer: string, marks: ReadonlyMap<number, Mark>): Token[] | undefined;
  /** When several pieces share an array element, each is put between the first two, and the third separates them. */
  bundling: { open: string; close: string; separator: string };
  unbundle(answer: string): string[];
}

// Engines change a tag's case, pad it, give it attributes, and write <x1/> as <x1></x1>.
const TAG = /<\s?(\/?)\s?[gxoc]\s?(\d+)(?:\s[^<>]{0,200}|\/\s?)?>|<\/?[a-z][^<>]{0,200}>/gi;
// They pad braces too, and make them full-width for Chinese and Japanese.
const BRACED = /[{｛]\s?([/／]?)\s?(\d+)\s?[}｝]|<\/?[gxoc]\d+\/?>/gi;

const markup: Form = {
  encode: (text) => text,
  decode: (answer, marks) => readTokens(answer, TAG, marks, decodeHTMLStrict),
  bundling: { open: '<p>', close: '</p>', separator: '' },
  unbundle(answer) {
    const stretches = answer.split(/<(\/?)p(?:\s[^<>]{0,200})?>/i);
    const paragraphs: string[] = [];
    // Each paragraph is four entries: the text before it, an opening tag, its text and a closing tag.
    for (let index = 0; index < stretches.length; index += 4) {
      const [outside, opening, text, closing] = stretches.slice(index, index + 4);
      if (outside!.trim() !== '' || (opening !== undefined && (opening !== '' || closing !== '/'))) return [];
      if (text !== undefined) paragraphs.push(text);
    }
    return paragraphs;
  },
};

const plain: Form = {
  encode(text) {
    if (!hasMarks(text)) return unescapeText(text);
    const write = (token: Token): string =>
      typeof token === 'string' ? token : `{${token.kind === 'close' ? '/' : ''}${token.id}}`;
    return tokenize(text).map(write).join('');
  },
  decode: (answer, marks) => readTokens(answer, BRACED, marks, (text) => text),
  bundling: { open: '', close: '', separator: '\n\n' },
  unbundle: (answer) => answer.trim().split(/\n\s*\n/),
};

export const FORMS: Record<FormName, Form> = { markup, plain };

/** One array element that carries all of `encoded`. */
export function bundle(encoded: readonly string[], { bundling }: Form): string {
  if (encoded.length === 1) return encoded[0]!;
  return encoded.map((text) => bundling.open + text + bundling.close).join(bundling.separator);
}

/** The answer to each of the texts that shared an element. Undefined where it cannot be told from the others. */
export function unbundle(answer: string, texts: readonly MarkedText[], form: Form): (string | undefined)[] {
  const answers = form.unbundle(answer);
  if (answers.length !== texts.length) return texts.map(() => undefined);
  if (form !== plain) return answers;
  const doubtful = misalignedParagraphs(
    texts.map((text) => plain.encode(text)),
    answers,
  );
  return answers.map((each, index) => (doubtful.has(index) ? undefined : each));
}

/** A plain answer without the marks that the engine made up. What the source itself says in that shape is text. */
export function withoutInventedMarks(answer: string, sent: string): string {
  let genuine: Set<string> | undefined;
  return answer.replace(BRACED, (match) => {
    genuine ??= new Set(sent.toLowerCase().match(BRACED));
    return genuine.has(match.toLowerCase()) ? match : '';
  });
}

function readTokens(
  answer: string,
  pattern: RegExp,
  marks: ReadonlyMap<number, Mark>,
  readText: (text: string) => string,
): Token[] | undefined {
  const tokens: Token[] = [];
  let position = 0;
  pattern.lastIndex = 0;
  for (let match = pattern.exec(answer); match; match = pattern.exec(answer)) {
    const mark = marks.get(Number(match[2]));
    if (!mark) return undefined;
    if (match.index > position) tokens.push(readText(answer.slice(position, match.index)));
    position = match.index + match[0].length;
    if (!match[1]) tokens.push(mark);
    else if (mark.kind === 'open') tokens.push({ kind: 'close', letter: mark.letter, id: mark.id });
  }
  if (position < answer.length) tokens.push(readText(answer.slice(position)));
  return tokens;
}
