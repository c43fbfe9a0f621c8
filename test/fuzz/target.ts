/** A parser to fuzz. Each file in `targets/` has one as its default export. */
export interface Target {
  /** Fragments of the syntax, from which inputs are made. */
  fragments: readonly string[];
  /** Throws on a fault. A refusal that the parser is meant to give must be caught here. */
  check(input: string): void;
}
