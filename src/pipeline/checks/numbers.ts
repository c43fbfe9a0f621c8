import { groupBy } from '../../core/group-by.js';
import { unescapeText } from '../../core/marks.js';
import type { Finding } from './findings.js';
import { digitValue, type Profile } from './profile.js';

/** Thousands in groups of three, or of two as in India, and then any decimals. */
const NUMBER =
  /(?:\d{1,3}(?:(?:,\d\d)+,\d{3}|(?:[,.'’ \u00a0\u202f\u2009٬،]\d{3})+)(?!\d)|\d+)(?:[.,٫]\d+(?![.,]?\d))?/g;
/** After one of these a number may be written with other zeros: 2 billion is 2.000 millones. */
const SCALE =
  /\d\s?(?:k\b|bn\b|m[lr]?[nd]?\b|mio|mil|bil|tril|thousand|tausend|tusen|tys|tis|bin\b|тыс|тис|млн|млрд|мил|міл|हज़ार|अरब|ألف|آلاف|مليو|مليار|אלף|מיל|พัน|ล้าน|nghìn|ngàn|triệu|tỷ|ribu|juta)/i;
/** These count in other steps than thousands. */
const MYRIADS = /\d\s?(?:[十百千万萬億亿兆천만억조割成]|lakh|crore|लाख|करोड़|หมื่น|แสน)/i;
const TIME = /\d\s?(?:[ap]\.?\s?m\b|[:h時时시]|uhr|o.clock)/i;
const IN_CHARACTERS = /[〇零一二两兩三四五六七八九十百千]/;
const ROMAN_UNITS = ['', 'I', 'II', 'III', 'IV', 'V', 'VI', 'VII', 'VIII', 'IX'];
/** The Buddhist era, which Thai counts its years in. */
const THAI_YEARS = 543;
/** Up to here, and for round numbers, languages often use a word. */
const LARGEST_IN_WORDS = 12;

export function checkNumbers(source: Profile, translation: Profile): Finding | undefined {
  // Digits for a source without any are words, months or Roman numerals written another way.
  if (source.digits === translation.digits || source.digits === 0) return undefined;
  const [before, after] = [withPlainDigits(source), withPlainDigits(translation)];
  // "10.5.2024" and "1, 234" are not one number each, so the bare runs of digits get their say too.
  return differ(before, after, NUMBER) && differ(before, after, /\d+/g) ? 'numbers_changed' : undefined;
}

function differ(before: string, after: string, pattern: RegExp): boolean {
  const [ours, theirs] = [numbersIn(before, pattern), numbersIn(after, pattern)];
  const myriads = MYRIADS.test(before) || MYRIADS.test(after);
  const scaled = myriads || SCALE.test(before) || SCALE.test(after);
  const timed = TIME.test(before) || TIME.test(after);
  const unmatched = (numbers: number[], all: number[]): number[] => {
    const [own, others] = [new Set(numbers), new Set(all)];
    const counts = groupBy(all, (number) => number);
    const byDigits = groupBy(scaled ? others : [], significantDigits);
    const isRescaled = (number: number): boolean =>
      byDigits
        .get(significantDigits(number))
        ?.some((other) => Math.max(number / other, other / number) > (myriads ? 1 : 99)) ?? false;
    return numbers.filter(
      (number) =>
        counts.get(number)?.pop() === undefined &&
        !isRescaled(number) &&
        !(timed && number <= 24 && (number === 0 || others.has(number + 12) || others.has(number - 12))) &&
        !(number > 1900 && number < 2100 && !own.has(number % 100) && others.has(number % 100)) &&
        !(number > 1000 && (others.has(number + THAI_YEARS) || others.has(number - THAI_YEARS))),
    );
  };
  const missing = unmatched(ours, theirs).filter((number) => !hasRomanNumeral(after, number));
  if (missing.length === 0) return false;
  // A Chinese discount names what is left to pay: 20% off is 8折.
  if (/折/.test(before + after)) return false;
  if (unmatched(theirs, ours).length > 0) return !isRegrouped(before, after);
  // A number that the source repeats may be said only once.
  const said = new Set(theirs);
  return !IN_CHARACTERS.test(after) && missing.some((number) => !mayBeWord(number) && !said.has(number));
}

/** 1,234,567 is 123万4567. */
function isRegrouped(before: string, after: string): boolean {
  return /\d[万萬億亿만억]\s?\d/.test(before + after) && before.replace(/[\D0]/g, '') === after.replace(/[\D0]/g, '');
}

/** French, Spanish and Russian number their centuries and kings this way. */
function hasRomanNumeral(prose: string, number: number): boolean {
  if (!Number.isInteger(number) || number <= LARGEST_IN_WORDS || number >= 40) return false;
  const numeral = 'X'.repeat(number / 10) + ROMAN_UNITS[number % 10]!;
  return new RegExp(`\\b${numeral}(?![A-Z])`).test(prose);
}

function mayBeWord(number: number): boolean {
  return Number.isInteger(number) && (number <= LARGEST_IN_WORDS || significantDigits(number).length === 1);
}

function significantDigits(number: number): string {
  return String(number).replace(/^[0.]+|\.|0+$/g, '');
}

function numbersIn(prose: string, pattern: RegExp): number[] {
  return (prose.match(pattern) ?? []).map((written) => {
    // As part of a longer number, "000" is not "0000".
    if (/^0\d{2,}$/.test(written)) return -Number(`1${written}`);
    return Number(written.replace(/(?<!^0)\D(?=\d{3}(?!\d)|\d\d,\d)/g, '').replace(/\D/, '.'));
  });
}

function withPlainDigits({ text }: Profile): string {
  const prose = unescapeText(text.replace(/<[^>]*>/g, ' '));
  // "24/7" is an idiom.
  const plain = prose
    .replace(/\b24\/7\b(?!\/)/g, ' ')
    .replace(/(?![0-9])\p{Nd}/gu, (digit) => String(digitValue(digit.charCodeAt(0))));
  // "1970-80" may be written out.
  return plain.replace(/\b(19|20)(\d\d[-–])(\d\d)(?![-–\d])/g, '$1$2$1$3');
}
