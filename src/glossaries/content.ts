import { GatewayError } from '../core/errors.js';
import { quoted } from '../core/quoted.js';

export const MAX_GLOSSARY_BYTES = 16 * 2 ** 20;
const MAX_TERM_LENGTH = 500;
const MAX_PAIRS = 1000;
const MAX_TERMS_PER_PAIR = 50_000;
const MAX_TERMS = 500_000;
const MAX_KEPT = 10_000;

/** The terms for one pair of languages. */
export interface Dictionary {
  from: string;
  to: string;
  terms: Map<string, string>;
}

/** All that a glossary holds. Languages are canonical tags, and terms have been through `cleanTerm`. */
export interface Content {
  title?: string;
  /** The source language that is shown first. DeepL's glossaries may have dictionaries from others too. */
  from?: string;
  dictionaries: Dictionary[];
  keep: string[];
}

/** Where a term stands in the caller's input: words for a message, and the same for a program. */
export interface TermPlace {
  name: string;
  field?: string;
  line?: number;
}

export function refuseTerm({ name, ...details }: TermPlace, fault: string): never {
  throw new GatewayError('invalid_request', `${name} ${fault}`, details);
}

/** On one line, and without what an editor leaves unseen around a word. */
export function tidy(text: string): string {
  return text
    .replace(/[\u200b\ufeff]/g, '')
    .replace(/[ \t\r\n\u2028\u2029]+/g, ' ')
    .trim()
    .normalize();
}

export function cleanTerm(given: unknown, place: TermPlace): string {
  if (typeof given !== 'string') refuseTerm(place, 'has a term that is not a string.');
  const term = tidy(given);
  if (term === '') refuseTerm(place, 'has an empty term.');
  if (term.length > MAX_TERM_LENGTH) refuseTerm(place, `has a term of more than ${MAX_TERM_LENGTH} characters.`);
  if (/[\p{Cc}\p{Cs}\ufffd]/u.test(term)) refuseTerm(place, `has a control or a damaged character in ${quoted(term)}.`);
  return term;
}

/** A term may be repeated, but not with another translation. */
export function addTerm({ to, terms }: Dictionary, givenSource: unknown, givenTarget: unknown, place: TermPlace): void {
  const [source, target] = [cleanTerm(givenSource, place), cleanTerm(givenTarget, place)];
  const earlier = terms.get(source) ?? target;
  if (earlier !== target) {
    refuseTerm(
      place,
      `gives ${quoted(source)} a second translation into ${to}: ${quoted(target)} after ${quoted(earlier)}. Keep one.`,
    );
  }
  checkCount(terms.set(source, target).size, MAX_TERMS_PER_PAIR, 'terms for one pair of languages');
}

export function checkPairCount(count: number): void {
  checkCount(count, MAX_PAIRS, 'pairs of languages');
}

export function checkLimits({ dictionaries, keep }: Content): void {
  const sizes = dictionaries.map(({ terms }) => terms.size);
  checkPairCount(sizes.length);
  checkCount(Math.max(0, ...sizes), MAX_TERMS_PER_PAIR, 'terms for one pair of languages');
  checkCount(
    sizes.reduce((sum, size) => sum + size, 0),
    MAX_TERMS,
    'terms',
  );
  checkCount(keep.length, MAX_KEPT, 'terms to keep');
}

export function checkCount(count: number, most: number, unit: string): void {
  if (count <= most) return;
  throw new GatewayError('body_too_large', `A glossary holds at most ${most} ${unit}. Divide it into several.`);
}
