import { type Token, Tokenizer } from 'parse5';

const LESS_THAN = '<'.charCodeAt(0);

export interface LocatedAttribute extends Token.Attribute {
  location: Token.Location;
}

/** parse5's tokenizer, made to step over text: text is read from the source, so tokens for it would go to waste. */
export class MarkupTokenizer extends Tokenizer {
  protected override _stateData(codePoint: number): void {
    const { preprocessor } = this;
    if (codePoint === LESS_THAN || preprocessor.pos >= preprocessor.html.length) return super._stateData(codePoint);
    const next = preprocessor.html.indexOf('<', preprocessor.pos);
    preprocessor.pos = (next < 0 ? preprocessor.html.length : next) - 1;
  }

  /** Keeps an attribute's location on the attribute: parse5's dictionary for each tag is slow to build. */
  protected override _leaveAttrName(): void {
    const location = this.currentAttrLocation!;
    (this.currentAttr as LocatedAttribute).location = location;
    this.currentAttrLocation = null;
    super._leaveAttrName();
    this.currentAttrLocation = location;
    this._leaveAttrValue();
  }
}
