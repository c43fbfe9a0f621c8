import { checkTranslation } from './check.js';
import type { Direction } from './decisions.js';
import { entriesOf, type Forms, generalForm, type Message, MessageError, type PluralCategory } from './message.js';
import { categoriesOf } from './plurals.js';

/**
 * A person's translation as a catalog stores it. Throws `MessageError` if it does not fit its source.
 * With `isLiteral`, the phrase never goes through printf, so no percent sign starts a placeholder.
 */
export function acceptTranslation(source: Message, given: Message, direction: Direction, isLiteral = false): Message {
  if (given.forms && lacksGeneralForm(given.forms)) throw new MessageError('it lacks the form "other"');
  const message = fitted(source, given, categoriesOf(direction.to, direction.pluralType));
  if (source.forms && !message.forms)
    throw new MessageError('the phrase has plural forms. Give "singular" and "plural", or "forms"');
  const checked = (each: Message): Message =>
    isLiteral ? (JSON.parse(JSON.stringify(each).replaceAll('%', '％')) as Message) : each;
  checkTranslation(checked(source), checked(message), direction);
  return message;
}

/** PO has no form for Russian's fractions, so `many` or `few` may stand in for `other`. A singular may not. */
export function lacksGeneralForm({ few, many, other }: Forms): boolean {
  return (other ?? many ?? few) === undefined;
}

/** Gives a translation the parts that its source has, where they follow from the parts given. */
function fitted(source: Message, { text, forms }: Message, categories: readonly string[]): Message {
  if (!source.forms) return { text, forms };
  if (!forms)
    return categories.length === 1 && text !== undefined
      ? fitted(source, { text, forms: { other: text } }, categories)
      : { text };
  const used = entriesOf({ other: generalForm(forms), ...forms }).filter(
    ([category]) => category === 'zero' || categories.includes(category),
  );
  const textForm = formMatchingText(source);
  const standIn = textForm && (forms[textForm] ?? generalForm(forms));
  return { text: source.text === undefined ? undefined : (text ?? standIn), forms: Object.fromEntries(used) };
}

/** The form that says the same as the text. */
export function formMatchingText({ text, forms = {} }: Message): PluralCategory | undefined {
  return entriesOf(forms).find(([, form]) => form === text)?.[0];
}
