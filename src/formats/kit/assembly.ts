import { placeAccessKey } from '../../core/access-keys.js';
import { GatewayError } from '../../core/errors.js';
import { type MarkedText, tokenize } from '../../core/marks.js';
import { countBelow, Places } from './places.js';
import type { Draft } from './segments/draft-segment.js';
import { type Rewrite, REWRITTEN, type Splices } from './splices.js';
import type { Part } from './syntax.js';
import { textWriter } from './text-writer.js';

const FIRST_LETTER = /^[^\p{L}\s]{0,3}\p{L}\p{M}*/u;

/** One translation of a document: the source, copied, with changed segments written in. */
export class Assembly {
  constructor(
    private readonly source: string,
    private readonly splices: Splices,
    private readonly translations: readonly MarkedText[],
    private readonly target: string,
  ) {}

  /** The result, in pieces. */
  *whole(): Generator<string> {
    const { source, splices } = this;
    let position = 0;
    for (const { start, end, finish } of splices.envelopes) {
      yield* this.pieces(position, start, splices.firstFrom(position));
      const written = this.joined(start, end, splices.firstFrom(start));
      yield written === source.slice(start, end) ? written : finish(written);
      position = end;
    }
    // A rewrite may add to the very end.
    yield* this.pieces(position, source.length + 1, splices.firstFrom(position));
  }

  /** The source from `start` to `end`, in which segment `index` is the first. */
  private *pieces(start: number, end: number, index: number): Generator<string> {
    const { splices } = this;
    for (; splices.startOf(index) < end; index++) {
      // A segment inside a changed one has been written with the mark that holds it.
      if (splices.startOf(index) < start || !this.isChanged(index)) continue;
      const segment = splices.get(index);
      if (segment.syntax === REWRITTEN) continue;
      yield this.rewritten(start, segment.start) + this.translated(segment, index);
      start = segment.end;
    }
    yield this.rewritten(start, end);
  }

  private joined(start: number, end: number, index: number): string {
    let output = '';
    for (const piece of this.pieces(start, end, index)) output += piece;
    return output;
  }

  private translated(segment: Draft, index: number): string {
    const { marks, innerSyntaxes, initialClose, accessKey } = segment;
    let tokens = tokenize(this.translations[index]!);
    if (accessKey) tokens = placeAccessKey(tokens, accessKey);
    const writeText = textWriter(this.source, segment, tokens);
    const quote = segment.syntax.quote ?? '';
    const syntaxes = [segment.syntax];
    const parts: Part[] = [];
    if (initialClose) {
      const first = typeof tokens[0] === 'string' ? tokens[0] : '';
      const initial = FIRST_LETTER.exec(first)?.[0] ?? '';
      if (initial) tokens[0] = first.slice(initial.length);
      parts.push(writeText(initial, segment.syntax), initialClose);
    }
    for (const token of tokens) {
      const text = writeText(token, syntaxes.at(-1)!);
      if (text) parts.push(text);
      if (typeof token === 'string') continue;
      if (token.kind === 'open') syntaxes.push(innerSyntaxes?.get(token.id) ?? syntaxes.at(-1)!);
      if (token.kind === 'close') syntaxes.pop();
      const at = (token.id - 1) * 4 + (token.kind === 'close' ? 2 : 0);
      parts.push([marks[at]!, marks[at + 1]!]);
      // A pair that has given up its letters to a whole word travels as one mark.
      if (token.kind === 'opaque' && marks[at + 2] !== marks[at]) parts.push([marks[at + 2]!, marks[at + 3]!]);
    }
    const copy = (start: number, end: number): string => this.markup(start, end, index);
    if (segment.syntax.join) return segment.syntax.join(parts, copy, segment);
    let output = quote;
    for (const part of parts) output += typeof part === 'string' ? part : copy(part[0], part[1]);
    return output + quote;
  }

  /** What a mark of segment `owner` stands for, with any segments inside it. */
  private markup(start: number, end: number, owner: number): string {
    if (this.splices.startOf(owner + 1) >= end) return this.rewritten(start, end);
    return this.joined(start, end, Math.max(this.splices.firstFrom(start), owner + 1));
  }

  private isChanged(index: number): boolean {
    return this.translations[index] !== this.splices.texts[index];
  }

  private holdsChange(start: number, end: number): boolean {
    for (let index = this.splices.firstFrom(start); this.splices.startOf(index) < end; index++) {
      if (this.isChanged(index)) return true;
    }
    return false;
  }

  private write(rewrite: Rewrite): string | undefined {
    const { start, segments } = rewrite.sharesWith ?? rewrite;
    if (!segments) return rewrite.write(this.target, []);
    const first = this.splices.firstFrom(start);
    try {
      return rewrite.write(this.target, this.translations.slice(first, first + segments.length));
    } catch (cause) {
      if (!(cause instanceof GatewayError)) throw cause;
      const place = new Places(this.source).at(start);
      throw new GatewayError(cause.code, `At line ${place.line}, column ${place.column}: ${cause.message}`, place, {
        cause,
      });
    }
  }

  private rewritten(start: number, end: number): string {
    const { rewrites } = this.splices;
    let output = '';
    let index = countBelow(start, rewrites.length, (at) => rewrites[at]!.start);
    for (let rewrite = rewrites[index]; rewrite && rewrite.start < end; rewrite = rewrites[++index]) {
      if (rewrite.whenChanged && !this.holdsChange(...rewrite.whenChanged)) continue;
      const text = this.write(rewrite);
      if (text === undefined) continue;
      output += this.source.slice(start, rewrite.start) + text;
      start = rewrite.end;
    }
    return output + this.source.slice(start, end);
  }
}
