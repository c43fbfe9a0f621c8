import { BLOCKS } from '../../html/blocks.js';
import { BRANCH, CONTROL, type Placeholder, WORD } from '../standing.js';
import { wordSet } from '../tags.js';
import { delimited } from '../templates.js';
import { matchesAt } from './matches-at.js';

// Tags that no parser has taken out: HTML in plain text or in an attribute, and shortcodes anywhere.

const ATTRIBUTE = String.raw`\s+[^\s<>="'/]{1,100}(?:\s?=\s?(?:"[^"]*"|'[^']*'|[^\s<>"']+))?`;
export const ANGLE_TAG = String.raw`<(?<slash>/?)(?<name>[A-Za-z][\w:.-]{0,60}|\d{1,2})(?<rest>(?:${ATTRIBUTE}){0,50}\s*/?)>`;

const elements = (names: string): string[] =>
  names.split(' ').map((name) => delimited(String.raw`<${name}[\s>]`, `</${name}>`));

/** Elements and shortcodes that hold code in whatever document they stand. */
export const CODE_ELEMENT = [
  ...elements('mj-style mj-html-attribute cfscript cfquery jsp:scriptlet jsp:expression jsp:declaration i18n'),
  ...'code css embed img js php sourcecode youtube'
    .split(' ')
    .map((name) => delimited(String.raw`\[${name}[\s=\]]`, String.raw`\[/${name}\]`)),
].join('|');

/** What is kept whole in text: comments, declarations, and the elements that HTML does not translate. */
export const WHOLE_MARKUP = [
  delimited('<!--', '-->'),
  String.raw`<(?:!DOCTYPE|!doctype|\?xml)\b[^<>]{0,500}>`,
  ...elements('script style code pre kbd samp'),
].join('|');

const SHORTCODE = String.raw`\[(?<bracketSlash>/?)(?<shortcode>[A-Za-z][\w-]{0,60})(?<settings>[\s=/](?:[^[\]"]|"[^"\n]{0,500}"){0,500})?\]`;
export const WRITTEN_TAG = new RegExp(`${WHOLE_MARKUP}|${ANGLE_TAG}|${SHORTCODE}`, 'g');
/** Text that this does not match has no such tag. */
export const SIGN_OF_WRITTEN_TAG = /<|\[[A-Za-z/]/;

const INLINE = wordSet(`a abbr b big button cite code del em font i img input ins kbd label link mark meta q s script
  select small span strong style sub sup svg textarea tt u wbr`);
const BOOLEAN_ATTRIBUTES = /^(?:\s+(?:checked|controls|disabled|download|hidden|open|required|selected))*\s*$/;
const BRANCH_SHORTCODE = /(?:^|[_-])(?:if|unless|else|foreach|each|loop|case)(?:$|[_-])/;

/** By their first character. */
const END_TAGS = { '<': /<\/([\w:.-]{1,61})/y, '&': /&lt;\/([\w:.-]{1,61})/y, '[': /\[\/([\w:.-]{1,61})/y };
export type Bracket = '<' | '[';

/** The names, in lower case, of the end tags of one kind that a document has anywhere. */
export function closedNamesOf(source: string, bracket: Bracket): Set<string> {
  const names = new Set<string>();
  for (const first of bracket === '<' ? (['<', '&'] as const) : [bracket]) {
    for (const match of matchesAt(first, END_TAGS[first], source)) names.add(match[1]!.toLowerCase());
  }
  return names;
}

type WrittenTag = Pick<Placeholder, 'standing' | 'pair'>;

/** Undefined for words in brackets: `[sic]`, `<your name>`, `a<b and c>d`. */
export function readWrittenTag(
  match: RegExpExecArray,
  isClosed: (bracket: Bracket, name: string) => boolean,
): WrittenTag | undefined {
  const { slash, name, rest = '', bracketSlash, shortcode, settings = '' } = match.groups!;
  if (shortcode) {
    const lower = shortcode.toLowerCase();
    if (!bracketSlash && !isClosed('[', lower))
      return /^(?:=\S|\s.*?\w=\S|\s?\/$)/.test(settings) ? { standing: WORD } : undefined;
    if (BRANCH_SHORTCODE.test(lower)) return { standing: BRANCH };
    if (settings.endsWith(' /')) return { standing: WORD };
    return { standing: CONTROL, pair: { name: `[${lower}`, closes: Boolean(bracketSlash), isLabel: lower.length > 1 } };
  }
  if (!name) return { standing: /^<(?:code|kbd|samp)/.test(match[0]) ? WORD : BRANCH };

  const lower = name.toLowerCase();
  const isEmpty = rest.endsWith('/');
  const isBlock = BLOCKS.has(lower) || lower === 'br';
  if (!slash && !isEmpty && !rest.includes('=')) {
    if (!BOOLEAN_ATTRIBUTES.test(rest)) return undefined;
    // `List<String>` and `<user_id>` are code too.
    const isCode = /[_:-]|[a-z][A-Z]/.test(name) || /\w/.test(match.input[match.index - 1] ?? '');
    if (!isBlock && !isCode && !INLINE.has(lower) && !isClosed('<', lower)) return undefined;
  }
  if (!slash && (isEmpty || !isClosed('<', lower))) return { standing: /^(?:br|hr|li|p)$/.test(lower) ? BRANCH : WORD };
  if (isBlock) return { standing: BRANCH };
  return { standing: CONTROL, pair: { name: `<${lower}`, closes: Boolean(slash), isLabel: lower === 'a' } };
}
