import type { Reason, Use } from '../formulas/values.js';
import { type Flow, type FlowGraph, HAS_MADE_TEXT, HAS_PATTERN, HAS_TEXT } from './flow-graph.js';
import { fold, type Term, type Terms } from './terms.js';

/**
 * Gives the terms that must be left after all, now that their translations are known. Any term may yet be left for
 * another reason, so a check must hold for every mixture of old and new texts.
 */
export type Check = (proposed: (term: Term) => string) => Iterable<Term>;

const [LEFT, KEY, COUNTED] = [1, 2, 4];
const ANY_TEXT = HAS_TEXT | HAS_MADE_TEXT;

/** Decides what each use of text asks of a translation: nothing, agreement, or that the text be left. */
export class Protection {
  readonly checks: Check[] = [];
  private readonly searched = new Map<Flow, Set<string>>();

  constructor(
    private readonly graph: FlowGraph,
    private readonly terms: Terms,
    private readonly isNumber: (text: string) => boolean,
  ) {}

  /** `by` names the cell or part that makes this use. */
  protect(use: Use, by: string): void {
    const flow = this.graph.flowOf(use.sources);
    if (use.kind === 'fixed') this.leave([flow], use.reason, by);
    else if (use.kind === 'name') this.graph.visit(flow, KEY, (term) => this.keepDistinct(term, by));
    else if (use.kind === 'contains') this.keepContaining(flow, use.needle, use.isSearch, by);
    else if (use.kind === 'length') this.keepLength(flow, use.least, use.most, by);
    else if ('sought' in use) {
      if (use.sought.length > 0) this.keepComparing(use.kind, flow, this.graph.flowOf(use.sought), by);
      else if (use.kind === 'match') this.keepNumbers(flow, by);
    } else this.keepNumbers(flow, by);
  }

  /** These texts are written into one string, which may grow by `room` characters. */
  keepWithin(terms: readonly Term[], room: number): void {
    for (const term of terms) term.isWatched = true;
    this.checks.push((proposed) => {
      const growth = terms.reduce((sum, term) => sum + Math.max(0, proposed(term).length - term.text.length), 0);
      return growth > room ? terms : [];
    });
  }

  private leave(flows: readonly Flow[], reason: Reason, by: string): void {
    const cause = { reason, by };
    for (const flow of flows) this.graph.visit(flow, LEFT, (term) => (term.left ??= cause));
  }

  private keepComparing(kind: string, flow: Flow, sought: Flow, by: string): void {
    const both = [flow, sought];
    if (kind === 'order' || kind === 'sorted') {
      // Any text is greater than any number. One text above numbers is a header, and two are keys.
      const isOfText = sought.traits & ANY_TEXT || (kind === 'sorted' && this.graph.termsOf(flow, 2).length > 1);
      if (isOfText && flow.traits & ANY_TEXT) this.leave(both, 'order', by);
    } else if ((flow.traits | sought.traits) & HAS_MADE_TEXT) this.leave(both, 'made', by);
    else if (kind === 'match' && sought.traits & HAS_PATTERN) this.leave(both, 'pattern', by);
    else {
      for (const side of both) {
        this.graph.visit(side, KEY, (term) => this.keepDistinct(term, by));
        this.keepNumbers(side, by);
      }
    }
  }

  private keepDistinct(term: Term, by: string): void {
    term.isKey = term.isWatched = true;
    if (term.isAmbiguous) term.left ??= { reason: 'spelling', by };
  }

  private keepNumbers(flow: Flow, by: string): void {
    if (flow.traits & HAS_MADE_TEXT) this.leave([flow], 'date', by);
    this.graph.visit(flow, COUNTED, (term) => {
      term.isCounted = term.isWatched = true;
      if (this.isNumber(term.text)) term.left ??= { reason: 'date', by };
    });
  }

  private keepLength(flow: Flow, least: number, most: number, by: string): void {
    if (flow.traits & HAS_MADE_TEXT) return this.leave([flow], 'length', by);
    const terms = this.graph.termsOf(flow);
    const fits = ({ length }: string): boolean => length >= least && length <= most;
    for (const term of terms) term.isWatched = true;
    this.checks.push((proposed) => terms.filter((term) => fits(proposed(term)) !== fits(term.text)));
  }

  /** Texts that contain the needle are left, and the others must not come to contain it. */
  private keepContaining(flow: Flow, text: string, isSearch: boolean, by: string): void {
    const needle = this.terms.get(text);
    const cause = { reason: 'pattern' as const, by };
    const done = this.searched.get(flow) ?? new Set();
    const key = `${isSearch} ${needle.key}`;
    if (done.has(key)) return;
    this.searched.set(flow, done.add(key));
    if (flow.traits & HAS_MADE_TEXT) {
      needle.left ??= cause;
      return this.leave([flow], 'pattern', by);
    }
    const terms = this.graph.termsOf(flow);
    const holders = terms.filter((term) => term.key.includes(needle.key));
    // A search that only ever finds whole cells is a comparison, and its needle can be translated with them.
    const isWhole = isSearch && holders.every((term) => term === needle);
    if (!isWhole) for (const term of [needle, ...holders]) term.left ??= cause;
    const others = terms.filter((term) => !term.key.includes(needle.key));
    for (const term of others) term.isWatched = true;
    this.checks.push(function* (proposed) {
      const translated = fold(proposed(needle));
      for (const term of others) {
        const text = fold(proposed(term));
        if (text.includes(needle.key)) yield term;
        if (text.includes(translated) || term.key.includes(translated)) yield needle;
      }
    });
  }
}
