// The package's main module loads 200 others, database clients among them; this file loads two.
declare module 'natural/lib/natural/tokenizers/sentence_tokenizer.js' {
  export default class SentenceTokenizer {
    constructor(abbreviations: string[], trimSentences: boolean);
    tokenize(text: string): string[];
  }
}
