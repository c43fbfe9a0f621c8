import { canonicalLanguage, languageName } from '../../core/languages.js';

/** What a column of a glossary's table holds. */
export type Heading = { language: string } | 'source' | 'target' | 'keep' | 'notes';

const ROLES: [Heading, RegExp][] = [
  ['source', /^(?:source(?: terms?| text)?|terms?|original)$/],
  ['target', /^(?:target(?: terms?| text)?|translations?)$/],
  ['keep', /^(?:keep|do not translate|don['’]t translate|dnt)$/],
  ['notes', /^(?:#.*|(?:note|comment|remark|description|definition|context|example)s?|pos|part of speech|status)$/],
];

let tagsByName: Map<string, string> | undefined;

/** Each language that has a code of two letters, by its English name and by its own. */
function languagesByName(): Map<string, string> {
  const letters = [...'abcdefghijklmnopqrstuvwxyz'];
  const tags = letters.flatMap((first) => letters.flatMap((second) => canonicalLanguage(first + second) ?? []));
  const ownName = (tag: string): string => new Intl.DisplayNames([tag, 'en'], { type: 'language' }).of(tag)!;
  return new Map(tags.flatMap((tag) => [languageName(tag)!, ownName(tag)].map((name) => [name.toLowerCase(), tag])));
}

/** `pt-BR`, `Spanish`, `Español` or `Spanish (es-MX)`. Undefined for a heading that says nothing known. */
export function readHeading(cell: string): Heading | undefined {
  const text = cell.toLowerCase();
  const role = ROLES.find(([, pattern]) => pattern.test(text));
  if (role) return role[0];
  const language = canonicalLanguage(text) ?? languageOfName(text);
  return language === undefined ? undefined : { language };
}

function languageOfName(text: string): string | undefined {
  tagsByName ??= languagesByName();
  const [, name = text, inBrackets] = /^(.{1,60}?) ?[([]([\w-]{2,20})[)\]]$/.exec(text) ?? [];
  const named = tagsByName.get(name);
  if (inBrackets === undefined) return named;
  const tag = canonicalLanguage(inBrackets);
  if (named === undefined || tag?.split('-')[0] === named) return tag;
  // In `Portuguese (BR)` the brackets hold a country, and not Breton.
  return inBrackets.length === 2 ? canonicalLanguage(`${named}-${inBrackets === 'uk' ? 'gb' : inBrackets}`) : undefined;
}
