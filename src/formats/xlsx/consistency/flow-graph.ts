import type { Area } from '../areas.js';
import { isPattern } from '../formulas/criteria.js';
import { isArea, MADE, type Source } from '../formulas/values.js';
import type { Column, Grid } from './grid.js';
import { Term, type Terms } from './terms.js';

/** What a cell holds: a text, or a formula with the places that its text can come from. */
export type Content = Term | { sources: readonly Source[] };

export const HAS_TEXT = 1;
export const HAS_MADE_TEXT = 2;
export const HAS_PATTERN = 4;

/** A set of texts: one term, or all that its inputs can hold. */
export class Flow {
  inputs: readonly Flow[] = [];
  users: Flow[] | undefined;
  /** The marks that `visit` has left. */
  visited = 0;

  constructor(
    public traits = 0,
    readonly term?: Term,
  ) {}
}

export class TooTangled extends Error {}

/** Some seconds of work, and far more than workbooks of a million formulas take. */
const MAX_STEPS = 30_000_000;
/** Each is an object, so this bounds memory. */
const MAX_LINKS = 8_000_000;

/**
 * Which texts can reach which formulas. A range is made of halves, quarters and so on of its columns, which ranges
 * share, so that a running total over a hundred thousand rows does not cost the square of that.
 */
export class FlowGraph {
  private readonly made = new Flow(HAS_MADE_TEXT);
  private readonly nothing = new Flow();
  private readonly contents = new Map<Content, Flow>();
  private readonly areas = new Map<string, Flow>();
  private readonly stretches = new Map<object, Map<number, Flow>>();
  private readonly unlinked: [Flow, readonly Source[]][] = [];
  private steps = 0;
  private links = 0;

  constructor(
    private readonly grid: Grid<{ content: Content }>,
    private readonly terms: Terms,
  ) {}

  /** Its traits are complete when it is returned. */
  flowOf(sources: readonly Source[]): Flow {
    const flow = this.union(sources.map((source) => this.ofSource(source)));
    // Formulas wait their turn here, since a chain of them may be longer than the stack.
    for (let next; (next = this.unlinked.pop());) {
      this.link(
        next[0],
        next[1].map((source) => this.ofSource(source)),
      );
    }
    return flow;
  }

  /** Calls `each` for the terms of a flow that no earlier visit with this `mark`, a single bit, has reached. */
  visit(start: Flow, mark: number, each: (term: Term) => void): void {
    const pending = [start];
    for (let flow; (flow = pending.pop());) {
      if (flow.visited & mark) continue;
      flow.visited |= mark;
      if (flow.term) each(flow.term);
      for (const input of flow.inputs) pending.push(input);
    }
  }

  termsOf(start: Flow, most = Infinity): Term[] {
    const terms: Term[] = [];
    const seen = new Set<Flow>();
    const pending = [start];
    for (let flow; terms.length < most && (flow = pending.pop());) {
      if (!(flow.traits & HAS_TEXT) || seen.has(flow)) continue;
      seen.add(flow);
      this.spend(1 + flow.inputs.length);
      if (flow.term) terms.push(flow.term);
      for (const input of flow.inputs) pending.push(input);
    }
    return terms;
  }

  private spend(steps: number): void {
    if ((this.steps += steps) > MAX_STEPS || this.links > MAX_LINKS) throw new TooTangled();
  }

  private ofSource(source: Source): Flow {
    if (source === MADE) return this.made;
    return isArea(source) ? this.ofArea(source) : this.ofContent(this.terms.get(source.mention.text));
  }

  private ofContent(content: Content): Flow {
    let flow = this.contents.get(content);
    if (flow) return flow;
    if (content instanceof Term) flow = new Flow(HAS_TEXT | (isPattern(content.text) ? HAS_PATTERN : 0), content);
    else this.unlinked.push([(flow = new Flow()), content.sources]);
    this.contents.set(content, flow);
    return flow;
  }

  private ofArea(area: Area): Flow {
    const { sheet, top, left, bottom, right } = area;
    const key = top === bottom && left === right ? undefined : `${sheet} ${top} ${left} ${bottom} ${right}`;
    let flow = key === undefined ? undefined : this.areas.get(key);
    if (flow) return flow;
    const inputs: Flow[] = [];
    for (const [column, from, to] of this.grid.columnsOf(area)) {
      this.spend(1);
      for (let at = from; at < to;) {
        let size = 1;
        while (at % (size * 2) === 0 && at + size * 2 <= to) size *= 2;
        inputs.push(this.ofStretch(column, at, size));
        at += size;
      }
    }
    flow = this.union(inputs);
    if (key !== undefined) this.areas.set(key, flow);
    return flow;
  }

  /** `size` is a power of two, and divides `from`. */
  private ofStretch(column: Column<{ content: Content }>, from: number, size: number): Flow {
    if (size === 1) return this.ofContent(column.cells[from]!.content);
    let known = this.stretches.get(column);
    if (!known) this.stretches.set(column, (known = new Map<number, Flow>()));
    const middle = from + size / 2;
    let flow = known.get(middle);
    if (!flow) {
      flow = this.union([this.ofStretch(column, from, size / 2), this.ofStretch(column, middle, size / 2)]);
      known.set(middle, flow);
    }
    return flow;
  }

  private union(flows: readonly Flow[]): Flow {
    const inputs = [...new Set(flows)].filter((flow) => flow !== this.nothing);
    if (inputs.length < 2) return inputs[0] ?? this.nothing;
    const flow = new Flow();
    this.link(flow, inputs);
    return flow;
  }

  private link(flow: Flow, inputs: readonly Flow[]): void {
    flow.inputs = inputs;
    this.links += inputs.length;
    this.spend(inputs.length);
    let traits = 0;
    for (const input of inputs) {
      traits |= input.traits;
      if (!input.term && input !== this.made && input !== this.nothing) (input.users ??= []).push(flow);
    }
    const pending = [flow];
    for (let next; (next = pending.pop());) {
      if ((next.traits | traits) === next.traits) continue;
      next.traits |= traits;
      for (const user of next.users ?? []) pending.push(user);
    }
  }
}
