import type { StateBlock } from 'markdown-it';
import {
  addLines,
  type BlockRule,
  blocksOf,
  isIndentedCode,
  type Leaf,
  lineEnding,
  startOf,
  textOf,
} from './leaves.js';
import { parsingOf } from './parsing.js';
import { readShortcode } from './shortcodes.js';
import { NAMES_SOMETHING } from './spans.js';

// The blocks that GitHub, MkDocs, Docusaurus and Hugo add to CommonMark.

/** `!!! note "Title"`, `??? tip` and `=== "Tab"` of MkDocs. */
const INDENTING = /^(?:(?:!!!|\?\?\?\+?) ?[\w-]+(?: [\w -]{0,200})?|===[!+]{0,2} +(?="))(?:"(?<title>.*)")?$/d;
/** Lines that are syntax, apart from a title or parameters. */
const MARKER_LINES = [
  /^:{3,200}(?: ?[\w.-]{1,200}(?:\[(?<title>.*)\])?)? ?(?<parameters>\{.{0,2000}\})?$/d,
  /^:{3,200} ?[\w-]{1,200} +(?<title>\S.*)$/d,
  new RegExp(
    String.raw`^::(?!${NAMES_SOMETHING})[a-z][\w-]{0,40}(?:\[(?<title>.*)\])?(?<parameters>\{.{0,2000}\})?$`,
    'd',
  ),
  /^\/{3,200}(?: ?[\w-]{1,200}(?: *\| *(?<title>\S.*))?)?$/d,
  /^\*\[[^\]]{1,200}\] ?: *(?<abbreviation>\S.*)?$/d,
  /^(?:\[TOC\]|\[\[_?toc_?\]\]|-{1,9}8<-{1,9} +["'].*|\{!.*!\})$/di,
];
/** GitHub's `> [!NOTE]`, to which Hugo and Obsidian add a title. */
const ALERT = /^\[![A-Za-z-]{1,40}\][+-]?(?: +(?<title>\S.*))?$/d;
/** A footnote's text, and a definition in a list of terms. */
const LEADING = /^(?:\[\^[^\s\]]{1,200}\]:[ \t]*|:[ \t]{1,4}(?=\S))/;
const SNIPPETS = /^-{1,9}8<-{1,9}$/;

const FIRST_CHARACTERS = '!?=:/*[-{$\\';

export const extensionBlock: BlockRule = (state, line, endLine, silent) => {
  if (!FIRST_CHARACTERS.includes(state.src[startOf(state, line)]!) || isIndentedCode(state, line)) return false;
  const text = textOf(state, line);
  const indenting = INDENTING.exec(text);
  const leading = LEADING.exec(text)?.[0];
  const marker = indenting ?? markerOf(text, state.parentType === 'blockquote' && !silent);
  const last = marker || leading ? line : lastLineOfVerbatim(state, line, endLine, text);
  if (last < 0) return false;
  if (silent) return true;

  state.line = last + 1;
  if (marker) addGroups(state, line, marker);
  else if (leading) readAfterMarker(state, line, endLine, leading);
  else if (text.startsWith('{')) addLines(state, 'tags', line, last + 1);
  if (indenting) readIndented(state, line + 1, endLine, state.sCount[line]! + 4);
  return true;
};

function markerOf(text: string, inQuote: boolean): RegExpExecArray | null {
  for (const pattern of MARKER_LINES) {
    const match = pattern.exec(text);
    if (match) return match;
  }
  return inQuote ? ALERT.exec(text) : null;
}

function addGroups(state: StateBlock, line: number, match: RegExpExecArray): void {
  const offset = startOf(state, line);
  for (const [kind, range] of Object.entries(match.indices!.groups ?? {})) {
    if (!range) continue;
    const [start, end] = [offset + range[0], offset + range[1]];
    blocksOf(state).leaves.push({
      kind: kind as Leaf['kind'],
      start,
      end,
      role: kind === 'parameters' ? undefined : 'title',
    });
  }
}

function readIndented(state: StateBlock, line: number, endLine: number, indent: number): void {
  const { blkIndent, parentType } = state;
  state.blkIndent = indent;
  state.parentType = 'root';
  state.push('container_open', '', 1);
  state.md.block.tokenize(state, line, endLine);
  state.push('container_close', '', -1);
  state.blkIndent = blkIndent;
  state.parentType = parentType;
}

/** The content starts on the marker's line, as a list item's does. */
function readAfterMarker(state: StateBlock, line: number, endLine: number, marker: string): void {
  const [shift, column] = [state.tShift[line]!, state.sCount[line]!];
  const indent = state.blkIndent + (marker === ': ' ? 2 : 4);
  state.tShift[line] = state.skipSpaces(startOf(state, line) + marker.length) - state.bMarks[line]!;
  state.sCount[line] = indent;
  readIndented(state, line, endLine, indent);
  state.tShift[line] = shift;
  state.sCount[line] = column;
}

/** For a formula, a list of snippets or a shortcode over several lines, in which Markdown means nothing. Else -1. */
function lastLineOfVerbatim(state: StateBlock, line: number, endLine: number, text: string): number {
  const start = startOf(state, line);
  const parsing = parsingOf(state);
  let end = -1;
  if (text.startsWith('$$')) end = parsing.endOf(state.src, '$$', start + 2);
  else if (text === '\\[') end = parsing.endOf(state.src, '\\]', start);
  else if (SNIPPETS.test(text)) end = parsing.endOf(state.src, text, start + text.length);
  else if (text.startsWith('{')) end = readShortcode(state.src, start, parsing)?.end ?? -1;
  else if (text.startsWith('\\begin{')) {
    end = parsing.endOf(state.src, `\\end${text.slice(6, text.indexOf('}') + 1)}`, start);
  }
  if (end <= state.eMarks[line]!) return -1;
  const last = lineEnding(state, line, end);
  const endsLine = /^\s*(?:\(.{1,40}\)|\{.{1,80}\})?\s*$/.test(
    state.src.slice(end, Math.min(state.eMarks[last]!, end + 200)),
  );
  // Dollar signs that open two paragraphs of prose are no formula.
  const isProse = text.startsWith('$$') && text !== '$$' && /\n[\s>]*\n/.test(state.src.slice(start, end));
  return last < endLine && endsLine && !isProse ? last : -1;
}
