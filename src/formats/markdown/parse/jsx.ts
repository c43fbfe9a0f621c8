import { Parser } from 'acorn';
import jsx from 'acorn-jsx';
import { firstMatch } from '../../kit/syntax.js';
import { type Parsing, tooComplex } from './parsing.js';

/** A tag of inline HTML or JSX. */
export interface Tag {
  name: string;
  end: number;
  closing: boolean;
  selfClosing: boolean;
  /** The offsets are those of the value, inside its quotes. */
  attributes: { name: string; start: number; end: number; quote: string; isScript: boolean }[];
}

const JavaScript = Parser.extend(jsx());
const OPTIONS = { ecmaVersion: 'latest', sourceType: 'module', preserveParens: true } as const;

const SPACE = /\s*/y;
const TAG_OPENING = /<(\/\s*)?([\p{ID_Start}$_][\p{ID_Continue}$.:-]*|(?=>))/uy;
const TAG_END = /(\/\s*)?>/y;
const ATTRIBUTE_NAME = /([\p{ID_Start}$_:@][\p{ID_Continue}$.:-]*)(\s*=\s*)?/uy;
const BARE_VALUE = /[^\s"'=<>`]+/y;
const STRING_EXPRESSION = /^\{(["'])[^"'\\\n]*\1\}$/;

/** Reads the tag at `start`, if there is a valid one. */
export function readTag(text: string, start: number, parsing: Parsing): Tag | undefined {
  const opening = firstMatch(TAG_OPENING, text, start);
  if (!opening) return undefined;
  const attributes: Tag['attributes'] = [];
  let at = start + opening[0].length;
  while (at >= 0) {
    at = skipSpace(text, at);
    const ending = firstMatch(TAG_END, text, at);
    if (ending) {
      const end = at + ending[0].length;
      return { name: opening[2]!, end, closing: !!opening[1], selfClosing: !!ending[1], attributes };
    }
    at = text[at] === '{' ? endOfExpression(text, at, parsing) : readAttribute(text, at, attributes, parsing);
  }
  return undefined;
}

function readAttribute(text: string, at: number, attributes: Tag['attributes'], parsing: Parsing): number {
  const match = firstMatch(ATTRIBUTE_NAME, text, at);
  if (!match) return -1;
  const name = match[1]!;
  const start = at + match[0].length;
  const add = (from: number, to: number, quote = '', isScript = false): number =>
    attributes.push({ name, start: from, end: to, quote, isScript });
  const first = text[start];
  let end = start;
  if (!match[2]) {
    add(start, end);
  } else if (first === '"' || first === "'") {
    end = parsing.endOf(text, first, start + 1);
    add(start + 1, end - 1, first);
  } else if (first === '{') {
    end = endOfExpression(text, start, parsing);
    if (end > 0 && STRING_EXPRESSION.test(text.slice(start, end))) add(start + 2, end - 2, text[start + 1], true);
  } else {
    end = parsing.dialect !== 'mdx' && firstMatch(BARE_VALUE, text, start) ? BARE_VALUE.lastIndex : -1;
    add(start, end);
  }
  return end;
}

/** The offset after the brace that closes the JavaScript expression at `start`, or -1 if it is not valid. */
export function endOfExpression(text: string, start: number, parsing: Parsing): number {
  let at = skipComments(text, start + 1, parsing);
  if (text.startsWith('...', at)) at += 3;
  if (text[at] !== '}') {
    // Given an offset, acorn would count the lines before it each time.
    const rest = text.slice(at);
    try {
      const { end } = JavaScript.parseExpressionAt(rest, 0, OPTIONS);
      parsing.spend(end);
      at = skipComments(text, at + end, parsing);
    } catch (error) {
      const { message, raisedAt } = error as SyntaxError & { raisedAt?: number };
      if (raisedAt === undefined || message.includes('stack space'))
        throw tooComplex('an expression that is nested too deep');
      parsing.spend(100 + (message.startsWith('Unterminated') ? rest.length : raisedAt));
      return -1;
    }
  }
  return text[at] === '}' ? at + 1 : -1;
}

/** Where imports and exports first go wrong, or undefined if they are valid. */
export function faultInModule(code: string): number | undefined {
  try {
    // What is exported may have been declared in another block.
    JavaScript.parse(code, {
      ...OPTIONS,
      sourceType: 'script',
      allowImportExportEverywhere: true,
      allowAwaitOutsideFunction: true,
    });
    return undefined;
  } catch (error) {
    const { message, pos = 0 } = error as SyntaxError & { pos?: number };
    return message.startsWith('Unterminated') ? code.length : pos;
  }
}

function skipComments(text: string, from: number, parsing: Parsing): number {
  for (let at = skipSpace(text, from); ;) {
    const closer = text.startsWith('/*', at) ? '*/' : text.startsWith('//', at) ? '\n' : undefined;
    const end = closer ? parsing.endOf(text, closer, at + 2) : -1;
    if (end < 0) return at;
    at = skipSpace(text, end);
  }
}

function skipSpace(text: string, at: number): number {
  return at + firstMatch(SPACE, text, at)![0].length;
}
