import { Budget, tooManySentences } from './budget.js';
import { checkNames, checkTranslation } from './check.js';
import { decide, decisionsFor, type Decision, type Direction } from './decisions.js';
import { MAX_DEPTH } from './icu.js';
import { MessageError, type Forms, type Message } from './message.js';
import { descendants, isChoice, isCountOf, type Choice, type Node, type Placeholder } from './nodes.js';
import { findNumber } from './numerals.js';
import { usesPrintf } from './plain.js';
import { categoriesOf, numbersOf } from './plurals.js';
import { formatFor, Sentence, type ItemFormat, type Sample } from './sentence.js';
import { parseForms, parseText, writeText } from './syntaxes.js';

const MAX_SENTENCES = 500;
/** In one sentence. Each nests the translation a level deeper. */
const MAX_CHOICES = MAX_DEPTH;
const MAX_CHARACTERS = 500_000;

export interface Expansion {
  /** Whole sentences without syntax, for a job. */
  items: string[];
  format: ItemFormat;
  /** The steps that it took, to which the memory that it holds is in proportion. */
  work: number;
  /** The message in the target, from the translation of each item. Throws `MessageError` if they do not make one. */
  rebuild(translations: readonly string[]): Message;
}

/**
 * What stands in a sentence for a count: a usual number, a larger one, or a placeholder that the engine never sees.
 * `hidden` still shows an ordinal's number, and `bare` hides that too, at the price of its ending.
 */
export type Wording = 'samples' | 'largerSamples' | 'hidden' | 'bare';

/** Reads translations into nodes. */
type Builder = (translationOf: (item: string | undefined) => string | undefined) => Node[];

/**
 * Turns a message into one whole sentence for each branch that it will have in the target. With `cautious`, each
 * sentence with a number is also worded in ways that an engine cannot spell out, and the first that works is used.
 */
export function expandMessage(source: Message, direction: Direction, cautious = false): Expansion {
  return expandInWordings(source, direction, cautious ? ['samples', 'largerSamples', 'hidden'] : ['samples']);
}

/** Whether a message has the plural forms of a target already. In ICU, `other` serves well for millions. */
export function servesTarget({ text, forms }: Message, { syntax, to, pluralType }: Direction): boolean {
  if (forms && categoriesOf(to, pluralType).some((category) => forms[category] === undefined)) return false;
  return descendants(text === undefined ? [] : parseText(text, syntax))
    .filter(isChoice)
    .every(
      ({ type, branches }) =>
        type === 'select' ||
        categoriesOf(to, type).every(
          (category) =>
            branches.has(category) ||
            numbersOf(category, to, type).every((number) => number >= 1_000_000 || branches.has(`=${number}`)),
        ),
    );
}

export function expandInWordings(source: Message, direction: Direction, wordings: readonly Wording[]): Expansion {
  const { syntax, from, pluralType } = direction;
  const text = source.text === undefined ? undefined : parseText(source.text, syntax);
  const forms = source.forms && [parseForms(source.forms, syntax, from, pluralType)];
  const parsed = [...(text ?? []), ...(forms ?? [])];
  checkNames(parsed);
  const format = formatFor(descendants(parsed));
  const places = new Map<string, number>();
  const budget = new Budget();
  let [sentenceCount, characters] = [0, 0];

  function plan(whole: Node[], nodes: Node[], decisions: Decision[]): Builder {
    const choice = nodes.find(isChoice);
    if (!choice) return planSentence(whole, decisions);
    if (decisions.length === MAX_CHOICES) throw tooManySentences();
    const branches = decisionsFor(choice, nodes, direction, budget).map((decision) => {
      const decided = decide(nodes, choice, decision.samples[0] ?? decision.key, from, budget);
      return [decision.key, plan(whole, decided, [...decisions, decision])] as const;
    });
    return (translationOf) => [
      { ...choice, branches: new Map(branches.map(([key, build]) => [key, build(translationOf)])) },
    ];
  }

  function planSentence(whole: Node[], decisions: Decision[]): Builder {
    const sentences = wordings.flatMap((wording) => word(whole, decisions, wording, format, from, budget) ?? []);
    for (const { item } of sentences) {
      if (item === undefined || places.has(item)) continue;
      places.set(item, places.size);
      characters += item.length;
    }
    if (++sentenceCount > MAX_SENTENCES || characters > MAX_CHARACTERS) throw tooManySentences();
    return (translationOf) => {
      for (const sentence of sentences) {
        const nodes = sentence.read(translationOf(sentence.item));
        if (nodes) return syntax === 'plain' && usesPrintf(descendants(whole)) ? nodes.map(doublePercent) : nodes;
      }
      throw new MessageError('the engine lost or changed a number or a placeholder');
    };
  }

  const [buildText, buildForms] = [text, forms].map((nodes) => nodes && plan(nodes, nodes, []));
  return {
    items: [...places.keys()],
    format,
    work: budget.spent,
    rebuild(translations) {
      const translationOf = (item: string | undefined): string | undefined => translations[places.get(item!)!];
      const message = {
        ...(buildText && { text: writeText(buildText(translationOf), syntax) }),
        ...(buildForms && { forms: writeForms(buildForms(translationOf)[0] as Choice, direction) }),
      };
      checkTranslation(source, message, direction);
      return message;
    },
  };
}

