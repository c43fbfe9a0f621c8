import type { DocumentWarning } from '../document.js';
import type { Phrase } from './consistency/terms.js';
import type { Wording } from './consistency/wording.js';
import { type Mention, spell } from './formulas/tokenize.js';
import type { CellPhrase } from './phrases.js';
import { type Run, textOf } from './strings.js';

/** A workbook in one target language, as its parts are being written. */
export class Edition {
  /** What has become of the stored results of formulas that join texts. */
  readonly joinedResults = new Map<string, string>();

  constructor(
    readonly wording: Wording,
    private readonly translations: ReadonlyMap<Phrase, readonly Run[]>,
    private readonly sheetNames: ReadonlyMap<string, string>,
    readonly warn: (warning: DocumentWarning) => void,
  ) {}

  /** Undefined if the phrase stays as it is. */
  runsOf(phrase: CellPhrase): readonly Run[] | undefined {
    const own = this.translations.get(phrase);
    if (!own) return undefined;
    if (this.wording.accepts(phrase)) return own === phrase.runs ? undefined : own;
    const text = this.wording.follow(phrase.text);
    return text === textOf(phrase.runs) ? undefined : [{ ...phrase.runs[0]!, text }];
  }

  /** A copy of some cell's text, or of a formula's result. */
  copyOf(text: string): string {
    return this.joinedResults.get(text) ?? this.wording.followCopy(text);
  }

  sheetName(name: string): string {
    return this.sheetNames.get(name.toLowerCase()) ?? name;
  }

  formula(formula: string, mentions: readonly Mention[]): string {
    let [written, position] = ['', 0];
    for (const mention of mentions) {
      const text =
        mention.kind === 'sheets'
          ? mention.text
              .split(':')
              .map((name) => this.sheetName(name))
              .join(':')
          : this.wording.follow(mention.text);
      if (text === mention.text) continue;
      written += formula.slice(position, mention.start) + spell(mention, text);
      position = mention.end;
    }
    return written + formula.slice(position);
  }
}
