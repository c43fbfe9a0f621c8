import { groupBy } from '../core/group-by.js';
import type { Budget } from './budget.js';
import type { PluralType, Syntax } from './message.js';
import { descendants, isChoice, showsCount, type Choice, type Node } from './nodes.js';
import { branchFor, categoriesOf, categoryOf, numbersOf } from './plurals.js';

/** Engines spell out small numbers, and seldom one this large. */
const LARGE = 21;
/** Ranking a plural's sample numbers takes about as long as this many steps of a budget. */
const PLURAL_STEPS = 100;

export interface Locales {
  from: string;
  to: string;
}

export interface Direction extends Locales {
  syntax: Syntax;
  pluralType: PluralType;
}

/** One branch that a choice will have in the target, and how to get its sentence from the source. */
export interface Decision {
  choice: Choice;
  key: string;
  /** For a plural, numbers that take this branch in the target, and all take one branch in the source. */
  samples: number[];
  /** The same, for when the engine has lost the first sample. */
  largerSamples: number[];
  /** The branch serves one number only, so it may say that number in words: Arabic's dual has no digit. */
  single: boolean;
}

/** The branches of `choice` in the target. Its twins elsewhere in `nodes` are decided with it. */
export function decisionsFor(choice: Choice, nodes: readonly Node[], locales: Locales, budget?: Budget): Decision[] {
  const all = descendants(nodes);
  budget?.spend(all.length);
  const twins = all.filter((node): node is Choice => isTwin(choice, node));
  const keys = [...new Set(twins.flatMap(({ branches }) => [...branches.keys()]))];
  if (choice.type === 'select')
    return keys.map((key) => ({ choice, key, samples: [], largerSamples: [], single: true }));

  const { from, to } = locales;
  const { type, offset } = choice;
  budget?.spend(PLURAL_STEPS);
  const exact = new Set(keys.filter((key) => key.startsWith('=')).map((key) => Number(key.slice(1)) - offset));
  const shows = (number: number): boolean => showsCount(choice, decide(nodes, choice, number, from, budget));
  const byCategory = categoriesOf(to, type).map((key): Decision => {
    const { groups, larger, servesMany, single } = candidatesFor(key, locales, type, exact);
    const samples = (servesMany ? groups.find(([number]) => shows(number!)) : undefined) ?? groups[0] ?? [LARGE];
    return { choice, key, samples, largerSamples: larger.get(samples) ?? [], single };
  });

  // Where the two languages group 0 or 1 differently, and one wording has no number, that number gets its own branch.
  for (const number of choice.ofForms ? [0] : [0, 1]) {
    const shared = byCategory.find(({ key }) => key === categoryOf(number, to, type))!;
    const canBeExact = !choice.ofForms || (type === 'cardinal' && !categoriesOf(to).includes('zero'));
    if (canBeExact && !exact.has(number) && shows(number) !== shows(shared.samples[0]!)) exact.add(number);
  }
  const byNumber = [...exact].map((number) => ({
    choice,
    key: `=${number + offset}`,
    samples: [number],
    largerSamples: [],
    single: true,
  }));
  return [...byNumber, ...byCategory];
}

/** The numbers that may stand for one category of the target. */
interface Candidates {
  /** By their category in the source, the most ordinary first. */
  groups: number[][];
  /** For each group, what to try if the engine loses its first number. */
  larger: Map<number[], number[] | undefined>;
  /** Russian's `one` also serves 21, for which "a night" would be false. */
  servesMany: boolean;
  single: boolean;
}

const knownCandidates = new Map<string, Candidates>();

/** Nearly every plural of a file asks the same, and ranking hundreds of numbers would be most of its cost. */
function candidatesFor(category: string, { from, to }: Locales, type: PluralType, exact: Set<number>): Candidates {
  const numbers = numbersOf(category, to, type);
  const taken = exact.size > 0 ? numbers.filter((number) => exact.has(number)) : [];
  const key = `${from} ${to} ${type} ${category} ${taken.join()}`;
  let candidates = knownCandidates.get(key);
  if (candidates) return candidates;

  const open = numbers.filter((number) => !exact.has(number));
  const ranked = (open.length > 0 ? open : numbers).toSorted(
    (one, other) => rank(one, category) - rank(other, category),
  );
  const groups = groupByCategory(ranked, from, type);
  const largerThan = ([sample]: number[]): number[] | undefined =>
    groupByCategory(
      ranked.filter((number) => number >= LARGE && number !== sample),
      from,
      type,
    )[0];
  candidates = {
    groups,
    larger: new Map(groups.map((group) => [group, largerThan(group)])),
    servesMany: open.filter((number) => number !== 0).length > 1,
    single: open.length <= 1,
  };
  if (knownCandidates.size >= 1000) knownCandidates.clear();
  knownCandidates.set(key, candidates);
  return candidates;
}

/** The nodes with `choice` and its twins replaced by the branch that a number, or a select's value, takes. */
export function decide(
  nodes: readonly Node[],
  choice: Choice,
  value: number | string,
  locale: string,
  budget?: Budget,
): Node[] {
  budget?.spend(nodes.length + 1);
  return nodes.flatMap((node) => {
    if (!isChoice(node)) return node;
    if (!isTwin(choice, node)) {
      const branches = [...node.branches].map(
        ([key, branch]) => [key, decide(branch, choice, value, locale, budget)] as const,
      );
      return { ...node, branches: new Map(branches) };
    }
    const taken =
      typeof value === 'number'
        ? branchFor(node, value, locale)
        : (node.branches.get(value) ?? node.branches.get('other')!);
    return decide(taken, choice, value, locale, budget);
  });
}

function isTwin(choice: Choice, node: Node): boolean {
  return (
    isChoice(node) && (['name', 'type', 'offset', 'ofForms'] as const).every((field) => node[field] === choice[field])
  );
}

/** The most ordinary number first. Engines turn 0 and 2 into "no" and "a couple", and 1 has a grammar of its own. */
function rank(number: number, category: string): number {
  if (number === 1 && category === 'one') return -1;
  return number > 2 || !Number.isInteger(number) ? number : 1e9 - number;
}

function groupByCategory(numbers: readonly number[], locale: string, type: PluralType): number[][] {
  return [...groupBy(numbers, (number) => categoryOf(number, locale, type)).values()];
}
