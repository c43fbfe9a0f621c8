import type { Direction } from './decisions.js';
import { entriesOf, MessageError, type Message, type PluralType, type Syntax } from './message.js';
import { descendants, isChoice, isCountOf, isPlaceholder, type Choice, type Node } from './nodes.js';
import { numbersOf } from './plurals.js';
import { parseForms, parseText } from './syntaxes.js';

/** A choice's name is part of the key of each of its branches and of each `#`. */
const MAX_NAME_LENGTH = 200;

/** Throws `MessageError` unless every text of the message parses. */
export function checkMessage(message: Message, syntax: Syntax): void {
  for (const text of textsOf(message)) {
    if (text === '') throw new MessageError('it is empty');
    checkNames(parseText(text, syntax));
  }
}

/** Not the parser's concern, so that a phrase that was stored without this check can still be read. */
export function checkNames(nodes: readonly Node[]): void {
  if (descendants(nodes).some((node) => isChoice(node) && node.name.length > MAX_NAME_LENGTH)) {
    throw new MessageError(`a choice's name is over ${MAX_NAME_LENGTH} characters`);
  }
}

/** Throws `MessageError` unless the translation parses and has the placeholders of its source. */
export function checkTranslation(source: Message, translation: Message, direction: Direction): void {
  const { syntax, from, to, pluralType } = direction;
  const isBlank = (message: Message): boolean => textsOf(message).some((text) => text.trim() === '');
  if (isBlank(translation) && !isBlank(source)) throw new MessageError('it is empty');
  if (!source.forms !== !translation.forms) {
    throw new MessageError(
      source.forms ? 'the phrase has plural forms, and this has none' : 'the phrase has no plural forms',
    );
  }
  if ((source.text === undefined) !== (translation.text === undefined)) {
    throw new MessageError(
      source.text === undefined ? 'the phrase has only plural forms' : 'it has no text beside its forms',
    );
  }
  if (source.text !== undefined)
    compare(parseText(source.text, syntax), parseText(translation.text!, syntax), direction);
  if (source.forms) {
    const original = parseForms(source.forms, syntax, from, pluralType);
    compare([original], [parseForms(translation.forms!, syntax, to, pluralType, original.name)], direction);
  }
}

export function textsOf({ text, forms = {} }: Message): string[] {
  return [...(text === undefined ? [] : [text]), ...entriesOf(forms).map(([, form]) => form)];
}

function compare(source: Node[], translation: Node[], { from, to }: Direction): void {
  checkNames([...source, ...translation]);
  const allowed = keysOf(source, () => true);
  const present = keysOf(translation, () => true);
  // A language without `one` loses what only that branch says, and forms have no place for the 0 of Latvian.
  const needed = keysOf(
    source,
    ({ type, ofForms }, key) => type === 'select' || key === 'other' || (!ofForms && key.startsWith('=')),
  );
  const selectable = (key: string): boolean =>
    key.includes(', select, ') && allowed.has(`${key.slice(0, key.lastIndexOf(' '))} other}`);
  const counted = new Set(
    descendants(source)
      .filter(isChoice)
      .map(({ name }) => `{${name}}`),
  );
  const lacking = [...needed].filter((key) => !present.has(key));
  // A text with a bare percent sign, such as `Bad %-encoding`, does not go through printf.
  const isLiteral =
    descendants(source).some((node) => typeof node === 'string' && node.includes('%')) &&
    ![...allowed].some(isConversion);
  const extra = [...present].filter(
    (key) => !allowed.has(key) && !selectable(key) && !counted.has(key) && !(isLiteral && isConversion(key)),
  );
  const unknown = descendants(translation)
    .filter(isChoice)
    .filter(({ name, ofForms }) => !ofForms && !counted.has(`{${name}}`) && !allowed.has(`{${name}}`));
  extra.push(...new Set(unknown.map(({ name }) => `a choice by {${name}}`)));
  const faults = [
    ...(lacking.length > 0 ? [`it lacks ${list(lacking)}`] : []),
    ...(extra.length > 0 ? [`it has ${list(extra)}, which the source does not`] : []),
  ];
  if (faults.length > 0) throw new MessageError(faults.join(', and '));

  const everywhere = keysInEveryBranch(translation, to);
  const dropped = [...keysInEveryBranch(source, from)].filter((key) => needed.has(key) && !everywhere.has(key));
  if (dropped.length > 0) throw new MessageError(`one of its forms or branches lacks ${list(dropped)}`);
}

function isConversion(key: string): boolean {
  return /^%\d+\$/.test(key);
}

function keysOf(
  nodes: readonly Node[],
  follows: (choice: Choice, key: string) => boolean,
  keys = new Set<string>(),
): Set<string> {
  for (const node of nodes) {
    if (isPlaceholder(node)) {
      if (node.key) keys.add(node.key);
      keysOf(node.holds ?? [], follows, keys);
    } else if (isChoice(node)) {
      for (const [key, branch] of node.branches) {
        if (!follows(node, key)) continue;
        if (node.type === 'select') keys.add(`{${node.name}, select, ${key}}`);
        keysOf(branch, follows, keys);
      }
    }
  }
  return keys;
}

/** What every reader sees, whichever branches are taken. A branch for one number shows it even in words. */
function keysInEveryBranch(nodes: readonly Node[], locale: string): Set<string> {
  const keys = nodes.flatMap((node): string[] => {
    if (!isChoice(node)) return [...keysOf([node], () => true)];
    const counts = new Set(descendants([node]).flatMap((inner) => (isCountOf(node, inner) ? inner.key : [])));
    const branches = [...node.branches].map(([key, branch]) => {
      const implied = servesOneNumber(node, key, locale) ? counts : [];
      return new Set([...keysInEveryBranch(branch, locale), ...implied]);
    });
    return [...branches[0]!].filter((key) => branches.every((branch) => branch.has(key)));
  });
  return new Set(keys);
}

/** French counts 0 with 1, and people write "une nuit" there all the same. */
function servesOneNumber({ type, offset, branches }: Choice, key: string, locale: string): boolean {
  if (type === 'select') return false;
  const numbers = numbersOf(key, locale, type satisfies PluralType);
  const serves = (number: number): boolean => number !== 0 && !branches.has(`=${number + offset}`);
  return numbers.findIndex(serves) === numbers.findLastIndex(serves);
}

function list(keys: readonly string[]): string {
  return keys
    .slice(0, 5)
    .map((key) => key.slice(0, 80))
    .join(' and ');
}
