// No pattern here scans past the next opening of its own kind, so unclosed tags cannot make a search quadratic.

/** ERB, EJS, JSP and ASP. */
export const PERCENT_TAG = String.raw`<%(?:(?!<%)[^])*?%>`;

/** Brackets that balance, three deep. */
export function balanced(open: string, close: string): string {
  const around = (inner: string): string => `\\${open}(?:[^${open}${close}]${inner}){0,1000}\\${close}`;
  return around(`|${around(`|${around('')}`)}`);
}

const CALL = balanced('(', ')');
const BLOCK_DIRECTIVES = `auth can canany cannot component empty env error for foreach forelse fragment guest if isset
  once prepend production push section session slot switch unless verbatim while`
  .split(/\s+/)
  .join('|');
const CALLED_DIRECTIVES =
  `aware case checked choice class defer disabled each elseif extends hasSection include includeIf
  includeWhen inject js json lang livewire method php props readonly required selected stack style use vite yield`
    .split(/\s+/)
    .join('|');

/** Blade's `@if (…)`, and Angular's with its braces. Only known names count, since `@mia` is a person. */
const DIRECTIVE = [
  String.raw`(?:\}\s{0,9})?@(?:else(?: if)?|empty|default|placeholder|loading|if|for|switch|case|defer) ?(?:${CALL}\s{0,9})?\{(?![{%#!])`,
  String.raw`@php\s(?:(?!@php)[^])*?@endphp`,
  String.raw`@(?<!\w@)(?:${BLOCK_DIRECTIVES}|${CALLED_DIRECTIVES}) ?${CALL}`,
  String.raw`@(?:end(?:${BLOCK_DIRECTIVES})|(?<!\w@)(?:auth|break|continue|csrf|default|else|empty|guest|once|parent|show|stop|verbatim))(?![\w=:@-]|\.\w)`,
].join('|');

/** Razor's `@Model.Name`, `@(…)`, `@{…}` and opening lines. The host of an e-mail address is none of them. */
const RAZOR = String.raw`@(?<![\w\xC0-\u024F.+-]@)(?:\w{1,60}(?:\.[A-Z]\w{0,60}(?:${CALL})?){1,9}|${CALL}|${balanced('{', '}')}|(?<!.@)(?:model|using|inject) [A-Z].{0,200})`;

/** Code that a server runs before any browser sees the page. A PHP file may end without closing its last tag. */
export const SERVER_TAG = String.raw`${PERCENT_TAG}|<\?(?:php\b|=)[^]*?(?:\?>|$)|<\?\s(?:(?!<\?)[^])*?\?>|${DIRECTIVE}|${RAZOR}`;

/** Mustache, Handlebars, Jinja, Liquid, Twig, Go, Blade, Svelte and their kin. */
export const BRACE_TAG = [
  String.raw`\{\{!?--(?:(?!\{\{!?--)[^])*?--\}\}`,
  // What these blocks hold is a note or code.
  ...['comment', 'schema', 'javascript', 'stylesheet'].map(
    (name) => String.raw`\{%-? ?${name}\b(?:(?!\{%-? ?${name})[^])*?\{%-? ?end${name} ?-?%\}`,
  ),
  String.raw`\{\{(?:[^{}]|\{[^{}]{0,200}\}){1,1000}\}\}`,
  String.raw`\{%(?:(?!\{%)[^])*?%\}`,
  String.raw`\{#(?:[^{}]|\{\{[^{}]{0,200}\}\}|\{%[^{}]{0,200}%\}){0,1000}#\}`,
  String.raw`\{!![^{}]{1,1000}!!\}`,
  String.raw`\{(?:[#/](?:if|each|await|key|snippet)|:(?:else|then|catch)|@(?:html|const|render))\b[^{}]{0,200}\}`,
].join('|');

const CONTROL =
  /^(?:\{[%#:/]|\{\{--|\}|@(?!lang|choice|yield|\(|\w+\.)|<%(?![=-])|<\?(?!=|(?:php)?\s*(?:echo|print|_e)\b)|\{\{[~-]?\s*(?:[#/^!]|(?:else|end|if|range|with)(?![\w.])))/;

/** Whether a template tag steers the output, as `{{#if}}` does, rather than printing a value. */
export function isControlTag(tag: string): boolean {
  return CONTROL.test(tag);
}
