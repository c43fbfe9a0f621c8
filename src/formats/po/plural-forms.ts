import type { Forms, PluralCategory } from '../../messages/message.js';
import { categoriesOf, categoryOf, numbersOf } from '../../messages/plurals.js';

type Rule = (n: number) => number;

/** From the loosest binding to the tightest. */
const OPERATORS: Record<string, (one: number, other: number) => number | boolean>[] = [
  { '||': (one, other) => Boolean(one || other) },
  { '&&': (one, other) => Boolean(one && other) },
  { '==': (one, other) => one === other, '!=': (one, other) => one !== other },
  {
    '<': (one, other) => one < other,
    '>': (one, other) => one > other,
    '<=': (one, other) => one <= other,
    '>=': (one, other) => one >= other,
  },
  { '+': (one, other) => one + other, '-': (one, other) => one - other },
  { '*': (one, other) => one * other, '/': (one, other) => Math.trunc(one / other), '%': (one, other) => one % other },
];

const TWO_TO_FOUR = 'n%10>=2 && n%10<=4 && (n%100<12 || n%100>14)';
/** The spellings that translators' tools know. */
const USUAL_RULES = [
  '0',
  '(n != 1)',
  '(n > 1)',
  `(n%10==1 && n%100!=11 ? 0 : ${TWO_TO_FOUR} ? 1 : 2)`,
  `(n==1 ? 0 : ${TWO_TO_FOUR} ? 1 : 2)`,
  '(n==1 ? 0 : n>=2 && n<=4 ? 1 : 2)',
  '(n==1 ? 0 : n==2 ? 1 : 2)',
  '(n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : n%100>=3 && n%100<=10 ? 3 : n%100>=11 ? 4 : 5)',
];
const NUMBERS = [...Array(200).keys()];
const MAX_RULE_LENGTH = 2000;
const MAX_FORMS = 10;

export interface PluralForms {
  header: string;
  /** The category of each `msgstr[N]`. gettext counts only whole numbers, and by custom has no form for millions. */
  categories: PluralCategory[];
}

export function pluralFormsOf(locale: string): PluralForms {
  const categories = categoriesOf(locale).filter((category) => NUMBERS.includes(numbersOf(category, locale)[0]!));
  const indexOf: Rule = (n) => categories.indexOf(categoryOf(n, locale));
  const fits = (rule: Rule): boolean => NUMBERS.every((n) => rule(n) === indexOf(n));
  const rule = USUAL_RULES.find((usual) => fits(compile(usual)!)) ?? spellOut(indexOf, categories.length);
  return { header: `nplurals=${categories.length}; plural=${rule};`, categories };
}

/** From 100 on, the rules look only at the last two digits. */
function spellOut(indexOf: Rule, count: number): string {
  const among = (first: number): string => {
    const tests = [...Array(count - 1).keys()].flatMap((index) => {
      const has = (n: number): boolean => n >= 0 && n < 100 && indexOf(first + n) === index;
      const ranges = NUMBERS.filter((n) => has(n) && !has(n - 1)).map((start) => {
        const end = NUMBERS.find((n) => n >= start && !has(n + 1));
        return start === end ? `n%100==${start}` : `n%100>=${start} && n%100<=${end}`;
      });
      return ranges.length > 0 ? [`${ranges.join(' || ')} ? ${index} : `] : [];
    });
    return `${tests.join('')}${count - 1}`;
  };
  const [small, large] = [among(0), among(100)];
  return small === large ? `(${small})` : `(n<100 ? (${small}) : (${large}))`;
}

export interface FormReader {
  count: number;
  read(texts: readonly string[]): Forms;
}

/** Files order their forms as they like, so the file's own rule is asked which form serves each category. */
export function formReader(header: string, locale: string): FormReader | undefined {
  const parsed = parseHeader(header);
  if (!parsed) return undefined;
  const { count, rule } = parsed;
  const indexes = categoriesOf(locale).map((category): [PluralCategory, number] => {
    const numbers = numbersOf(category, locale);
    const number = numbers.find((n) => n > 0) ?? 0;
    return [category, Number.isInteger(number) ? rule(number) : count - 1];
  });
  // As a Brazilian file does that says `n != 1`.
  const ofZero = indexes.find(([category]) => category === categoryOf(0, locale))!;
  if (ofZero[0] !== 'zero' && ofZero[1] !== rule(0)) indexes.unshift(['zero', rule(0)]);
  return { count, read: (texts) => Object.fromEntries(indexes.map(([category, index]) => [category, texts[index]])) };
}

/** The numbers that each `msgstr[N]` serves. A form that none reaches, as Transifex adds for fractions, gets those of the one before. */
export function numbersOfForms(header: string): number[][] | undefined {
  const parsed = parseHeader(header);
  if (!parsed || parsed.count > MAX_FORMS) return undefined;
  const forms: number[][] = [];
  for (let index = 0; index < parsed.count; index++) {
    const numbers = [...NUMBERS, 1_000_000].filter((n) => parsed.rule(n) === index);
    forms.push(numbers.length > 0 ? numbers : (forms.at(-1) ?? NUMBERS));
  }
  return forms;
}

function parseHeader(header: string): { count: number; rule: Rule } | undefined {
  const count = Number(/nplurals\s*=\s*(\d+)/.exec(header)?.[1]);
  const rule = compile(/\bplural\s*=([^;]+)/.exec(header)?.[1] ?? '');
  return rule && NUMBERS.every((n) => rule(n) >= 0 && rule(n) < count) ? { count, rule } : undefined;
}

/** The C expression as a function, or undefined if it is not one. It is a user's text, so it is never run as code. */
function compile(expression: string): Rule | undefined {
  if (expression.length > MAX_RULE_LENGTH || /(?:[(!]\s*){20}/.test(expression)) return undefined;
  const tokens = (expression.match(/\d+|[<>=!]=|&&|\|\||\S/g) ?? []).reverse();
  const take = (token: string): boolean => tokens.at(-1) === token && tokens.pop() === token;
  let valid = true;

  function conditional(): Rule {
    const test = binary(0);
    if (!take('?')) return test;
    const then = conditional();
    valid &&= take(':');
    const otherwise = conditional();
    return (n) => (test(n) ? then(n) : otherwise(n));
  }

  function binary(level: number): Rule {
    if (level === OPERATORS.length) return operand();
    let rule = binary(level + 1);
    for (let apply; (apply = OPERATORS[level]![tokens.at(-1) ?? '']);) {
      tokens.pop();
      const [operate, left, right] = [apply, rule, binary(level + 1)];
      rule = (n) => Number(operate(left(n), right(n)));
    }
    return rule;
  }

  function operand(): Rule {
    if (take('n')) return (n) => n;
    if (take('!')) {
      const negated = operand();
      return (n) => Number(!negated(n));
    }
    if (take('(')) {
      const inner = conditional();
      valid &&= take(')');
      return inner;
    }
    const value = Number(tokens.pop());
    valid &&= !Number.isNaN(value);
    return () => value;
  }

  const rule = conditional();
  return valid && tokens.length === 0 ? rule : undefined;
}