function word(
  whole: Node[],
  decisions: Decision[],
  wording: Wording,
  format: ItemFormat,
  from: string,
  budget: Budget,
): Sentence | undefined {
  const numbersOf = ({ samples, largerSamples }: Decision): number[] =>
    wording === 'largerSamples' && largerSamples.length > 0 ? largerSamples : samples;
  const nodes = decisions.reduce(
    (rest, decision) => decide(rest, decision.choice, numbersOf(decision)[0] ?? decision.key, from, budget),
    whole,
  );
  // A larger number may lead to a branch with choices of its own.
  if (nodes.some(isChoice)) return undefined;
  if (wording === 'bare') return new Sentence(withoutOrdinalEndings(nodes, decisions), [], format, from);

  const prose = nodes.filter((node) => typeof node === 'string').join('\n');
  budget.spend(nodes.length);
  budget.spendOnText(prose);
  const isInProse = (number: number): boolean => {
    budget.spendOnText(prose);
    return findNumber(prose, number).length > 0;
  };
  const samples: Sample[] = [];
  const sampled = new Set<Node>();
  for (const decision of decisions) {
    const { choice, single } = decision;
    // Without a number before it, an ordinal's "th" is no word.
    if (wording === 'hidden' && choice.type !== 'ordinal') continue;
    const isCount = (node: Node): node is Placeholder => isCountOf(choice, node) && !sampled.has(node);
    const counts = nodes.filter(isCount);
    // Beside a digit, a sample would become part of another number.
    if (counts.length === 0 || nodes.some((node, index) => isCount(node) && touchesNumber(nodes, index))) continue;
    const number = numbersOf(decision).find(
      (candidate) => candidate >= 0 && !samples.some((sample) => sample.number === candidate) && !isInProse(candidate),
    );
    if (number === undefined) continue;
    samples.push({ number, counts, optional: single });
    for (const count of counts) sampled.add(count);
  }
  return new Sentence(nodes, samples, format, from);
}

function withoutOrdinalEndings(nodes: readonly Node[], decisions: readonly Decision[]): Node[] {
  const isOrdinal = (node: Node | undefined): boolean =>
    node !== undefined && decisions.some(({ choice }) => choice.type === 'ordinal' && isCountOf(choice, node));
  return nodes.map((node, index) =>
    typeof node === 'string' && isOrdinal(nodes[index - 1]) ? node.replace(/^(?:st|nd|rd|th)\b/, '') : node,
  );
}

function touchesNumber(nodes: readonly Node[], index: number): boolean {
  const [before = '', after = ''] = [nodes[index - 1], nodes[index + 1]];
  const isDigit = (node: Node, pattern: RegExp): boolean =>
    typeof node === 'string' ? pattern.test(node) : node.kind === 'value' && node.name !== undefined;
  return isDigit(before, /\d[.,]?$/) || isDigit(after, /^[.,]?\d/);
}

function doublePercent(node: Node): Node {
  return typeof node === 'string' ? node.replaceAll('%', '%%') : node;
}

/** Where the target has a `zero` category, it is the one place for the wording of 0. */
function writeForms({ branches }: Choice, { syntax }: Direction): Forms {
  return Object.fromEntries(
    [...branches].map(([key, nodes]) => [key === '=0' ? 'zero' : key, writeText(nodes, syntax)]),
  );
}
