import { type Token, Tokenizer } from 'parse5';

const LESS_THAN = '<'.charCodeAt(0);

export interface LocatedAttribute extends Token.Attribute {
  /** The offset of its name. */
  start: number;
}

/** parse5's tokenizer, made to step over text: text is read from the source, so tokens for it would go to waste. */
export class MarkupTokenizer extends Tokenizer {
  protected override _stateData(codePoint: number): void {
    const { preprocessor } = this;
    if (codePoint === LESS_THAN || preprocessor.pos >= preprocessor.html.length) return super._stateData(codePoint);
    const next = preprocessor.html.indexOf('<', preprocessor.pos);
    preprocessor.pos = (next < 0 ? preprocessor.html.length : next) - 1;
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
}
