import type { StateBlock } from 'markdown-it';

/** A block that may hold prose. `start` and `end` are those of its content. */
export interface Leaf {
  /**
   * A `title` is that of an admonition or a tab, `tags` are JSX or shortcodes on lines of their own, `parameters` are
   * those of a directive, and a `definition` is that of a link.
   */
  kind: 'paragraph' | 'heading' | 'cell' | 'title' | 'tags' | 'html' | 'parameters' | 'definition' | 'abbreviation';
  start: number;
  end: number;
  role?: string;
  /** Its content is the first thing on its line, where punctuation could start another block. */
  opensLine?: boolean;
}

/** What a scan of the blocks finds. */
export interface Blocks {
  leaves: Leaf[];
  /** The starts and ends of the `>` marks on the later lines of leaves. */
  quoteMarks: number[];
  /** The document has an import or an export of MDX. */
  hasModule: boolean;
}

export type BlockRule = (state: StateBlock, line: number, endLine: number, silent: boolean) => boolean;

/** The blocks that a new one may interrupt. */
export const INTERRUPTS = { alt: ['paragraph', 'reference', 'blockquote', 'list'] };

export function blocksOf(state: StateBlock): Blocks {
  return state.env.blocks as Blocks;
}

/** Where a line's content starts, after the marks of the quotes and lists around it. */
export function startOf(state: StateBlock, line: number): number {
  return state.bMarks[line]! + state.tShift[line]!;
}

export function textOf(state: StateBlock, line: number): string {
  return state.src.slice(startOf(state, line), state.eMarks[line]).trimEnd();
}

export function isIndentedCode(state: StateBlock, line: number): boolean {
  return state.sCount[line]! - state.blkIndent >= 4;
}

/** The line, from `line` on, that holds the character before `end`. */
export function lineEnding(state: StateBlock, line: number, end: number): number {
  while (state.eMarks[line]! < end) line++;
  return line;
}

/** Adds the lines from `first` up to `next` as one leaf. */
export function addLines(state: StateBlock, kind: Leaf['kind'], first: number, next: number, role?: string): void {
  const { leaves, quoteMarks } = blocksOf(state);
  for (let line = first + 1; line < next; line++) {
    const lineStart = state.eMarks[line - 1]! + 1;
    if (state.bMarks[line]! > lineStart) quoteMarks.push(lineStart, state.bMarks[line]!);
  }
  const start = startOf(state, first);
  leaves.push({ kind, start, end: state.skipSpacesBack(state.eMarks[next - 1]!, start), role, opensLine: true });
}
