import type { MarkdownIt, StateBlock, Token } from 'markdown-it';
import { checkSegmentCount } from '../../kit/limits.js';
import { extensionBlock } from './block-extensions.js';
import {
  addLines,
  type BlockRule,
  type Blocks,
  blocksOf,
  INTERRUPTS,
  isIndentedCode,
  startOf,
  textOf,
} from './leaves.js';
import { createParser, DEEPEST } from './markdown-it.js';
import { atAnyIndent, mdxFence, mdxFlow, mdxParagraph, moduleBlock } from './mdx-blocks.js';
import { type Parsing, parsingOf, tooComplex } from './parsing.js';

/** markdown-it gives no offsets. They are taken from its state right after each of these rules has matched. */
const RECORDERS: Record<string, (state: StateBlock, line: number) => void> = {
  paragraph: (state, line) => addLines(state, 'paragraph', line, state.line),
  lheading: (state, line) => addLines(state, 'heading', line, state.line - 1, 'heading'),
  html_block: (state, line) => addLines(state, 'html', line, state.line),
  reference: (state, line) => addLines(state, 'definition', line, state.line),
  heading: addHeading,
  table(state, first) {
    addCells(state, first, 'heading');
    for (let line = first + 2; line < state.line; line++) addCells(state, line);
  },
};

function addHeading(state: StateBlock, line: number): void {
  const start = state.skipSpaces(state.skipChars(startOf(state, line), 0x23));
  let end = state.skipSpacesBack(state.eMarks[line]!, start);
  const closing = state.skipCharsBack(end, 0x23, start);
  if (/[ \t]/.test(state.src[closing - 1]!)) end = state.skipSpacesBack(closing, start);
  blocksOf(state).leaves.push({ kind: 'heading', start, end, role: 'heading' });
}

function addCells(state: StateBlock, line: number, role?: string): void {
  const { src } = state;
  const [rowStart, rowEnd] = [startOf(state, line), state.eMarks[line]!];
  let from = rowStart;
  for (let at = rowStart; at <= rowEnd; at++) {
    if (at < rowEnd && (src[at] !== '|' || src[at - 1] === '\\')) continue;
    const start = state.skipSpaces(from);
    const end = state.skipSpacesBack(at, start);
    if (start < end) blocksOf(state).leaves.push({ kind: 'cell', start, end, role, opensLine: start === rowStart });
    from = at + 1;
  }
}

/** A component, or an element with MkDocs' `markdown` attribute, holds Markdown even with no blank line before it. */
const HOLDS_MARKDOWN = /^<(?:\/?[A-Z][a-z]|[a-z][^<>]{0,1000}\smarkdown(?:=["']?(?:1|block|span)["']?)?[\s>])/;

function htmlAroundMarkdown(htmlBlock: BlockRule): BlockRule {
  return (state, line, endLine, silent) => {
    if (state.src[startOf(state, line)] !== '<') return false;
    const text = textOf(state, line);
    if (isIndentedCode(state, line) || !HOLDS_MARKDOWN.test(text)) return htmlBlock(state, line, endLine, silent);
    return mdxFlow(state, line, endLine, silent);
  };
}

/** A quote looks ahead to its last lazy line, and many short ones can each look ahead to the same line. */
const countLookAhead: BlockRule = (state, line, _endLine, silent) => {
  if (silent) parsingOf(state).spend(10 + state.eMarks[line]! - state.bMarks[line]!);
  return false;
};

function createBlockParser(isMdx: boolean): MarkdownIt {
  const parser = createParser();
  const { block } = parser;
  const { ruler } = block;
  ruler.before('table', 'look_ahead', countLookAhead, { alt: ['blockquote'] });
  ruler.before('table', 'module', moduleBlock);
  ruler.before('table', 'extension', extensionBlock, INTERRUPTS);
  for (const { name, fn, alt } of ruler.__rules__) {
    const record = RECORDERS[name];
    let rule: BlockRule = !record
      ? fn
      : (state, line, endLine, silent) => {
          const found = fn(state, line, endLine, silent);
          if (found && !silent) record(state, line);
          return found;
        };
    if (name === 'html_block') rule = htmlAroundMarkdown(rule);
    ruler.at(name, isMdx ? atAnyIndent(rule) : rule, { alt });
  }
  if (isMdx) {
    ruler.disable(['code', 'lheading']);
    ruler.at('fence', mdxFence, INTERRUPTS);
    ruler.at('html_block', mdxFlow, INTERRUPTS);
    ruler.at('paragraph', mdxParagraph);
  }

  block.State = class extends block.State {
    private readonly unused = new this.Token('', '', 0);

    /** Tokens would take many times the document's memory, and none is needed. */
    override push(_type: string, _tag: string, nesting: number): Token {
      this.level += nesting;
      if (this.level > DEEPEST)
        throw tooComplex(`more than ${DEEPEST / 2} lists or ${DEEPEST} quotes inside each other`);
      checkSegmentCount(blocksOf(this).leaves.length);
      return this.unused;
    }

    override getLines(): string {
      return '';
    }
  };
  return parser;
}

const PARSERS = { markdown: createBlockParser(false), mdx: createBlockParser(true) };

/** Finds the blocks that may hold prose, from `start` on, and notes the labels of links in `parsing`. */
export function scanBlocks(parsing: Parsing, start: number): Blocks {
  const { source } = parsing;
  const blocks: Blocks = { leaves: [], quoteMarks: [], hasModule: false };
  // markdown-it knows only line feeds. A space at a line's end means nothing to a block, and keeps the offsets.
  const body = source.slice(start).replaceAll('\r\n', ' \n').replaceAll('\r', '\n');
  const parser = parsing.isMdx ? PARSERS.mdx : PARSERS.markdown;
  const text = start > 0 ? `${' '.repeat(start - 1)}\n${body}` : body;
  parser.block.parse(text, parser, { ...parsing.env, blocks }, []);
  return blocks;
}

/** A copy of the same length in which a leaf reads as it would alone: with line feeds, and no marks of quotes. */
export function withoutQuoteMarks(source: string, { quoteMarks }: Blocks): string {
  const pieces: string[] = [];
  let position = 0;
  for (let index = 0; index < quoteMarks.length; index += 2) {
    pieces.push(source.slice(position, quoteMarks[index]), ' '.repeat(quoteMarks[index + 1]! - quoteMarks[index]!));
    position = quoteMarks[index + 1]!;
  }
  // Here the space goes after the line feed, since two before it would be a hard break.
  return (pieces.join('') + source.slice(position)).replaceAll('\r\n', '\n ').replaceAll('\r', '\n');
}
