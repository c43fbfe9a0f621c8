import type { StateBlock } from 'markdown-it';
import { endOfExpression, faultInModule, readTag } from './jsx.js';
import { addLines, type BlockRule, blocksOf, isIndentedCode, lineEnding, startOf, textOf } from './leaves.js';
import { type Parsing, parsingOf } from './parsing.js';

// MDX has no indented code, so a block may be indented by any amount. markdown-it's rules stop at four columns.

export function atAnyIndent(rule: BlockRule): BlockRule {
  return (state, line, endLine, silent) => {
    if (!isIndentedCode(state, line)) return rule(state, line, endLine, silent);
    const { blkIndent } = state;
    state.blkIndent = state.sCount[line]!;
    const found = rule(state, line, endLine, silent);
    state.blkIndent = blkIndent;
    return found;
  };
}

export const mdxFence: BlockRule = (state, line, endLine, silent) => {
  const first = state.src[startOf(state, line)];
  const fence = (first === '`' || first === '~') && /^(?:`{3,}(?!`)(?=[^`]*$)|~{3,})/.exec(textOf(state, line))?.[0];
  if (!fence || silent) return !!fence;
  while (++line < endLine && (state.isEmpty(line) || state.sCount[line]! >= state.blkIndent)) {
    const text = textOf(state, line);
    if (!text.startsWith(fence) || text.replaceAll(first, '')) continue;
    line++;
    break;
  }
  state.line = line;
  return true;
};

/** A paragraph, or a heading that is underlined. */
export const mdxParagraph: BlockRule = (state, first, endLine) => {
  const interrupters = state.md.block.ruler.getRules('paragraph');
  const { parentType } = state;
  state.parentType = 'paragraph';
  let isHeading = false;
  let line = first + 1;
  for (; line < endLine && !state.isEmpty(line); line++) {
    if (state.sCount[line]! < 0) continue;
    isHeading = state.sCount[line]! >= state.blkIndent && /^(?:-+|=+)$/.test(textOf(state, line));
    if (isHeading || interrupters.some((rule) => rule(state, line, endLine, true))) break;
  }
  state.parentType = parentType;
  addLines(state, isHeading ? 'heading' : 'paragraph', first, line, isHeading ? 'heading' : undefined);
  state.line = isHeading ? line + 1 : line;
  return true;
};

/** Lines that hold only tags, expressions and comments. */
export const mdxFlow: BlockRule = (state, first, endLine, silent) => {
  const { src } = state;
  const parsing = parsingOf(state);
  const start = startOf(state, first);
  let at = start;
  do {
    const end = endOfFlowPart(src, at, parsing);
    if (end < 0) {
      parsing.spend(at - start);
      return false;
    }
    at = state.skipSpaces(end);
  } while (at < src.length && src[at] !== '\n');
  const last = lineEnding(state, first, at);
  // The marks of a quote stand between these lines, so they are read later, as a paragraph's are.
  if (last >= endLine || (last > first && state.bMarks[last]! > state.eMarks[last - 1]! + 1)) return false;
  if (silent) return true;
  addLines(state, 'tags', first, last + 1);
  state.line = last + 1;
  return true;
};

function endOfFlowPart(text: string, at: number, parsing: Parsing): number {
  if (text[at] === '{') return endOfExpression(text, at, parsing);
  if (text[at] !== '<') return -1;
  return text.startsWith('<!--', at) ? parsing.endOf(text, '-->', at) : (readTag(text, at, parsing)?.end ?? -1);
}

/** A sentence of Markdown may start with either word. */
const PLAINLY_MODULE =
  /^(?:import (?:[\w$*{},\s]{1,2000} from )?['"][^'"\n]+['"];?[ \t]*$|export (?:const \w+ =|default function\b|function \w+\())/m;

/** Imports and exports. They end at the first blank line at which they are complete. */
export const moduleBlock: BlockRule = (state, first, endLine) => {
  const start = state.bMarks[first]!;
  if (state.level > 0 || !(state.src.startsWith('import ', start) || state.src.startsWith('export ', start)))
    return false;
  const parsing = parsingOf(state);
  for (let line = nextBlank(state, first, endLine); ; line = nextBlank(state, state.skipEmptyLines(line), endLine)) {
    const code = state.src.slice(start, state.eMarks[line - 1]);
    parsing.spend(code.length);
    if (parsing.dialect !== 'mdx' && !PLAINLY_MODULE.test(code.slice(0, 3000))) return false;
    const fault = faultInModule(code);
    if (fault === undefined) {
      blocksOf(state).hasModule = true;
      state.line = line;
      return true;
    }
    if (fault < code.trimEnd().length || line >= endLine) {
      parsing.complain(start + fault, 'an import or export is not valid JavaScript');
      return false;
    }
  }
};

function nextBlank(state: StateBlock, line: number, endLine: number): number {
  while (line < endLine && !state.isEmpty(line)) line++;
  return line;
}
