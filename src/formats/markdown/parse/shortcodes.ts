import { firstMatch } from '../../kit/syntax.js';
import { wordSet } from '../../kit/tags.js';
import type { Parsing } from './parsing.js';

/** A shortcode of Hugo, or a tag of Liquid, Jinja or Markdoc. */
export interface Shortcode {
  name: string;
  /** For one that holds code, this is after its closing tag. */
  end: number;
  closing: boolean;
  isHugo: boolean;
  holdsCode: boolean;
}

const OPENING = /(\{\{[<%]|\{%-?)\s{0,20}(\/(?!\*))?\s{0,20}([\w./-]{0,100})/y;
const HUGO_END = /"(?:[^"\\]|\\.){0,5000}"|`[^`]{0,5000}`|[>%]\}\}|\{\{[<%]/g;
const HOLD_CODE = wordSet(`chart code codeblock comment goat highlight javascript katex math mermaid plantuml schema
  script style stylesheet terminal`);

export function readShortcode(text: string, start: number, parsing: Parsing): Shortcode | undefined {
  const opening = firstMatch(OPENING, text, start);
  if (!opening) return undefined;
  const [name, isHugo, closing] = [opening[3]!, opening[1]!.startsWith('{{'), !!opening[2]];
  const from = start + opening[0].length;
  const end = isHugo ? endOfHugoTag(text, from, parsing) : parsing.endOf(text, '%}', from);
  if (end < 0) return undefined;
  const mayHoldCode = !closing && (HOLD_CODE.has(name) || name.endsWith('.inline'));
  const codeEnd = mayHoldCode ? endOfCode(text, end, name, parsing) : -1;
  return { name, end: Math.max(end, codeEnd), closing, isHugo, holdsCode: codeEnd > 0 };
}

function endOfHugoTag(text: string, from: number, parsing: Parsing): number {
  let match = firstMatch(HUGO_END, text, from);
  while (match && '"`'.includes(match[0][0]!)) match = HUGO_END.exec(text);
  parsing.spend((match?.index ?? text.length) - from);
  return match?.[0].endsWith('}}') ? HUGO_END.lastIndex : -1;
}

const NEXT_TAG = /(?:\{\{[<%]\s{0,20}(\/)?\s{0,20}|\{%-?\s{0,20}(end)?)([\w./-]{1,100})(\s{0,20}(?:[>%]\}\}|-?%\}))?/g;

/** Some themes' `code` names a file and has no closing tag, so the search stops at the next tag of the same name. */
function endOfCode(text: string, from: number, name: string, parsing: Parsing): number {
  let match = firstMatch(NEXT_TAG, text, from);
  while (match && match[3] !== name) match = NEXT_TAG.exec(text);
  parsing.spend((match?.index ?? text.length) - from);
  return match?.[4] && (match[1] ?? match[2]) ? NEXT_TAG.lastIndex : -1;
}

/** The shortcodes that a document closes anywhere. */
export function closedShortcodes(source: string): Set<string> {
  const names = new Set<string>();
  for (const [, slash, , name] of source.matchAll(NEXT_TAG)) if (slash) names.add(name!);
  return names;
}

/** The parameters of shortcodes, and props of components, that people read. In lower case. */
export const PROSE_PARAMETERS = wordSet(`alt caption description header heading label linktitle message placeholder
  subtitle summary tabname text title tooltip`);
/** These take a title by position or as `name`. */
const TITLED = wordSet('accordion admonition collapse details expand notice spoiler tab');
const PARAMETER = /(?<=[\s{])(?:([\w-]{1,40})\s?=\s?)?("(?:[^"\\]|\\.)*"|'[^']*'|`[^`]*`)/g;

/** The quoted values in a tag that are prose, each without its quotes. `named` are further names. */
export function* proseParameters(
  tag: string,
  shortcode: string,
  named: ReadonlySet<string>,
): Generator<{ role: string; start: number; end: number }> {
  let awaitsTitle = TITLED.has(shortcode);
  for (const { 0: whole, 1: written, 2: value, index } of tag.matchAll(PARAMETER)) {
    const name = written?.toLowerCase();
    // A single word in lower case is more often a kind or an id.
    const isTitle = awaitsTitle && (name ?? 'name') === 'name' && !/^.[a-z\d_.-]*.$/.test(value!);
    if (isTitle) awaitsTitle = false;
    else if (!name || !(PROSE_PARAMETERS.has(name) || named.has(name)) || /^.(?:true|false).$/.test(value!)) continue;
    const end = index + whole.length - 1;
    yield { role: isTitle ? 'title' : name!, start: end - value!.length + 2, end };
  }
}
