import {
  escapeText,
  hasLetters,
  hasMarks,
  tokenize,
  writeTokens,
  type Mark,
  type MarkedText,
  type Token,
} from '../../core/marks.js';
import { FORMS, withoutInventedMarks, type FormName } from '../packing/forms.js';
import { restoreSpacing } from './spacing.js';

export type Verdict = { translation: MarkedText } | 'empty' | 'damaged';

const SIGN_OF_MARKUP = /[<&]/;
const LINE_BREAK = /[\n\v\f\r\x85\u2028\u2029]/;

/** Reads an engine's answer to one piece as untrusted text. Only a translation with the source's own marks passes. */
export function verify(source: MarkedText, answer: string, formName: FormName, to?: string): Verdict {
  const form = FORMS[formName];
  const sent = form.encode(source);
  if (answer === sent) return { translation: source };
  if (!hasMarks(source) && (formName === 'plain' || !SIGN_OF_MARKUP.test(answer))) {
    const text = oneLine(formName === 'plain' ? withoutInventedMarks(answer, sent) : answer).trim();
    return text === '' ? 'empty' : { translation: escapeText(text) };
  }

  const expected = tokenize(source);
  const marks = new Map<number, Mark>();
  for (const mark of marksOf(expected)) if (mark.kind !== 'close') marks.set(mark.id, mark);
  const tokens = form.decode(answer, marks)?.map((token) => (typeof token === 'string' ? oneLine(token) : token));
  if (!tokens) return 'damaged';
  if (!tokens.some(isVisible)) return 'empty';
  if (marks.size === 0) return { translation: writeTokens(tokens).trim() };
  if (!hasSameOutline(expected, tokens) && !sameStructure(expected, tokens)) return 'damaged';
  return { translation: writeTokens(restoreSpacing(expected, tokens, to)).trim() };
}

function oneLine(text: string): string {
  const lines = LINE_BREAK.test(text)
    ? text.replace(/[\s\x85]+/g, (space) => (LINE_BREAK.test(space) ? ' ' : space))
    : text;
  return lines.toWellFormed();
}

function isVisible(token: Token): boolean {
  return typeof token === 'string' && token.trim() !== '';
}

function marksOf(tokens: readonly Token[]): Mark[] {
  return tokens.filter((token) => typeof token !== 'string');
}

/** As most answers do, it has the very same marks in order, and words wherever the source has any. */
function hasSameOutline(source: readonly Token[], answer: readonly Token[]): boolean {
  return (
    source.length === answer.length &&
    source.every((token, index) => {
      const other = answer[index]!;
      if (typeof token === 'string') return isVisible(other);
      return typeof other !== 'string' && other.id === token.id && other.kind === token.kind;
    })
  );
}

/** Phrases may change places, as word order differs between languages; nothing else about the marks may. */
export function sameStructure(source: readonly Token[], answer: readonly Token[]): boolean {
  const expected = nestingOf(source, hasLetters)!;
  const actual = nestingOf(answer, isVisible);
  if (actual?.size !== expected.size) return false;
  for (const [id, { parent, filled }] of expected) {
    const found = actual.get(id)!;
    if (found.parent !== parent || (filled && !found.filled)) return false;
  }
  return fixedPlacesOf(source) === fixedPlacesOf(answer);
}

interface Nesting {
  parent: number | undefined;
  filled: boolean;
}

/** Undefined if a mark is repeated or the pairs do not balance. */
function nestingOf(tokens: readonly Token[], fills: (text: string) => boolean): Map<number, Nesting> | undefined {
  const nesting = new Map<number, Nesting>();
  const open: number[] = [];
  const fillInnermost = (): void => {
    if (open.length > 0) nesting.get(open.at(-1)!)!.filled = true;
  };
  for (const token of tokens) {
    if (typeof token === 'string') {
      if (fills(token)) fillInnermost();
    } else if (token.kind === 'close') {
      if (open.pop() !== token.id) return undefined;
      if (nesting.get(token.id)!.filled) fillInnermost();
    } else {
      if (nesting.has(token.id)) return undefined;
      nesting.set(token.id, { parent: open.at(-1), filled: false });
      if (token.kind === 'open') open.push(token.id);
    }
  }
  return open.length === 0 ? nesting : undefined;
}

/** The order of the `o` marks, and the place of each `c` tag among all marks. */
function fixedPlacesOf(tokens: readonly Token[]): string {
  const places = marksOf(tokens).flatMap(({ letter, id }, index) => {
    if (letter === 'c') return [`${id}@${index}`];
    return letter === 'o' ? [`${id}`] : [];
  });
  return places.join();
}
