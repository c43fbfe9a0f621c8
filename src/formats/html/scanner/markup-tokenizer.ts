import { type Token, Tokenizer, TokenizerMode } from 'parse5';

export interface LocatedAttribute extends Token.Attribute {
  /** The offset of its name. */
  start: number;
}

/** A tag that needs nothing decoded, folded or mended: lower-case names, and values in double quotes. */
const PLAIN_TAG = /<\/?[a-z][a-z\d]*(?: [a-z][a-z\d:_-]*="[^"&\r\0]*"){0,16}(?: ?\/)?>/y;
const NAME = /[a-z\d]*/y;

/**
 * parse5's tokenizer, made to step over text: text is read from the source, so tokens for it would go to waste. It also
 * takes a plain tag in one step, which is three times as quick as a character at a time.
 */
export class MarkupTokenizer extends Tokenizer {
  protected override _stateData(): void {
    const { preprocessor } = this;
    for (let from = preprocessor.pos; this.state === TokenizerMode.DATA; from = preprocessor.pos + 1) {
      const codePoint = this.skipText(from);
      const { html, pos: start } = preprocessor;
      PLAIN_TAG.lastIndex = start;
      if (!PLAIN_TAG.test(html)) return super._stateData(codePoint);
      this.emitPlainTag(html, start, PLAIN_TAG.lastIndex);
    }
  }

  protected override _stateRcdata(): void {
    super._stateRcdata(this.skipText(this.preprocessor.pos));
  }

  protected override _stateRawtext(): void {
    super._stateRawtext(this.skipText(this.preprocessor.pos));
  }

  protected override _stateScriptData(): void {
    super._stateScriptData(this.skipText(this.preprocessor.pos));
  }

  protected override _createAttr(firstCharacter: string): void {
    super._createAttr(firstCharacter);
    (this.currentAttr as LocatedAttribute).start = this.preprocessor.offset;
  }

  /** Seeing no location, parse5 leaves out its dictionary of attribute locations, which is slow to build. */
  protected override _leaveAttrName(): void {
    const token = this.currentToken!;
    const { location } = token;
    token.location = null;
    super._leaveAttrName();
    token.location = location;
  }

  /** Goes to the next `<` or the end of the input, and gives its code point. */
  private skipText(from: number): number {
    const { preprocessor } = this;
    const next = preprocessor.html.indexOf('<', from);
    preprocessor.pos = (next < 0 ? preprocessor.html.length : next) - 1;
    // parse5 takes the last step itself, and so stops expecting the line feed after a carriage return that it has seen.
    return preprocessor.advance();
  }

  private emitPlainTag(html: string, start: number, end: number): void {
    const { preprocessor } = this;
    const dropped = preprocessor.droppedBufferSize;
    const isEndTag = html[start + 1] === '/';
    preprocessor.pos = NAME.lastIndex = start + (isEndTag ? '</' : '<').length;
    if (isEndTag) this._createEndTagToken();
    else this._createStartTagToken();
    const token = this.currentToken as Token.TagToken;
    NAME.test(html);
    token.tagName = html.slice(preprocessor.pos, NAME.lastIndex);
    token.selfClosing = html[end - 2] === '/';

    const attributes = token.attrs as LocatedAttribute[];
    for (let position = NAME.lastIndex; position + ' />'.length < end;) {
      const equals = html.indexOf('=', position);
      const quote = html.indexOf('"', equals + 2);
      const name = html.slice(position + 1, equals);
      if (!attributes.some((earlier) => earlier.name === name))
        attributes.push({ name, value: html.slice(equals + 2, quote), start: dropped + position + 1 });
      position = quote + 1;
    }
    preprocessor.pos = end - 1;
    this.emitCurrentTagToken();
  }
}
