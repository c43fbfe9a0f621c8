import type { MarkedText } from '../../core/marks.js';
import { scriptOfLetter } from './scripts.js';

/** What one pass over a text shows. A check looks closer only where the profiles of source and translation differ. */
export interface Profile {
  text: MarkedText;
  /** Its length without marks, where a Chinese character counts as the three letters or so that it stands for. */
  size: number;
  /** The scripts of its letters, as a set. */
  scripts: number;
  /** A hash of its runs of digits, in any order and any script. 0 if it has none. */
  digits: number;
  /** How many characters may end a sentence, not counting one at the very end. */
  stops: number;
  colons: number;
  brackets: number;
  /** How many of those are never closed. */
  unclosed: number;
  ending: 'open' | 'stop' | 'question' | 'colon';
  /** How many characters may open a placeholder. */
  openers: number;
  /** Whether it has a control or replacement character, or one that text in the wrong encoding is full of. */
  unusual: boolean;
}

const enum Kind {
  Unknown,
  Plain,
  /** A syllable or a word in one character, by what it adds to the size. */
  Kana,
  Hangul,
  Han,
  /** The second unit of a character that takes two. */
  Trailing,
  Digit,
  Stop,
  Colon,
  Bracket,
  ClosingBracket,
  Opener,
  Unusual,
  Mark,
  Escape,
}

const KIND_PATTERNS: [Kind, RegExp][] = [
  [Kind.Mark, /</],
  [Kind.Escape, /&/],
  [Kind.Digit, /\p{Nd}/u],
  [Kind.Stop, /[.!?;…؟۔؛։\u037e。！？；．।॥።។။།]/],
  [Kind.Colon, /[:：]/],
  [Kind.Bracket, /[(（]/],
  [Kind.ClosingBracket, /[)）]/],
  [Kind.Opener, /[{%$]/],
  [Kind.Unusual, /(?!\t)[\p{Cc}\u202a-\u202e\u2066-\u2069\ufffd-\uffffÃ€]|\udb40/u],
  [Kind.Trailing, /[\udc00-\udfff]/],
  [Kind.Han, /\p{sc=Han}/u],
  [Kind.Hangul, /[\uac00-\ud7af\p{sc=Ethiopic}]/u],
  [Kind.Kana, /[\p{sc=Hiragana}\p{sc=Katakana}]/u],
];

// By UTF-16 unit, and filled as characters are met: all of it would take a tenth of a second.
const KINDS = new Uint8Array(0x10000);
const SCRIPTS = new Int32Array(0x10000);

export function profileOf(text: MarkedText): Profile {
  const { length } = text;
  let size = length;
  let scripts = 0;
  let digits = 0;
  let stops = 0;
  let colons = 0;
  let brackets = 0;
  let unclosed = 0;
  let openers = 0;
  let unusual = false;
  for (let index = 0; index < length; index++) {
    const code = text.charCodeAt(index);
    const kind: Kind = KINDS[code] || classify(code);
    scripts |= SCRIPTS[code]!;
    if (kind === Kind.Plain) continue;
    switch (kind) {
      case Kind.Kana:
        size += 0.6;
        break;
      case Kind.Hangul:
        size += 1.3;
        break;
      case Kind.Han:
        size += 2.3;
        break;
      case Kind.Trailing:
        size--;
        break;
      case Kind.Digit: {
        let run = 1;
        for (; index < length && isDigit(text.charCodeAt(index)); index++)
          run = (run * 31 + digitValue(text.charCodeAt(index))) & 0xfffff;
        digits = (digits + (Math.imul(run, run + 7) >>> 8) + 1) & 0x3fffffff;
        index--;
        break;
      }
      case Kind.Stop:
        if (index < length - 1) stops++;
        break;
      case Kind.Colon:
        colons++;
        break;
      case Kind.Bracket:
        brackets++;
        unclosed++;
        break;
      case Kind.ClosingBracket:
        if (unclosed > 0) unclosed--;
        break;
      case Kind.Opener:
        openers++;
        break;
      case Kind.Unusual:
        unusual = true;
        break;
      default: {
        const end = Math.max(index, text.indexOf(kind === Kind.Mark ? '>' : ';', index));
        size -= end - index + (kind === Kind.Mark ? 1 : 0);
        index = end;
      }
    }
  }
  return { text, size, scripts, digits, stops, colons, brackets, unclosed, ending: endingOf(text), openers, unusual };
}

function endingOf(text: string): Profile['ending'] {
  const last = text.charAt(text.length - 1);
  const kind = KINDS[text.charCodeAt(text.length - 1)] as Kind;
  if (kind === Kind.Stop) return last === '?' || last === '？' || last === '؟' ? 'question' : 'stop';
  return kind === Kind.Colon ? 'colon' : 'open';
}

/** How many of a text's letters are in one of `scripts`. */
export function countLetters(prose: string, scripts: number): number {
  let count = 0;
  for (let index = 0; index < prose.length; index++) if (SCRIPTS[prose.charCodeAt(index)]! & scripts) count++;
  return count;
}

/** Unicode keeps each script's digits in a row, which starts at a code that ends in 0 or, in India, in 6. */
export function digitValue(code: number): number {
  return (code >= 0x966 && code <= 0xdef ? code - 6 : code) & 15;
}

function isDigit(code: number): boolean {
  return ((KINDS[code] || classify(code)) as Kind) === Kind.Digit;
}

function classify(code: number): Kind {
  const character = String.fromCharCode(code);
  if (/[\p{L}\p{M}]/u.test(character)) SCRIPTS[code] = scriptOfLetter(character);
  return (KINDS[code] = KIND_PATTERNS.find(([, pattern]) => pattern.test(character))?.[0] ?? Kind.Plain);
}
