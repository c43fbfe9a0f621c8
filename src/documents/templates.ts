// No pattern here scans past the next opening of its own kind, so unclosed tags cannot make a search quadratic.

/** ERB, EJS, JSP and ASP. */
export const PERCENT_TAG = String.raw`<%(?:(?!<%)[^])*?%>`;

/** Code that a server runs before any browser sees the page. A PHP file may end without closing its last tag. */
export const SERVER_TAG = String.raw`${PERCENT_TAG}|<\?(?:php\b|=)[^]*?(?:\?>|$)|<\?\s(?:(?!<\?)[^])*?\?>`;

/** Mustache, Handlebars, Jinja, Liquid, Twig, Go and their kin. */
export const BRACE_TAG = [
  String.raw`\{\{!--(?:(?!\{\{!--)[^])*?--\}\}`,
  String.raw`\{\{(?:[^{}]|\{[^{}]{0,200}\}){1,1000}\}\}`,
  String.raw`\{%(?:(?!\{%)[^])*?%\}`,
  String.raw`\{#[^{}]{0,1000}#\}`,
].join('|');

const CONTROL =
  /^(?:\{[%#]|<%(?![=-])|<\?(?!=|(?:php)?\s*(?:echo|print|_e)\b)|\{\{[~-]?\s*(?:[#/^!]|(?:else|end|if|range|with)(?![\w.])))/;

/** Whether a template tag steers the output, as `{{#if}}` does, rather than printing a value. */
export function isControlTag(tag: string): boolean {
  return CONTROL.test(tag);
}
