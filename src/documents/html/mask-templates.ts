import { BRACE_TAG, isControlTag, SERVER_TAG } from '../templates.js';

const TEMPLATE_TAG = new RegExp(`${SERVER_TAG}|${BRACE_TAG}`, 'g');
/** Braces around real markup are a coincidence, as in a page about templates or a script's object literal. */
const SPANS_MARKUP = /<\/[a-z]|<[a-z][^<>]*>|<(?:script|style|template|noscript)\b|["']\/?>/i;

/**
 * A copy of the same length with template tags blanked out. A template engine removes them before a browser sees the
 * page, so the quotes and angle brackets in them must not end an attribute or start a tag.
 */
export function maskTemplates(source: string): string {
  return source.replace(TEMPLATE_TAG, (tag) => {
    if (tag.startsWith('{') && SPANS_MARKUP.test(tag)) return tag;
    // PHP that runs to the end of the file.
    if (tag.startsWith('<?') && !tag.endsWith('?>')) return '<!--'.padEnd(tag.length).slice(0, tag.length);
    // A value may be an attribute's whole value; a control tag may stand between attributes.
    return (isControlTag(tag) ? ' ' : '_').repeat(tag.length);
  });
}
