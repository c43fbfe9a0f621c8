import type { MarkedText } from '../../core/marks.js';
import { shapeOf } from '../data/value-shapes.js';
import type { Document, DocumentOptions } from '../document.js';
import { PartReading } from '../ooxml/part-reading.js';
import type { Phrase, Term, Terms } from './consistency/terms.js';
import { inlineOf, type Run, textOf } from './strings.js';

export interface CellPhrase extends Phrase {
  runs: readonly Run[];
  /** The same as `term`, under the name by which the grid knows what a cell holds. */
  content: Term;
  isHeading: boolean;
}

/** The distinct texts of a workbook's cells and lists. They are translated before any part is written. */
export class Phrases {
  private readonly byKey = new Map<string, CellPhrase>();

  constructor(private readonly terms: Terms) {}

  get size(): number {
    return this.byKey.size;
  }

  add(runs: readonly Run[], place: () => string): CellPhrase {
    const text = textOf(runs);
    const key = runs.some(({ properties }) => properties) ? `\0${JSON.stringify(runs)}` : text;
    let phrase = this.byKey.get(key);
    if (!phrase) {
      const term = this.terms.get(text);
      const isRich = runs.some(({ properties }) => properties !== runs[0]!.properties);
      phrase = { text, term, content: term, runs, place: place(), isRich, isCode: false, isHeading: false };
      this.byKey.set(key, phrase);
      term.phrases.push(phrase);
    }
    return phrase;
  }

  addText(text: string, place: string): CellPhrase {
    return this.add([{ text, properties: '' }], () => place);
  }

  /** Once it is known which terms are left: the segments of the others. */
  read(options: DocumentOptions): SentPhrases {
    const all = [...this.byKey.values()];
    const hasYes = this.byKey.has('YES');
    for (const phrase of all) phrase.isCode = isCode(phrase) && !(hasYes && /^(?:YES|NO)$/.test(phrase.text));
    return new SentPhrases(
      all.filter(({ isCode, term }) => !isCode && !term.left),
      options,
    );
  }
}

/** "QTY" above a column is a word, and in it is as likely a code as "USD" or "DE". */
function isCode({ text, isHeading }: CellPhrase): boolean {
  if (/^\s*=\S/.test(text)) return true;
  const shape = shapeOf(text);
  if (shape !== 'token') return shape === 'data';
  return /\d/.test(text) || !((isHeading && /[A-Za-z]{3}/.test(text)) || /[a-z]{2}[-/][A-Za-z]{2}/.test(text));
}

const UNCHANGED = '?';

/** The phrases as a part of their own, with a line for each, in which its translated runs are written as JSON. */
export class SentPhrases {
  readonly document: Document;

  constructor(
    private readonly phrases: readonly CellPhrase[],
    options: DocumentOptions,
  ) {
    const reading = new PartReading(`${UNCHANGED}\n`.repeat(phrases.length), options);
    const write = (run: Run): string => `${JSON.stringify(run)},`;
    phrases.forEach(({ runs, place, isHeading }, index) => {
      const about = { section: place, role: isHeading ? 'heading' : 'cell' };
      reading.addParagraph(
        { start: 2 * index, end: 2 * index + 1 },
        runs.map((run) => inlineOf(run, write)),
        about,
      );
    });
    this.document = reading.finish();
  }

  translate(translations: readonly MarkedText[], target: string): Map<Phrase, readonly Run[]> {
    const lines = [...this.document.assemble(translations, target)].join('').split('\n');
    const runsOf = (line: string): Run[] => JSON.parse(`[${line.slice(0, -1)}]`) as Run[];
    return new Map(
      this.phrases.map((phrase, index) => [phrase, lines[index] === UNCHANGED ? phrase.runs : runsOf(lines[index]!)]),
    );
  }
}
