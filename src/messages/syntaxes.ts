import { parseI18next } from './i18next.js';
import { parseIcu, writeIcu } from './icu.js';
import { entriesOf, generalForm, MessageError, type Forms, type PluralType, type Syntax } from './message.js';
import { descendants, isPlaceholder, type Choice, type Node, type Placeholder } from './nodes.js';
import { parsePlain } from './plain.js';
import { categoriesOf } from './plurals.js';
import { findTags, STAND_IN, withBracketedWords } from './tags.js';

const ICU_CHOICE = /(?<!\{)\{\s*\w{1,100}\s*,\s*(?:plural|select|selectordinal)\s*,/;
const COUNT_NAME = /^(?:count|n|num|number)$/i;

export function hasIcuChoice(text: string): boolean {
  return ICU_CHOICE.test(text);
}

export function parseText(text: string, syntax: Syntax): Node[] {
  if (text.includes(STAND_IN) || !text.isWellFormed()) throw new MessageError('it holds a code that is no character');
  if (syntax === 'icu') return parseIcu(text);
  if (hasIcuChoice(text)) throw new MessageError(`it is ICU MessageFormat, and the catalog's syntax is "${syntax}"`);
  return withBracketedWords(findTags(syntax === 'i18next' ? parseI18next(text) : parsePlain(text), writeAsIs));
}

export function writeText(nodes: readonly Node[], syntax: Syntax): string {
  return syntax === 'icu' ? writeIcu(nodes) : writeAsIs(nodes);
}

function writeAsIs(nodes: readonly Node[]): string {
  return nodes.map((node) => (typeof node === 'string' ? node : (node as Placeholder).raw)).join('');
}

/** A phrase's plural forms as one choice. A translation is given the `name` that was found in its source. */
export function parseForms(forms: Forms, syntax: Syntax, locale: string, type: PluralType, name?: string): Choice {
  const hasZero = categoriesOf(locale, type).includes('zero');
  const branches = new Map<string, Node[]>();
  for (const [category, text] of entriesOf({ other: generalForm(forms), ...forms })) {
    branches.set(category === 'zero' && !hasZero ? '=0' : category, parseText(text, syntax));
  }
  name ??= syntax === 'i18next' ? 'count' : countNameOf(branches.get('other')!);
  return { kind: 'choice', type, name, offset: 0, branches, ofForms: true };
}

/** gettext does not say which placeholder is the number, so it is told by its name, its conversion or its place. */
export function countNameOf(nodes: readonly Node[]): string {
  const values = descendants(nodes).filter(
    (node): node is Placeholder => isPlaceholder(node) && node.name !== undefined,
  );
  const startsWord = (node: Node | undefined): boolean => typeof node === 'string' && /^\s\p{L}/u.test(node);
  const beforeWords = new Set(nodes.filter((_, index) => startsWord(nodes[index + 1])));
  const beforeWord = (value: Placeholder): boolean => beforeWords.has(value);
  const numeric = values.filter(({ raw }) => /^%.*[diu]$/.test(raw));
  const count =
    values.find(({ name }) => COUNT_NAME.test(name!)) ??
    (numeric.length === 1 ? numeric[0] : numeric.find(beforeWord)) ??
    (values.length === 1 ? values.find(beforeWord) : undefined);
  return count?.name ?? 'count';
}
