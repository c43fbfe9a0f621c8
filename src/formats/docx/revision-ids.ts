import type { Part } from '../zip/join-parts.js';

const FORMATTING_CHANGE_ID = /(<(?:[^\s<>:]+:)?rPrChange\s(?:[^<>]*?\s)?(?:[^\s<>:=]+:)?id\s*=\s*["'])(\d+)/g;
const ANY_ID = /[\s:]id\s*=\s*["'](\d{1,10})["']/g;
/** Word counts revisions up from zero, and its largest number is 2^31 - 1. */
const FIRST_SPARE_ID = 1_000_000_000;

/**
 * A run whose formatting is a tracked change may be written as several runs, and no two revisions of a document may have
 * the same id. This gives each repeat one that none of `parts` uses.
 */
export function* renumberRepeats(
  entries: Iterable<readonly [name: string, text: string]>,
  parts: readonly Part[],
): Generator<[string, string]> {
  let spare: Iterator<number, never> | undefined;
  for (const [name, text] of entries) {
    const seen = new Set<string>();
    const renumber = (whole: string, before: string, id: string): string => {
      if (seen.has(id)) return before + String((spare ??= spareIds(parts)).next().value);
      seen.add(id);
      return whole;
    };
    yield [name, text.includes('rPrChange') ? text.replace(FORMATTING_CHANGE_ID, renumber) : text];
  }
}

function* spareIds(parts: readonly Part[]): Generator<number, never> {
  const used = new Set(parts.flatMap(({ source }) => Array.from(source.matchAll(ANY_ID), ([, id]) => Number(id))));
  for (let id = FIRST_SPARE_ID; ; id++) if (!used.has(id)) yield id;
}
