import { firstMatch } from '../../kit/syntax.js';

export class UnreadableFormula extends Error {}

/** Undefined if the formula cannot be read. */
export function attempt<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof UnreadableFormula) return undefined;
    throw error;
  }
}

/** A stretch of a formula that spells a text, a table's column or a sheet, and so may have to change with it. */
export interface Mention {
  kind: 'literal' | 'column' | 'sheets';
  start: number;
  end: number;
  /** Without quotes and escapes. A run of sheets is `First:Last`. */
  text: string;
  /** The formula that a literal is written in, since a defined name lends its literals to others. */
  owner?: object;
  /** What stands before the text in a criterion, such as `<>`. */
  operator?: string;
  /** A column that must gain brackets of its own if it is renamed, as in `[@Price]`. */
  isBare?: boolean;
}

export interface Token {
  kind: 'literal' | 'number' | 'error' | 'area' | 'name' | 'call' | 'table' | 'symbol' | 'end';
  text: string;
  start: number;
  end: number;
  sheets?: Mention;
  /** It points into another workbook. */
  isExternal?: boolean;
  /** Of a structured reference: its columns, and its rows in lower case, such as `#totals`. */
  columns?: Mention[];
  rows?: string[];
}

const LETTER = String.raw`[\w.\\?\u0080-\uFFFF]`;
const CELL = String.raw`\$?[A-Za-z]{1,3}\$?\d{1,7}`;
const SPACE = /\s*/y;
const PREFIX = new RegExp(
  String.raw`'((?:[^']|'')+)'!|(?!${CELL}:)((?:\[\d+\])?(?:${LETTER}+(?::${LETTER}+)?)?)!`,
  'y',
);
const PATTERNS: [Token['kind'], RegExp][] = [
  ['literal', /"[^"]*(?:""[^"]*)*"/y],
  ['error', /(?:#REF!)+[\w$]*(?::[$\dA-Z]+\b(?!\())?|#N\/A|#GETTING_DATA|#[A-Z][A-Z/0_]*[!?]/y],
  [
    'area',
    new RegExp(
      String.raw`(?:${CELL}(?::${CELL})?|\$?[A-Za-z]{1,3}:\$?[A-Za-z]{1,3}|\$?\d+:\$?\d+)(?!${LETTER}|[([!])`,
      'y',
    ),
  ],
  ['number', /(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?/y],
  ['name', new RegExp(`${LETTER}+|(?=\\[)`, 'y')],
  ['symbol', /<>|<=|>=|[-+*/^&=<>%:,;(){}@#]/y],
];
const SPECIFIER = /(@?)\[((?:'[^]|[^'[\]])*)\]/y;
const BETWEEN_SPECIFIERS = /[\s,:]*(?:@(?!\[))?/y;

/** Reads a formula as files store it: in English, with A1 references (ECMA-376 part 1, §18.17). */
export function tokenize(formula: string): Token[] {
  const tokens: Token[] = [];
  for (let at = 0; (at += firstMatch(SPACE, formula, at)![0].length) < formula.length; at = tokens.at(-1)!.end) {
    const prefix = firstMatch(PREFIX, formula, at);
    const token = readToken(formula, at + (prefix?.[0].length ?? 0));
    const text = prefix?.[1]?.replaceAll("''", "'") ?? prefix?.[2];
    // Workbook 0 is this one.
    if (text?.includes('[')) token.isExternal = text !== '[0]';
    else if (text) token.sheets = { kind: 'sheets', start: at, end: token.start - 1, text };
    tokens.push(token);
  }
  tokens.push({ kind: 'end', text: '', start: formula.length, end: formula.length });
  return tokens;
}

function readToken(formula: string, start: number): Token {
  for (const [kind, pattern] of PATTERNS) {
    const text = firstMatch(pattern, formula, start)?.[0];
    if (text === undefined) continue;
    const token: Token = { kind, text, start, end: start + text.length };
    if (kind === 'literal') token.text = text.slice(1, -1).replaceAll('""', '"');
    if (kind === 'name' && formula[token.end] === '(') token.kind = 'call';
    if (kind === 'name' && formula[token.end] === '[') readSpecifiers(formula, token);
    return token;
  }
  throw new UnreadableFormula();
}

/** `[Price]`, `[@Price]` or `[[#Totals],[Price]:[Tax]]`. */
function readSpecifiers(formula: string, token: Token): void {
  const [columns, rows]: [Mention[], string[]] = [[], []];
  const take = (match: RegExpExecArray): number => {
    const end = match.index + match[0].length - 1;
    const isBare = match[2]!.startsWith('@');
    const written = match[2]!.slice(isBare ? 1 : 0);
    if (written.startsWith('#')) rows.push(written.toLowerCase());
    else if (written) {
      const text = written.replace(/'([^])/g, '$1');
      columns.push({ kind: 'column', start: end - written.length, end, text, isBare });
    }
    return end + 1;
  };
  const only = firstMatch(SPECIFIER, formula, token.end);
  let at = only ? take(only) : token.end + 1;
  while (!only) {
    at += firstMatch(BETWEEN_SPECIFIERS, formula, at)![0].length;
    const next = firstMatch(SPECIFIER, formula, at);
    if (next) at = take(next);
    else if (formula[at++] === ']') break;
    else throw new UnreadableFormula();
  }
  Object.assign(token, { kind: 'table', end: at, columns, rows });
}

export function needsQuotes(sheetName: string): boolean {
  return (
    !/^[\p{L}_][\p{L}\d_]*$/u.test(sheetName) || /^(?:[A-Z]{1,3}\d+|R\d*(?:C\d*)?|C\d*|TRUE|FALSE)$/i.test(sheetName)
  );
}

/** How a mention is spelled once its text is `text`. */
export function spell({ kind, operator = '', isBare }: Mention, text: string): string {
  if (kind === 'literal') return `"${operator}${text.replaceAll('"', '""')}"`;
  if (kind === 'sheets' && text.includes(':') && !text.split(':').some(needsQuotes)) return text;
  if (kind === 'sheets') return `'${text.replaceAll("'", "''")}'`;
  const escaped = text.replace(/[[\]#']|^@/g, "'$&");
  return isBare ? `[${escaped}]` : escaped;
}
