import { escapeIcuText } from '../../../messages/icu.js';
import { checkCodeCount } from '../limits.js';
import type { Draft } from '../segments/draft-segment.js';
import { BRANCH, type MessagePart, type Placeholder, type Standing, WORD } from '../standing.js';
import { firstMatch } from '../syntax.js';
import { balanced } from '../templates.js';
import { hasMatchAt } from './matches-at.js';

// ICU's `plural`, `select` and `selectordinal`, and Java's `choice`. The real parser cannot serve here: it takes a whole
// message, and these stand anywhere in a document, with elements in their branches.

const SELECTOR = String.raw`\s{0,200}(?:=-?[\d.]{1,20}|[\p{L}\d_-]{1,100})\s{0,200}\{`;
const LIMIT = String.raw`\s{0,9}-?[\d.∞]{1,20}(?:[#<≤]|&lt;)`;
const OPENING = String.raw`\{\s{0,200}[^\s{},]{1,100}\s{0,200},\s{0,200}(?:(?<type>plural|selectordinal|select)\s{0,200},(?:\s{0,200}offset:\s{0,9}\d{1,9})?${SELECTOR}|choice,${LIMIT})`;
/** An apostrophe before syntax starts a quotation, and two are one apostrophe. */
const quotation = (syntax: string): string => `''|'[${syntax}](?:[^']|''){0,200}'`;

const OPENING_HERE = new RegExp(OPENING, 'uy');
const FIRST_OPENING = new RegExp(OPENING, 'gu');
const tokens = (quoted: string, branch: string, value = ''): RegExp =>
  new RegExp(
    String.raw`(?<opening>${OPENING})|(?<next>${branch})|${quotation(quoted)}|${balanced('{', '}')}${value}|\}`,
    'gu',
  );
const ICU_BRANCH = String.raw`\}${SELECTOR}|\}\s{0,200}\}`;
const TOKENS = {
  plural: tokens('{}#', ICU_BRANCH, '|#(?<!&#)'),
  // Some libraries also fill in a `#` in a select within a plural.
  select: tokens('{}', ICU_BRANCH, '|#(?<!&#)'),
  choice: tokens('{}|', String.raw`\|${LIMIT}|\}`),
};
export const QUOTATION = new RegExp(quotation('{}'), 'g');

/** All the syntax of the choices in a document, in order. Only the words of their branches are left. */
export function findChoices(source: string): Placeholder[] {
  const found: Placeholder[] = [];
  if (!hasMatchAt('{', OPENING_HERE, source)) return found;
  const open: (keyof typeof TOKENS)[] = [];
  const add = (start: number, end: number, standing: Standing): void => {
    const type = open.at(-1);
    checkCodeCount(found.push({ start, end, standing, leadsTo: type === 'choice' ? 'select' : (type ?? 'outside') }));
  };
  let position = 0;
  for (;;) {
    const inside = open.at(-1);
    const match = firstMatch(inside ? TOKENS[inside] : FIRST_OPENING, source, position);
    if (!match) break;
    const { 0: token, index } = match;
    const { opening, type, next } = match.groups!;
    position = index + token.length;
    if (token === "''") continue;
    if (!inside || opening) open.push(type === undefined ? 'choice' : type === 'select' ? type : 'plural');
    else if (token.endsWith('}') && token.startsWith('}')) open.pop();
    add(index, position, !inside || opening || next || token === '}' ? BRANCH : WORD);
  }
  // The rest of a document is no part of a choice that was never closed.
  if (open.length > 0) found.at(-1)!.leadsTo = 'outside';
  return found;
}

/** A segment of an ICU message is sent without ICU's quoting, and its translation is given that quoting. */
export function quoteAsMessage(draft: Draft, part: MessagePart): void {
  const { syntax, text } = draft;
  // With a bare brace, it is prose that only stands near a message.
  if (/[{}]/.test(text)) return;
  const doubles = text.includes("''");
  draft.text = text.replaceAll("''", "'");
  const quote = (words: string): string => {
    // Angular's messages have no quoting, so in markup the apostrophe before a placeholder is the one that needs none.
    const quoted = escapeIcuText(syntax.plain ? words : words.replace(/'$/, '’'), part === 'plural', false, false);
    return doubles ? quoted.replace(/(?<=\p{L})'(?=[\p{L}\s])/gu, "''") : quoted;
  };
  draft.syntax = { ...syntax, escape: (words) => syntax.escape(quote(words)) };
}
