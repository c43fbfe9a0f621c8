import { createScanner, type JSONScanner } from 'jsonc-parser';
import { fileError } from './locale-file.js';

const MAX_DEPTH = 32;
/** The scanner's kinds of token, which it declares as a `const enum`. */
const TOKEN = { '{': 1, '}': 2, '[': 3, ']': 4, ',': 5, ':': 6, null: 7, string: 10, number: 11, end: 17 };
const COMMENTS = [12, 13];
const LINE_BREAK_AND_SPACE = [14, 15];

export interface JsonValue {
  /** Valid until the next value is asked for. */
  path: readonly (string | number)[];
  value: unknown;
  line: number;
}

/**
 * The strings, numbers, booleans and nulls in a JSON object, one at a time, so that a large file can be read with
 * breaks. Comments and trailing commas are allowed. An empty object or array is given as null with no path.
 */
export function* jsonValues(content: string): Generator<JsonValue> {
  const tokens = new Tokens(content);
  if (tokens.kind !== TOKEN['{']) throw fileError(tokens.line, 'expected an object of texts, as {"id": "text"}');
  yield* membersOf(tokens, []);
  tokens.expect(TOKEN.end, 'end of file');
}

function* membersOf(tokens: Tokens, path: (string | number)[]): Generator<JsonValue> {
  const isObject = tokens.kind === TOKEN['{'];
  const close = isObject ? TOKEN['}'] : TOKEN[']'];
  tokens.advance();
  if (tokens.kind === close) yield { path: [], value: null, line: tokens.line };
  for (let index = 0; tokens.kind !== close; index++) {
    if (path.length === MAX_DEPTH) throw fileError(tokens.line, `the file nests more than ${MAX_DEPTH} deep`);
    path.push(isObject ? tokens.expect(TOKEN.string, 'property name') : index);
    if (isObject) tokens.expect(TOKEN[':'], 'colon');
    if (tokens.kind === TOKEN['{'] || tokens.kind === TOKEN['[']) yield* membersOf(tokens, path);
    else yield { path, line: tokens.line, value: tokens.literal() };
    path.pop();
    if (tokens.kind === TOKEN.end) tokens.fail(`close ${isObject ? 'brace' : 'bracket'} expected`);
    if (tokens.kind !== close) tokens.expect(TOKEN[','], 'comma');
  }
  tokens.advance();
}

class Tokens {
  kind = 0;
  private readonly scanner: JSONScanner;

  constructor(content: string) {
    this.scanner = createScanner(content);
    this.advance();
  }

  get line(): number {
    return this.scanner.getTokenStartLine() + 1;
  }

  advance(): void {
    do {
      this.kind = this.scanner.scan();
      if (this.scanner.getTokenError()) this.fail('a string, number or comment is unfinished, or has a bad character');
    } while (LINE_BREAK_AND_SPACE.includes(this.kind) || COMMENTS.includes(this.kind));
  }

  /** Gives the token's text, and moves past it. */
  expect(kind: number, name: string): string {
    if (this.kind !== kind) this.fail(`${name} expected`);
    const text = this.scanner.getTokenValue();
    this.advance();
    return text;
  }

  literal(): unknown {
    const { kind } = this;
    if (kind < TOKEN.null || kind > TOKEN.number) this.fail('value expected');
    const text = this.expect(kind, 'value');
    return kind === TOKEN.string ? text : JSON.parse(text);
  }

  fail(fault: string): never {
    throw fileError(this.line, `this is not valid JSON (${fault})`);
  }
}
