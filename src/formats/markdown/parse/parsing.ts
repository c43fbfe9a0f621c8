import type { Env } from 'markdown-it';
import { GatewayError } from '../../../core/errors.js';
import { Places } from '../../kit/places.js';

/** `lenientMdx` is a `.md` file with imports, which Docusaurus compiles as MDX. What is not valid MDX in it is text. */
export type Dialect = 'markdown' | 'mdx' | 'lenientMdx';

/** How many times over a document may be searched for the ends of things that have none. */
const SEARCHES = 50;

/** What the rules of the parser share while they read one document. */
export class Parsing {
  readonly env: Env = { references: {}, parsing: this };
  private budget: number;

  constructor(
    readonly source: string,
    readonly dialect: Dialect,
  ) {
    this.budget = 1_000_000 + SEARCHES * source.length;
  }

  get isMdx(): boolean {
    return this.dialect !== 'markdown';
  }

  /** For reading a piece of the result again. */
  ofTranslation(text: string): Parsing {
    const parsing = new Parsing(text, this.isMdx ? 'lenientMdx' : 'markdown');
    parsing.env.references = this.env.references;
    return parsing;
  }

  /** Counts characters that were searched in vain, so that no input takes quadratic time. */
  spend(characters: number): void {
    this.budget -= characters;
    if (this.budget < 0) throw tooComplex('too many quotes, tags or expressions that are never closed');
  }

  /** The end of the first `closer` from `from` on, or -1. */
  endOf(text: string, closer: string, from: number): number {
    const index = text.indexOf(closer, from);
    this.spend((index < 0 ? text.length : index) - from);
    return index < 0 ? -1 : index + closer.length;
  }

  /** Refuses what the MDX compiler would refuse. All text is valid Markdown. */
  complain(offset: number, reason: string): void {
    if (this.dialect !== 'mdx') return;
    const { line, column } = new Places(this.source).at(offset);
    throw new GatewayError(
      'malformed_document',
      `The MDX is not valid at line ${line}, column ${column}: ${reason}. Correct it, or send it as "markdown" if it is not MDX.`,
      { line, column },
    );
  }
}

export function parsingOf(state: { env: Env }): Parsing {
  return state.env.parsing as Parsing;
}

export function tooComplex(what: string): GatewayError {
  return new GatewayError('document_too_complex', `The document has ${what}. Correct it, or divide it.`);
}
