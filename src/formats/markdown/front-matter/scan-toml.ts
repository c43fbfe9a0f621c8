import { type AST, ParseError, parseTOML } from 'toml-eslint-parser';
import { malformed } from '../../data/malformed.js';
import { addNode, type DataNode, indexKey, type Spelling, type Tree } from '../../data/tree.js';
import type { Span } from '../../kit/embedding.js';
import { dropForbidden, type Syntax } from '../../kit/syntax.js';
import { tooComplex } from '../parse/parsing.js';

/** The parser's check for repeated keys is quadratic. */
const MAX_LENGTH = 100_000;
const MAX_DEPTH = 100;

const BASIC: Syntax = {
  escapes: /\\(?:\s+|u\w{4}|U\w{8}|x\w\w|.)/g,
  signOfEscapes: /\\/,
  unescape(escape) {
    if (/\s/.test(escape)) return '';
    if (escape.length > 2) return String.fromCodePoint(parseInt(escape.slice(2), 16));
    return escape === '\\e' ? '\x1B' : (JSON.parse(`"${escape}"`) as string);
  },
  escape: (text) => dropForbidden(text).replace(/["\\]/g, '\\$&').replaceAll('\x7F', ''),
};
const BASIC_LINE: Syntax = { ...BASIC, escape: (text) => BASIC.escape(text).replaceAll('\n', '\\n') };
const LITERAL: Syntax = { escape: (text) => dropForbidden(text).replaceAll('\x7F', '') };

/** The TOML in a stretch of a source, as a tree. Each table's path is spelled out anew, so maps may repeat. */
export function scanToml(source: string, [base, limit]: Span): Pick<Tree, 'nodes' | 'spell'> {
  const nodes: DataNode[] = [];
  const add = (
    parent: DataNode | undefined,
    key: string | number,
    kind: DataNode['kind'],
    [start, end]: Span,
    text?: string,
  ): DataNode => addNode(nodes, parent, { ...indexKey(0), key }, kind, [base + start, base + end], text);
  const descend = (parent: DataNode, keys: readonly (string | number)[], range: Span): DataNode =>
    keys.reduce((map, key) => add(map, key, 'map', range), parent);

  function visit(value: AST.TOMLContentNode, parent: DataNode, key: string | number, depth: number): void {
    if (depth > MAX_DEPTH) throw tooComplex(`front matter nested more than ${MAX_DEPTH} deep`);
    if (value.type === 'TOMLValue') {
      add(parent, key, value.kind === 'string' ? 'string' : 'other', value.range, String(value.value));
    } else if (value.type === 'TOMLArray') {
      const list = add(parent, key, 'list', value.range);
      value.elements.forEach((element, index) => visit(element, list, index, depth + 1));
    } else {
      const map = add(parent, key, 'map', value.range);
      for (const entry of value.body) visitEntry(entry, map, depth + 1);
    }
  }
  function visitEntry({ key, value, range }: AST.TOMLKeyValue, map: DataNode, depth: number): void {
    const keys = key.keys.map((each) => (each.type === 'TOMLBare' ? each.name : each.value));
    visit(value, descend(map, keys.slice(0, -1), range), keys.at(-1)!, depth);
  }

  const root = add(undefined, 0, 'map', [0, 0]);
  for (const item of parse(source, base, limit).body[0].body) {
    if (item.type === 'TOMLKeyValue') {
      visitEntry(item, root, 0);
    } else {
      const table = descend(root, item.resolvedKey, item.range);
      for (const entry of item.body) visitEntry(entry, table, 0);
    }
  }
  return { nodes, spell: (node) => spell(source, node) };
}

function parse(source: string, base: number, limit: number): AST.TOMLProgram {
  if (limit - base > MAX_LENGTH) throw tooComplex(`more than ${MAX_LENGTH.toLocaleString('en')} characters of TOML`);
  try {
    return parseTOML(source.slice(base, limit), { tomlVersion: 'latest' });
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    throw malformed('TOML', source, base + error.index, error.message.charAt(0).toLowerCase() + error.message.slice(1));
  }
}

function spell(source: string, { start, end }: DataNode): Spelling {
  const quote = /^(?:"""|'''|["'])/.exec(source.slice(start, end))![0];
  const content = [start + quote.length, end - quote.length] as const;
  if (quote.startsWith('"')) return { content, syntax: quote === '"' ? BASIC_LINE : BASIC };
  const double = '"'.repeat(quote.length);
  return {
    content,
    syntax: LITERAL,
    // A literal string has no way to hold its own quotes.
    finish(written) {
      const text = written.slice(quote.length, -quote.length);
      return text.includes(quote) || text.endsWith("'") ? double + BASIC.escape(text) + double : written;
    },
  };
}
