import type { Parsing } from '../parse/parsing.js';
import { scanInlines } from '../parse/scan-inlines.js';
import { type Atom, ZERO_WIDTH_SPACE } from './atoms.js';
import { reference } from './syntaxes.js';

// A delimiter works only if it "flanks" its words: https://spec.commonmark.org/0.31.2/#left-flanking-delimiter-run

/** Symbols count as punctuation since CommonMark 0.31, but not on GitHub. Each test takes the stricter view. */
const MAY_BE_PUNCTUATION = /[\p{P}\p{S}]/u;
const SEPARATES = /^$|[\s\p{P}!-/:-@[-`{-~]/u;
const ELEMENTS: Record<string, string> = { '*': 'em', _: 'em', '**': 'strong', __: 'strong', '~': 'del', '~~': 'del' };

/** Moves white space out of delimiters, where engines often put it, and drops those that are left with no words. */
export function tightenEmphasis(atoms: readonly Atom[]): Atom[] {
  const result: Atom[] = [];
  for (const atom of atoms) {
    const passes = atom.kind === 'space' ? 'open' : atom.kind === 'close' ? 'space' : undefined;
    let at = result.length;
    while (passes && result[at - 1]?.kind === passes) at--;
    if (atom.kind === 'close' && result[at - 1]?.kind === 'open') result.splice(at - 1, 1);
    else result.splice(at, 0, atom);
  }
  return result;
}

/**
 * Makes each delimiter work beside its new neighbours. `before` and `after` are the characters around the segment.
 * Returns whether the result is too simple to be misread.
 */
export function mendEmphasis(atoms: Atom[], before: string, after: string): boolean {
  const pairs = pairsOf(atoms);
  const lastBefore = (index: number): string => (index > 0 ? [...atoms[index - 1]!.text.slice(-2)].at(-1)! : before);
  const firstAfter = (index: number): string =>
    index + 1 < atoms.length ? [...atoms[index + 1]!.text.slice(0, 2)][0]! : after;

  // An underscore never works between letters.
  for (const [open, close] of pairs) {
    if (!atoms[open]!.text.startsWith('_') || (SEPARATES.test(lastBefore(open)) && SEPARATES.test(firstAfter(close))))
      continue;
    atoms[open]!.text = atoms[close]!.text = atoms[open]!.text.replaceAll('_', '*');
  }

  let isPlain = true;
  let depth = 0;
  for (let first = 0; first < atoms.length; first++) {
    const { kind, text } = atoms[first]!;
    if (kind !== 'open' && kind !== 'close') continue;
    let last = first;
    while (atoms[last + 1]?.kind === kind && atoms[last + 1]!.text[0] === text[0]) last++;
    const [inner, outer] =
      kind === 'open' ? [firstAfter(last), lastBefore(first)] : [lastBefore(first), firstAfter(last)];
    const neighbour = atoms[kind === 'open' ? first - 1 : last + 1];
    // Written as a reference, the letter outside is punctuation to the parser, and the same letter to the reader.
    if (neighbour && !SEPARATES.test(outer) && (MAY_BE_PUNCTUATION.test(inner) || text.startsWith('_'))) {
      neighbour.text =
        kind === 'open'
          ? neighbour.text.slice(0, -outer.length) + reference(outer)
          : reference(outer) + neighbour.text.slice(outer.length);
      isPlain = false;
    }
    if (kind === 'close' && neighbour?.kind === 'open' && outer === text[0]) {
      atoms[last]!.text += ZERO_WIDTH_SPACE;
      isPlain = false;
    }
    depth += (last - first + 1) * (kind === 'open' ? 1 : -1);
    if (depth > 1) isPlain = false;
    first = last;
  }
  return isPlain || depth !== 0;
}

/** The last resort, for emphasis within emphasis that no delimiters can spell. */
export function writeEmphasisAsHtml(atoms: Atom[]): void {
  for (const [open, close] of pairsOf(atoms)) {
    const element = ELEMENTS[atoms[open]!.text];
    if (element) [atoms[open]!.text, atoms[close]!.text] = [`<${element}>`, `</${element}>`];
  }
}

function pairsOf(atoms: readonly Atom[]): [open: number, close: number][] {
  const pairs: [number, number][] = [];
  const opened: number[] = [];
  atoms.forEach(({ kind }, index) => {
    if (kind === 'open') opened.push(index);
    else if (kind === 'close' && opened.length > 0) pairs.push([opened.pop()!, index]);
  });
  return pairs;
}

/** Whether the parser finds exactly these delimiters, each opening or closing as it should. */
export function readsAsMeant(atoms: readonly Atom[], parsing: Parsing): boolean {
  const meant: string[] = [];
  let written = '';
  for (const { kind, text } of atoms) {
    if (kind === 'open' || kind === 'close') meant.push(kind + written.length);
    written += kind === 'space' ? ' ' : text;
  }
  const found = scanInlines(written, 0, parsing.ofTranslation(written)).filter(
    ({ kind }) => kind === 'open' || kind === 'close',
  );
  return found.map(({ kind, start }) => kind + start).join() === meant.join();
}
