import { isPositional, matchPlaceholders } from '../../../core/placeholders.js';
import { type Forms, generalForm } from '../../../messages/message.js';
import { isPlaceholder, type Placeholder } from '../../../messages/nodes.js';
import { findNumber, writeNumber } from '../../../messages/numerals.js';
import { parsePlain } from '../../../messages/plain.js';
import { categoryOf } from '../../../messages/plurals.js';
import { countNameOf } from '../../../messages/syntaxes.js';
import { type Translatable, together } from './edited-document.js';

export interface PluralReading {
  /** The source's forms, as `read` takes them. */
  forms: Forms;
  from: string;
  to: string;
  read(text: string): Translatable<string>;
}

/** A form's text, parted where it shows the count. */
type Counted = [before: string, count: string, after: string];

/**
 * The form of a printf-style plural that serves `numbers` in the target. One of them travels in place of the count, so
 * that the engine inflects the words around it. The form is also sent with its placeholder, since a job has no second
 * try, and that is used if the number does not come back.
 */
export function readPluralForm(numbers: readonly number[], plural: PluralReading): Translatable<string> {
  const { forms, from, to } = plural;
  const general = generalForm(forms);
  const textFor = (number: number): string =>
    (number === 0 && numbers.length === 1 ? forms.zero : undefined) ?? forms[categoryOf(number, from)] ?? general;
  const count = countOf(general);
  const ranked = rank(numbers, to);
  // Russian's first form also serves 21, for which "One file" would be false.
  const servesMany = numbers.filter((number) => number !== 0).length > 1;
  const text = (servesMany && ranked.map(textFor).find((each) => partAt(count, each))) || textFor(ranked[0]!);
  const hidden = plural.read(text);

  const counted = partAt(count, text);
  if (!counted || hidden.segments.length === 0) return hidden;
  const [before, placeholder, after] = counted;
  const withSample = (number: number): string => before + writeNumber(number, from) + after;
  const sample = ranked.find((number) => textFor(number) === text && placesOf(number, withSample(number)).length === 1);
  if (sample === undefined) return hidden;

  return together([plural.read(withSample(sample)), hidden], ([sampled, fallback]) => {
    const [place, another] = placesOf(sample, sampled!);
    if (!place || another) return fallback!;
    const restored = sampled!.slice(0, place[0]) + placeholder + sampled!.slice(place[1]);
    return unnumberedIn(restored) === unnumberedIn(text) ? restored : fallback!;
  });
}

/** A few numbers, the most ordinary first. Engines turn 0 and 2 into "no" and "a couple". */
function rank(numbers: readonly number[], to: string): number[] {
  const isSingular = numbers.includes(1) && categoryOf(1, to) === 'one' && !numbers.includes(5);
  const ordinary = numbers.filter((number) => number > 2).slice(0, 5);
  return [...(isSingular ? [1] : []), ...ordinary, ...numbers.filter((number) => number <= 2).reverse()];
}

function countOf(text: string): string | undefined {
  const nodes = parsePlain(text);
  const name = countNameOf(nodes);
  return nodes.find((node): node is Placeholder => isPlaceholder(node) && node.name === name)?.raw;
}

/** Tags that hold only the count go with it, or they would hide the number from the engine. */
function partAt(count: string | undefined, text: string): Counted | undefined {
  const match = matchPlaceholders(text).find(({ raw }) => raw === count);
  if (!match) return undefined;
  let [start, end] = [match.start, match.start + match.raw.length];
  for (;;) {
    const opening = /<[^</>]+>$/.exec(text.slice(Math.max(0, start - 200), start));
    const closing = /^<\/[^<>]+>/.exec(text.slice(end, end + 200));
    if (!opening || !closing) return [text.slice(0, start), text.slice(start, end), text.slice(end)];
    [start, end] = [start - opening[0].length, end + closing[0].length];
  }
}

/** Where the words have a number, and not a tag, an escape or a placeholder such as `%1$s`. */
function placesOf(number: number, text: string): [number, number][] {
  const blank = (code: string): string => '_'.repeat(code.length);
  let [words, position] = ['', 0];
  for (const { start, raw } of matchPlaceholders(text)) {
    words += text.slice(position, start) + blank(raw);
    position = start + raw.length;
  }
  return findNumber((words + text.slice(position)).replace(/<[^<>]+>|&#\w+;|\\u\w{4}/g, blank), number);
}

/** printf takes these in order. */
function unnumberedIn(text: string): string {
  return matchPlaceholders(text)
    .filter(isPositional)
    .map(({ raw }) => raw)
    .join();
}
