const PROLOG = /^\s*(?:(?:<\?xml[^>]*>|<!--[^]*?-->)\s*){0,20}/;
const PAGE_START = /^<(?:!doctype\s+html|html|head|body)(?:\s[^<>]*)?>\s*</i;
const BLOCK_START =
  /^<(?:!doctype\s+html|html|head|body|article|blockquote|div|form|h[1-6]|header|main|nav|ol|p|section|table|title|ul)[\s>]/i;
const END_TAG_LAST = /<\/[a-z][a-z\d]*>$/i;

/** Whether input is HTML beyond doubt: it opens as a page does, or opens with a block and ends with an end tag. */
export function isPlainlyHtml(text: string): boolean {
  const opening = text.slice(0, 65_536).replace(PROLOG, '');
  return PAGE_START.test(opening) || (BLOCK_START.test(opening) && END_TAG_LAST.test(text.trimEnd().slice(-20)));
}
