import { NEXT_BLOCK } from '../../kit/code/dialects.js';
import { firstMatch } from '../../kit/syntax.js';
import { balanced, BRACE_TAG, CALL, PHP_TAG, SERVER_TAG, standingOfTag } from '../../kit/templates.js';
import { openVueTemplates } from './components.js';

/** An attribute's value in JSX or Svelte: `onClick={() => open(1)}`. */
const EXPRESSION = String.raw`(?<=\s[\w:|-]{1,40}=)${balanced('{', '}')}`;
const VELOCITY = `#(?:if|elseif|foreach|set) ?${CALL}`;
const TEMPLATE_TAG = new RegExp(`${PHP_TAG}|${SERVER_TAG}|${BRACE_TAG}|${EXPRESSION}|${NEXT_BLOCK}|${VELOCITY}`, 'y');
/** Where one may start. Trying the whole pattern at every character takes several times as long. */
const OPENING = /[{@]|\}(?=\s{0,200}else if)|<\/?[%?#@]|#(?=if|elseif|foreach|set)/g;
/** Braces around real markup are a coincidence, as in a page about templates or a script's object literal. */
const SPANS_MARKUP = /<\/[a-z]|<[a-z][^<>]*>|<(?:script|style|template|noscript)\b|["']\/?>/i;
/** But a template's comments and strings may hold markup. */
const COMMENT = /^(?:\{\{(?:!|--)|\{[#*]\s|\{%-? ?comment|@php\s|@model |@\*)(?!<\/)/;
const STRING = /(?<=[\s(,=:[{])(?:"[^"]*"|'[^']*')/g;
/** The settings with which a page starts for Jekyll, Eleventy or Hugo. */
export const FRONT_MATTER =
  /^(---|\+\+\+)[ \t]*\r?\n(?:[ \t]*(?:#.*)?\r?\n){0,20}(?:["']?[\w-]+["']?(?::\s| ?=)(?:.*\r?\n){1,1000}?)?\1(?=[ \t]*(?:\r?\n|$))/;

/**
 * A copy of the same length with template tags blanked out. A template engine removes them before a browser sees the
 * page, so the quotes and angle brackets in them must not end an attribute or start a tag.
 */
export function maskTemplates(page: string): string {
  const source = openVueTemplates(maskFrontMatter(page));
  const pieces: string[] = [];
  let position = 0;
  for (let opening = firstMatch(OPENING, source); opening; opening = OPENING.exec(source)) {
    const tag = firstMatch(TEMPLATE_TAG, source, opening.index)?.[0];
    if (!tag) continue;
    const masked = mask(tag);
    OPENING.lastIndex = opening.index + tag.length;
    if (masked === tag) continue;
    pieces.push(source.slice(position, opening.index), masked);
    position = OPENING.lastIndex;
  }
  return position === 0 ? source : [...pieces, source.slice(position)].join('');
}

function maskFrontMatter(page: string): string {
  return page.replace(FRONT_MATTER, (settings) => `${'<!--'.padEnd(settings.length - '-->'.length)}-->`);
}

function mask(tag: string): string {
  if (!tag.startsWith('<') && !COMMENT.test(tag) && SPANS_MARKUP.test(tag.replace(STRING, ''))) return tag;
  // PHP that runs to the end of the file.
  if (tag.startsWith('<?') && !tag.endsWith('?>')) return '<!--'.padEnd(tag.length).slice(0, tag.length);
  // A value may be an attribute's whole value; a control tag may stand between attributes.
  return (standingOfTag(tag).word ? '_' : ' ').repeat(tag.length);
}
