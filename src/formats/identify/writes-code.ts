import { BRACE_TAG, PHP_TAG, SERVER_TAG } from '../kit/templates.js';

const OPENING_LENGTH = 65_536;
const NOT_OUTPUT = new RegExp(
  String.raw`${PHP_TAG}|${SERVER_TAG}|${BRACE_TAG}|<(script|style|pre)\b[^]*?(?:</\1|$)`,
  'g',
);
const CODE_LINE =
  /(?<!&#?\w{1,9});$|[{([]$|^[})\]]+,?$|^#!|^\[[\w .-]+\]$|^(?:- )?[a-z_][\w.-]*:(?: |$)|^[\w$.-]+ ?=[^"']|^[\w$.-]+ = |^"[\w.-]+":|^(?:import|export|from|def|class|const|let|var|function|return|require|package|end)\b/;

/** Whether a template writes code or settings rather than a page: outside its tags, most lines read as code. */
export function writesCode(template: string): boolean {
  const output = template.slice(0, OPENING_LENGTH).replace(NOT_OUTPUT, '').trim();
  if (/^<[a-z!]/i.test(output)) return false;
  const lines = output.split('\n').flatMap((line) => line.trim() || []);
  return lines.length > 0 && lines.filter((line) => CODE_LINE.test(line)).length >= lines.length / 2;
}
