import { PLURAL_CATEGORIES, type PluralCategory, type PluralType } from './message.js';
import type { Choice, Node } from './nodes.js';

/** Enough to reach every category of CLDR: French has one for millions, and Russian one for fractions. */
const WHOLE_NUMBERS = [...Array(201).keys(), 1000, 1_000_000, 2_000_000];
const FRACTIONS = [1.5, 2.5];

interface Rules {
  rules: Intl.PluralRules;
  numbers: Map<PluralCategory, number[]>;
  /** Each `select` is a call into ICU, and expanding one message asks about hundreds of numbers. */
  categories: Map<number, PluralCategory>;
}

const known = new Map<string, Rules>();

function rulesOf(locale: string, type: PluralType): Rules {
  const key = `${type} ${locale}`;
  let found = known.get(key);
  if (!found) {
    // Without the second locale, a language that ICU lacks would get the rules of this machine's.
    const rules = new Intl.PluralRules([locale, 'en'], { type });
    const { pluralCategories } = rules.resolvedOptions();
    const used = PLURAL_CATEGORIES.filter((category) => pluralCategories.includes(category));
    const numbers = new Map(used.map((category) => [category, [] as number[]]));
    const categories = new Map(WHOLE_NUMBERS.map((number) => [number, rules.select(number)]));
    for (const [number, category] of categories) numbers.get(category)!.push(number);
    for (const [category, list] of numbers) {
      if (list.length === 0) list.push(...FRACTIONS.filter((number) => rules.select(number) === category));
    }
    if (known.size >= 1000) known.clear();
    known.set(key, (found = { rules, numbers, categories }));
  }
  return found;
}

export function categoriesOf(locale: string, type: PluralType = 'cardinal'): PluralCategory[] {
  return [...rulesOf(locale, type).numbers.keys()];
}

export function categoryOf(number: number, locale: string, type: PluralType = 'cardinal'): PluralCategory {
  const { categories, rules } = rulesOf(locale, type);
  return categories.get(number) ?? rules.select(number);
}

/** Numbers of a category, ascending: whole ones, or fractions if it has none. */
export function numbersOf(category: string, locale: string, type: PluralType = 'cardinal'): readonly number[] {
  return rulesOf(locale, type).numbers.get(category as PluralCategory) ?? [];
}

/** The branch that a plural takes when its `#` is `number`. */
export function branchFor({ branches, offset, type }: Choice, number: number, locale: string): Node[] {
  return (
    branches.get(`=${number + offset}`) ??
    branches.get(categoryOf(number, locale, type as PluralType)) ??
    branches.get('other')!
  );
}
