import type { SegmentContext } from '../document.js';
import { countBelow } from './places.js';

/**
 * The stretches of a source that give their segments a context. They nest, as elements do, and are reported
 * in the order of the source.
 */
export class Contexts {
  private readonly contexts: SegmentContext[] = [];
  private readonly starts: number[] = [];
  private readonly ends: number[] = [];
  /** For each stretch, the index of the one around it, or -1. */
  private readonly parents: number[] = [];
  private current = -1;

  open(start: number, context: SegmentContext): void {
    this.contexts.push(context);
    this.starts.push(start);
    this.ends.push(Infinity);
    this.current = this.parents.push(this.current) - 1;
  }

  /** Ends the stretch that was opened last and is still open. */
  close(end: number): void {
    this.ends[this.current] = end;
    this.current = this.parents[this.current]!;
  }

  /** An inner stretch outranks those around it. */
  at(offset: number): SegmentContext {
    let context: SegmentContext = {};
    for (let index = this.lastStartedBy(offset); index >= 0; index = this.parents[index]!) {
      if (offset < this.ends[index]!) context = { ...this.contexts[index], ...context };
    }
    return context;
  }

  private lastStartedBy(offset: number): number {
    return countBelow(offset + 1, this.starts.length, (index) => this.starts[index]!) - 1;
  }
}
