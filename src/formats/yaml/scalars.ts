import { CST, Scalar } from 'yaml';
import type { Spelling } from '../data/tree.js';
import type { Span } from '../kit/embedding.js';
import { dropForbidden, KEPT_WORD, type Syntax } from '../kit/syntax.js';

/** What YAML 1.1, which Rails and PyYAML read, or 1.2 takes for something other than a string when it has no quotes. */
const NOT_A_STRING =
  /^(?:y|n|yes|no|on|off|true|false|null|~|=|<<|[-+]?\.(?:inf|nan)|[-+]?\.?\d[\d_,:.]*(?:e[-+]?\d+)?|[-+]?0[xob][\da-f_]+|\d{4}-\d\d?-\d\d?(?:[t ][\d\s:.z+-]*)?|:.*|)$/i;
const NEEDS_QUOTES = /^[-?:,[\]{}#&*!|>'"%@`\s]|:(?:\s|$)|\s#|\t|\s$/;
const FOLD = String.raw`(?<![ \t])[ \t]*(?:\r?\n[ \t]*)+`;
const DOUBLE_QUOTED_ESCAPE = String.raw`\\\r?\n[ \t]*|\\u[dD][89abAB]\w\w\\u\w{4}|\\(?:x\w\w|u\w{4}|U\w{8}|[^])`;

export function isBareString(text: string): boolean {
  return !NOT_A_STRING.test(text);
}

/** A scalar, as the parser found it. */
export interface ScalarLayout {
  type: Scalar.Type;
  inFlow: boolean;
  /** That of the collection around it. */
  indent: number;
}

/** The syntaxes of one file's scalars. They are shared, since a document holds one for each of its segments. */
export class ScalarSpeller {
  private readonly lineEnd: string;
  private readonly syntaxes = new Map<string, Syntax>();

  constructor(private readonly source: string) {
    this.lineEnd = /\r?\n/.exec(source)?.[0] ?? '\n';
  }

  spell([start, end]: Span, { type, inFlow, indent }: ScalarLayout): Spelling {
    const raw = this.source.slice(start, end);
    if (type === Scalar.BLOCK_LITERAL || type === Scalar.BLOCK_FOLDED) return this.spellBlock(start, raw, type, indent);
    const continued = /\n( *)\S/.exec(raw)?.[1]!.length;
    const syntax = this.syntax(type, continued ?? indent + 2);
    const rewrap = continued === undefined ? undefined : this.rewrapper(raw, continued, 0);
    if (type !== Scalar.PLAIN) return { content: [start + 1, end - 1], syntax, finish: rewrap };
    const quote = inFlow ? quoteInFlow : quoteInBlock;
    return { content: [start, end], syntax, finish: rewrap ? (written) => rewrap(quote(written)) : quote };
  }

  private spellBlock(start: number, raw: string, type: Scalar.Type, around: number): Spelling {
    const body = raw.indexOf('\n') + 1;
    const first = /^( *)[^ \r\n]/m.exec(raw.slice(body));
    const stated = /^[|>][-+]?(\d)/.exec(raw)?.[1];
    const indent = stated ? around + Number(stated) : (first?.[1]!.length ?? 0);
    return {
      content: [start + Math.min(raw.length, body + (first?.index ?? 0) + indent), start + raw.length],
      syntax: this.syntax(type, indent),
      finish: type === Scalar.BLOCK_FOLDED && raw.includes('\n', body) ? this.rewrapper(raw, indent, 1) : undefined,
    };
  }

  private syntax(type: Scalar.Type, indent: number): Syntax {
    const key = `${type} ${indent}`;
    if (!this.syntaxes.has(key)) this.syntaxes.set(key, syntaxOf(type, indent, this.lineEnd));
    return this.syntaxes.get(key)!;
  }

  /** Folds a translation at the width of its source. A line break between two words stands for the space. */
  private rewrapper(raw: string, indent: number, headerLines: number): (written: string) => string {
    const lines = raw.split('\n').slice(headerLines);
    const width = lines.reduce((most, line) => Math.max(most, line.trim().length), 0);
    const lineBreak = this.lineEnd + ' '.repeat(indent);
    const wrap = (line: string, index: number): string => {
      const margin = line.length - line.trimStart().length;
      // In a block, a line that is indented further keeps its breaks.
      if (index < headerLines || (headerLines > 0 && margin > indent)) return line;
      let length = -margin - 1;
      return line.split(/(?<=[^\s\\]) (?=[\p{L}[(])/u).reduce((text, word, at) => {
        length += 1 + word.trimEnd().length;
        if (at === 0) return word;
        if (length <= width) return `${text} ${word}`;
        length = word.length;
        return text + lineBreak + word;
      }, '');
    };
    return (written) => written.split('\n').map(wrap).join('\n');
  }
}

export function quoteInBlock(written: string): string {
  return NEEDS_QUOTES.test(written) || !isBareString(written) ? inDoubleQuotes(written) : written;
}

function quoteInFlow(written: string): string {
  return /[,[\]{}:?]/.test(written) ? inDoubleQuotes(written) : quoteInBlock(written);
}

/** Lines fold in quotes just as they do without. */
function inDoubleQuotes(plain: string): string {
  return `"${plain.replace(/["\\]/g, '\\$&')}"`;
}

function syntaxOf(type: Scalar.Type, indent: number, lineEnd: string): Syntax {
  const margin = ' '.repeat(indent);
  const folding = (text: string): string =>
    printable(text).replace(/\n+/g, (run) => lineEnd.repeat(run.length + 1) + margin);
  switch (type) {
    case Scalar.BLOCK_LITERAL:
      return {
        escapes: new RegExp(String.raw`\r?\n {0,${indent}}`, 'g'),
        unescape: () => '\n',
        escape: (text) => printable(text).replace(/\n+/g, (run) => lineEnd.repeat(run.length) + margin),
      };
    case Scalar.BLOCK_FOLDED:
      return foldedBlock(indent, lineEnd);
    case Scalar.QUOTE_SINGLE:
      return {
        escapes: new RegExp(`''|${FOLD}`, 'g'),
        unescape: (escape) => (escape === "''" ? "'" : unfold(escape)),
        escape: (text) => folding(text).replaceAll("'", "''"),
      };
    case Scalar.QUOTE_DOUBLE:
      return {
        escapes: new RegExp(String.raw`${DOUBLE_QUOTED_ESCAPE}|${FOLD}|\r?\n[ \t]*`, 'g'),
        unescape: (escape) => (escape.startsWith('\\') ? unescapeBackslash(escape) : unfold(escape)),
        escape: (text) => JSON.stringify(printable(text)).slice(1, -1),
      };
    default:
      return { escapes: new RegExp(FOLD, 'g'), signOfEscapes: /\n/, unescape: unfold, escape: folding };
  }
}

/** The line breaks around a line that is indented further are not folded. */
function foldedBlock(indent: number, lineEnd: string): Syntax {
  const blanks = String.raw`(?:\n {0,${indent}}\r?){0,50}`;
  const indented = String.raw`\n {${indent}}[ \t]`;
  const keptBreak = String.raw`(?=\r?\n)(?:(?<=${indented}[^\n]*${blanks})|(?=\r?${blanks}${indented}))\r?\n`;
  const folded = String.raw`(?:\r?\n {0,${indent}})+`;
  return {
    escapes: new RegExp(indent > 0 ? String.raw`${keptBreak}|(?<=\n) {1,${indent}}|${folded}` : folded, 'g'),
    unescape: (escape) => (escape.startsWith(' ') ? '' : indent > 0 && /^\r?\n$/.test(escape) ? '\n' : unfold(escape)),
    escape: (text) =>
      printable(text).replace(/\n+/g, (run: string, at: number, all: string) => {
        const lineStart = all.lastIndexOf('\n', at - 1) + 1;
        const isKept = (lineStart > 0 && /[ \t]/.test(all[lineStart]!)) || /[ \t]/.test(all[at + run.length] ?? '');
        return lineEnd.repeat(run.length + (isKept ? 0 : 1)) + ' '.repeat(indent);
      }),
  };
}

/** One line break is a space, and each further one a line feed. */
function unfold(breaks: string): string {
  return '\n'.repeat(breaks.split('\n').length - 2) || ' ';
}

function unescapeBackslash(escape: string): string {
  const { value } = CST.resolveAsScalar({ type: 'double-quoted-scalar', source: `"${escape}"`, offset: 0, indent: 0 });
  return value.isWellFormed() ? value : KEPT_WORD;
}

/** YAML 1.1 refuses these, or ends a line at them. */
function printable(text: string): string {
  return dropForbidden(text).replace(/[\r\x7F-\x9F\u2028\u2029\uFEFF]/g, '');
}
