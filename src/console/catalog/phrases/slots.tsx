import type { VNode } from 'preact';
import type { PhraseInput } from 'transplice/client';
import { PLURAL_CATEGORIES, pluralTypeOf, type Forms, type PluralCategory } from '../../../messages/message.js';
import { categoriesOf, numbersOf } from '../../../messages/plurals.js';
import { Field } from '../../ui/controls.js';
import { capitalized, number, writtenIn } from '../../ui/wording.js';

/** One text area of an editor. */
export interface Slot {
  name: 'text' | 'context' | PluralCategory;
  label: string;
  locale: string | null;
  /** The text whose opening and closing white space this one takes. */
  like?: string;
}

export type Values = Partial<Record<Slot['name'], string>>;

export const contextSlot: Slot = { name: 'context', label: 'Context for translators (optional)', locale: null };

/** One for each plural form of the locale, and for any other that `present` has. */
export function formSlots(id: string, locale: string, present: Forms = {}, source: Forms = {}): Slot[] {
  const type = pluralTypeOf(id);
  const names = PLURAL_CATEGORIES.filter((name) => categoriesOf(locale, type).includes(name) || name in present);
  return names.map((name) => {
    const examples = numbersOf(name, locale, type).slice(0, 3).map(number);
    const label = `${capitalized(name)} (${examples.join(', ') || 0})`;
    return { name, label, locale, like: source[name] ?? source.other };
  });
}

export function messageOf(slots: Slot[], values: Values): Omit<PhraseInput, 'id'> {
  const { text, context, ...forms } = Object.fromEntries(
    slots.map(({ name, like }) => [name, trimmedLike(like, values[name])]),
  );
  return { text, context, forms: Object.keys(forms).length > 0 ? forms : undefined };
}

/** A stray Enter is dropped, and a space or line break that an app counts on is kept. A no-break space is text. */
function trimmedLike(model = '', typed = ''): string {
  const [start, , end] = edgesOf(model);
  const [, words] = edgesOf(typed);
  return words && start + words + end;
}

function edgesOf(text: string): [start: string, words: string, end: string] {
  const from = text.search(/[^ \t\r\n]|$/);
  const to = Math.max(from, text.split('').findLastIndex((unit) => !' \t\r\n'.includes(unit)) + 1);
  return [text.slice(0, from), text.slice(from, to), text.slice(to)];
}

interface SlotFieldProps {
  slot: Slot;
  value: string | undefined;
  error?: string;
  readOnly: boolean;
  onChange: (value: string) => void;
}

export function SlotField({ slot, value = '', error, readOnly, onChange }: SlotFieldProps): VNode {
  return (
    <Field label={slot.label} error={error}>
      {(control) => (
        <textarea
          {...control}
          {...writtenIn(slot.locale)}
          required={slot.name !== 'context'}
          readOnly={readOnly}
          value={value}
          onInput={(event) => onChange(event.currentTarget.value)}
        />
      )}
    </Field>
  );
}
