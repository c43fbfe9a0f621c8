import { proseOf } from '../../core/marks.js';
import { matchPlaceholders, mayBeProse } from '../../core/placeholders.js';
import type { Finding } from './findings.js';
import type { Profile } from './profile.js';
import { RIGHT_TO_LEFT } from './scripts.js';

/** Invisible tag characters spell a flag after U+1F3F4, and hide a message anywhere else. */
const NEVER_ADDED =
  /(?!\t)[\p{Cc}\u202d\u202e\ufffd-\uffff]|(?<![\u{1f3f4}\u{e0020}-\u{e007f}])[\u{e0020}-\u{e007f}]/gu;
/** Embeddings and isolates keep a name or a number in its place within right-to-left text. */
const DIRECTIONAL = /[\u202a-\u202c\u2066-\u2069]/;
/** UTF-8 that was read as Windows-1252. A Portuguese word in capitals may end in Ã, so a small letter must be beside it. */
const MISREAD = /\p{Ll}Ã[¡-º¼]|Ã[¡-º¼]\p{Ll}|â€[™œ˜“”]/u;
const TEMPLATE_TAG = /\{\{|\{%|<%|\$\{|\$t\(/g;

export function checkCharacters(source: Profile, translation: Profile): Finding | undefined {
  if (!translation.unusual) return undefined;
  if (MISREAD.test(translation.text) && !/Ã|â€/i.test(source.text)) return 'bad_characters';
  const isAdded = (character: string): boolean => !source.text.includes(character);
  if (translation.text.match(NEVER_ADDED)?.some(isAdded)) return 'bad_characters';
  const needsDirections = (source.scripts | translation.scripts) & RIGHT_TO_LEFT || DIRECTIONAL.test(source.text);
  return !needsDirections && DIRECTIONAL.test(translation.text) ? 'bad_characters' : undefined;
}

/** Placeholders are counted, not compared: one that the job left unprotected may have had its name translated. */
export function checkPlaceholders(source: Profile, translation: Profile): Finding | undefined {
  if (translation.openers === 0) return undefined;
  // A mark before a percent sign stands for a number, as in Hungarian "{n}%-os".
  const [before, after] = [source, translation].map(({ text }) => proseOf(text.replace(/\/>\s?%/g, '/>0%'))) as [
    string,
    string,
  ];
  const added = (pattern: RegExp): boolean =>
    (after.match(pattern)?.length ?? 0) > (before.match(pattern)?.length ?? 0);
  if (added(TEMPLATE_TAG)) return 'invented_placeholder';

  const found = matchPlaceholders(after).filter((match) => !mayBeProse(after, match));
  if (found.length === 0) return undefined;
  if (added(/\{/g) && found.some(({ raw }) => raw.includes('{'))) return 'invented_placeholder';
  // Turkish writes "%5" for five percent, which is no conversion.
  const conversions = found.filter(({ raw, parts }) => parts.conversion !== undefined || /^%[A-Z_]{3,}%$/.test(raw));
  return conversions.length > (before.match(/%\S/g)?.filter((start) => !/[),.;]/.test(start)).length ?? 0)
    ? 'invented_placeholder'
    : undefined;
}
