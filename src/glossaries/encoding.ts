import { paced } from '../core/paced.js';
import { digest } from '../redis/keys.js';

/** A list of terms as it is stored: a line for each, with its translation after a tab. No term holds either character. */
export interface EncodedList {
  text: string;
  count: number;
  /** The same for the same lines in any order. */
  revision: string;
}

export function encodeLines(lines: string[]): EncodedList {
  return { text: lines.join('\n'), count: lines.length, revision: digest(lines.toSorted().join('\n')) };
}

export function linesOf(terms: ReadonlyMap<string, string>): string[] {
  return Array.from(terms, ([source, target]) => `${source}\t${target}`);
}

/** A term to keep is its own translation. */
export async function decodeList(text: string): Promise<Map<string, string>> {
  const terms = new Map<string, string>();
  for await (const line of paced(text === '' ? [] : text.split('\n'))) {
    const [source, target] = line.split('\t') as [string, string?];
    terms.set(source, target ?? source);
  }
  return terms;
}
