import { Tokenizer } from 'parse5';

const LESS_THAN = '<'.charCodeAt(0);

/** parse5's tokenizer, made to step over text: text is read from the source, so tokens for it would go to waste. */
export class MarkupTokenizer extends Tokenizer {
  protected override _stateData(codePoint: number): void {
    const { preprocessor } = this;
    if (codePoint === LESS_THAN || preprocessor.pos >= preprocessor.html.length) return super._stateData(codePoint);
    const next = preprocessor.html.indexOf('<', preprocessor.pos);
    preprocessor.pos = (next < 0 ? preprocessor.html.length : next) - 1;
  }
}
