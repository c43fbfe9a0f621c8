import type { Document } from '../document.js';

const ROMAN = '(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})';
const NUMERAL = new RegExp(`^\\[?(?:C{0,3}${ROMAN}|${ROMAN.toLowerCase()})[.\\]]?$`);

/** Chapters and opening pages are numbered "I" and "vi", which engines take for words. */
export function leaveNumerals<Output>(document: Document<Output>): Document<Output> {
  const sent = [...document.segments.keys()].filter((index) => !NUMERAL.test(document.segments[index]!));
  return {
    segments: sent.map((index) => document.segments[index]!),
    warnings: document.warnings,
    placeOf: (segment) => document.placeOf(sent[segment]!),
    contextOf: (segment) => document.contextOf(sent[segment]!),
    assemble(translations, target) {
      const all = [...document.segments];
      sent.forEach((index, segment) => (all[index] = translations[segment]!));
      return document.assemble(all, target);
    },
  };
}
