import type { DocumentOptions } from '../document.js';
import { checkWorkbookSize } from '../kit/limits.js';
import { type Area, cellName } from './areas.js';
import { type Content, FlowGraph, TooTangled } from './consistency/flow-graph.js';
import { Grid } from './consistency/grid.js';
import { type Check, Protection } from './consistency/protect.js';
import { type Cause, numberRecogniser, Terms } from './consistency/terms.js';
import type { Quotation } from './consistency/warnings.js';
import { MAX_KEY_LENGTH } from './consistency/wording.js';
import type { Edition } from './edition.js';
import { References } from './formulas/references.js';
import { attempt } from './formulas/tokenize.js';
import type { Trace } from './formulas/trace.js';
import { type Reason, type Source, textValue, type Use } from './formulas/values.js';
import { type CellPhrase, Phrases } from './phrases.js';
import type { Sheet } from './sheet-names.js';
import type { Run } from './strings.js';

/** A text, or a formula that can give one, with its stored result. */
export interface Cell {
  content: Content;
  text: string;
}

const MAX_FORMULA_LENGTH = 8192;

/** What is learnt from a workbook's parts: its texts, and everything that it does with them. */
export class Workbook {
  readonly terms = new Terms();
  readonly phrases = new Phrases(this.terms);
  /** A tab's name is translated apart from any cell with the same text. */
  readonly sheetTerms = new Terms();
  readonly sheetPhrases = new Phrases(this.sheetTerms);
  readonly sheets: Sheet[];
  readonly references: References;
  readonly grid = new Grid<Cell>();
  /** The header rows of each sheet's tables. */
  readonly headers: Area[][];
  /** The look of each cell style's font. */
  fonts: readonly string[] = [];
  readonly columnNames: string[] = [];
  readonly pivotNames: Source[] = [];
  /** Are told of each area that a formula reads by its position. */
  readonly watchers: ((area: Area, by: string) => void)[][];
  /** Run once all parts have been read. */
  readonly laterSteps: ((graph: FlowGraph, protection: Protection) => void)[] = [];
  readonly quotations: Quotation[] = [];
  /** Some stored results may be out of date once texts have changed. */
  needsRecalculation = false;
  /** The translation that is being written. */
  edition!: Edition;
  private uses: { uses: readonly Use[]; by: string }[] = [];
  private formulas = 0;
  private allLeft: Cause | undefined;
  private nameReader: string | undefined;
  private quotesBracket = false;

  constructor(
    sheetNames: readonly string[],
    readonly options: DocumentOptions,
  ) {
    this.sheets = sheetNames.map((name) => ({ name, phrase: this.sheetPhrases.addText(name, `the tab ${name}`) }));
    for (const { phrase } of this.sheets) phrase.isHeading = true;
    this.references = new References(sheetNames);
    this.headers = sheetNames.map(() => []);
    this.watchers = sheetNames.map(() => []);
  }

  place({ sheet, top, left }: Pick<Area, 'sheet' | 'top' | 'left'>): string {
    return `${this.sheets[sheet]!.name}!${cellName(top, left)}`;
  }

  addCellText(runs: readonly Run[], at: Area): CellPhrase {
    checkWorkbookSize(this.formulas + this.phrases.size);
    return this.phrases.add(runs, () => this.place(at));
  }

  use(by: string, ...uses: Use[]): void {
    if (uses.length > 0) this.uses.push({ uses, by });
  }

  leave(by: string, reason: Reason, sources: readonly Source[]): void {
    this.use(by, { kind: 'fixed', reason, sources });
  }

  leaveAll(by: string, reason: Reason): void {
    this.allLeft ??= { reason, by };
  }

  /** A formula that cannot be followed may depend on anything, so then every cell is left. */
  compute(by: string, formula: string, trace: () => Trace | undefined): Trace | undefined {
    checkWorkbookSize(++this.formulas + this.phrases.size);
    const traced = attempt(trace);
    if (!traced) return void this.leaveAll(by, 'unreadable');
    if (traced.uses.length > 0) this.uses.push({ uses: traced.uses, by });
    if (traced.readsNames) this.nameReader ??= by;
    this.quotesBracket ||= traced.quotesBracket;
    for (const area of traced.areas) for (const watcher of this.watchers[area.sheet]!) watcher(area, by);
    this.keepWritable(formula, traced);
    return traced;
  }

  /** Decides which texts are left, and gives what the translations of the others must be checked for. */
  protect(): Check[] {
    const graph = new FlowGraph(this.grid, this.terms);
    const protection = new Protection(graph, this.terms, numberRecogniser(this.options.from));
    this.addUsesOfNames();
    try {
      for (const { uses, by } of this.uses) for (const use of uses) protection.protect(use, by);
      for (const step of this.laterSteps.splice(0)) step(graph, protection);
    } catch (error) {
      if (!(error instanceof TooTangled)) throw error;
      this.leaveAll('the workbook', 'tangled');
    }
    this.uses = [];
    const { allLeft, nameReader } = this;
    if (allLeft) for (const term of this.terms.all()) term.left = allLeft;
    const cause = allLeft ?? (nameReader === undefined ? undefined : { reason: 'address' as const, by: nameReader });
    for (const term of this.sheetTerms.all()) term.left ??= cause;
    return protection.checks;
  }

  private addUsesOfNames(): void {
    const pivotUses = this.uses.flatMap(({ uses, by }) =>
      uses.filter(({ kind }) => kind === 'pivot').map(({ sources }) => ({ sources, by })),
    );
    const sought = pivotUses.flatMap(({ sources }) => sources);
    if (pivotUses[0]) this.use(pivotUses[0].by, { kind: 'equal', sources: this.pivotNames, sought });
    if (this.nameReader === undefined) return;
    // INDIRECT may be given a table's column as text.
    if (this.quotesBracket || [...this.terms.all()].some(({ text }) => text.includes('['))) {
      this.leave(
        this.nameReader,
        'address',
        this.columnNames.flatMap((name) => textValue(name).sources),
      );
    }
  }

  /** Excel refuses a file with a longer formula, or a longer text in one. */
  private keepWritable(formula: string, { mentions }: Trace): void {
    const texts = mentions.filter(({ kind }) => kind !== 'sheets');
    for (const { kind, text } of texts) if (kind === 'literal') this.terms.get(text).isQuoted = true;
    const sheetGrowth = (mentions.length - texts.length) * 33;
    const room = MAX_FORMULA_LENGTH - formula.length - sheetGrowth;
    if (texts.length * MAX_KEY_LENGTH <= room) return;
    this.laterSteps.push((_, protection) =>
      protection.keepWithin(
        texts.map(({ text }) => this.terms.get(text)),
        Math.max(room, 0),
      ),
    );
  }
}
