import { createScanner, type JSONScanner } from 'jsonc-parser';
import { malformed } from '../data/malformed.js';
import { addNode, type DataNode, indexKey, type Key, type Tree } from '../data/tree.js';
import type { DocumentOptions } from '../document.js';
import { checkDepth } from '../kit/limits.js';
import { stringSyntaxOf } from './syntaxes.js';

/** By the library's `SyntaxKind`, a const enum, which cannot be imported. */
const TOKENS = [
  ...['', '{', '}', '[', ']', ',', ':', 'literal', 'literal', 'literal', 'string', 'literal'],
  ...['comment', 'comment', 'line', 'space', 'unknown', 'end'],
];
/** By its `ScanError`. */
const FAULTS = [
  '',
  'a comment is not closed',
  'a string is not closed on its line',
  'a number is incomplete',
  'a string has a bad \\u escape',
  'a string has a backslash that starts no escape',
  'a string holds a tab or another control character, which must be escaped',
];

/** JSON, JSON with comments, or one value on each line. The library's parser is recursive, so only its scanner serves. */
export function scanJson(source: string, { filename = '' }: DocumentOptions): Tree {
  const syntax = stringSyntaxOf(source);
  return {
    nodes: new JsonScanner(source).read(/\.jsonc$/i.test(filename)),
    spell: ({ start, end }) => ({ content: [start + 1, end - 1], syntax }),
    hasCommas: () => true,
    spellKey: (key) => JSON.stringify(key),
  };
}

class JsonScanner {
  private readonly nodes: DataNode[] = [];
  private readonly scanner: JSONScanner;
  private token = '';
  private isOnNewLine = false;
  /** The comments since the last value, which belong to the next. */
  private comment: string | undefined;
  /** The string that a comment on the same line belongs to. */
  private lastOnLine: DataNode | undefined;
  private hasComments = false;

  constructor(private readonly source: string) {
    this.scanner = createScanner(source);
  }

  read(isJsonc: boolean): DataNode[] {
    const open: { node: DataNode; count: number }[] = [];
    let trailingComma: number | undefined;
    this.next();
    while (open.length > 0 || this.token !== 'end') {
      const around = open.at(-1);
      if (!around && this.nodes.length > 0 && !(this.isOnNewLine && /[[{]/.test(this.token)))
        this.fail('the end of the document');
      const key = around?.node.kind === 'map' ? this.key() : indexKey(around ? around.count++ : 0);
      const node = this.value(around?.node, key);
      if (node?.children) checkDepth(open.push({ node, count: 0 }));
      let isFirst = node?.children !== undefined;
      for (let inner = open.at(-1); inner; inner = open.at(-1), isFirst = false) {
        const closing = inner.node.kind === 'map' ? '}' : ']';
        if (!isFirst && this.token !== closing) {
          if (!this.isAt(',')) this.fail(`a comma or ${closing}`);
          const comma = this.scanner.getTokenOffset();
          this.next();
          if (this.token === closing) trailingComma ??= comma;
        }
        if (this.token !== closing) break;
        open.pop()!.node.end = this.scanner.getPosition();
        this.next();
      }
    }
    if (trailingComma !== undefined && !isJsonc && !this.hasComments) {
      throw malformed('JSON', this.source, trailingComma, 'a comma has nothing after it');
    }
    return this.nodes;
  }

  private isAt(token: string): boolean {
    return this.token === token;
  }

  private key(): Key {
    const { scanner } = this;
    if (this.token !== 'string') this.fail('a key in double quotes');
    const key = { key: scanner.getTokenValue(), keyStart: scanner.getTokenOffset(), keyEnd: scanner.getPosition() };
    if (this.next() !== ':') this.fail('a colon');
    this.next();
    return key;
  }

  private value(parent: DataNode | undefined, key: Key): DataNode | undefined {
    const { scanner, token } = this;
    const kind = token === '{' ? 'map' : token === '[' ? 'list' : token === 'string' ? token : 'other';
    if (kind === 'other' && token !== 'literal') this.fail('a value');
    const span = [scanner.getTokenOffset(), scanner.getPosition()] as const;
    // A long list of numbers needs no nodes.
    const isNeeded = kind !== 'other' || parent?.kind !== 'list';
    const node = isNeeded
      ? addNode(
          this.nodes,
          parent,
          key,
          kind,
          span,
          token === 'string' || token === 'literal' ? scanner.getTokenValue() : '',
        )
      : undefined;
    if (node) node.comment = this.comment;
    this.comment = undefined;
    this.lastOnLine = node;
    this.next();
    return node;
  }

  private next(): string {
    const { scanner } = this;
    this.isOnNewLine = false;
    for (;;) {
      this.token = TOKENS[scanner.scan()]!;
      const fault = FAULTS[scanner.getTokenError()];
      if (fault) throw malformed('JSON', this.source, scanner.getTokenOffset(), fault);
      if (this.token === 'line') {
        this.isOnNewLine = true;
        this.lastOnLine = undefined;
      } else if (this.token === 'comment') this.takeComment();
      else if (this.token !== 'space') return this.token;
    }
  }

  private takeComment(): void {
    const text = this.scanner
      .getTokenValue()
      .replace(/^\s*\/[/*]|\*\/$/g, '')
      .trim();
    const owner = this.lastOnLine;
    this.hasComments = true;
    if (owner) owner.comment = owner.comment ? `${owner.comment}\n${text}` : text;
    else this.comment = this.comment ? `${this.comment}\n${text}` : text;
  }

  private fail(expected: string): never {
    const fault = this.token === 'end' ? `it ends where ${expected} should be` : `${expected} should be here`;
    throw malformed('JSON', this.source, this.scanner.getTokenOffset(), fault);
  }
}
