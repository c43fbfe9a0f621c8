import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { ApiError, type MessageInput, type PhraseList } from 'transplice/client';
import { PLURAL_CATEGORIES, pluralTypeOf, type Message, type PluralCategory } from '../../messages/message.js';
import { categoriesOf, numbersOf } from '../../messages/plurals.js';
import { Field, Form, useFocusOnMount } from '../ui/controls.js';
import { Failure } from '../ui/feedback.js';
import { useAction } from '../ui/requests.js';
import { capitalized, number, writtenIn } from '../ui/wording.js';

export type Phrase = PhraseList['phrases'][number];
type Slot = 'text' | PluralCategory;

interface PhraseEditorProps {
  phrase: Phrase;
  translation: Message | undefined;
  locale: string;
  onSave: (message: MessageInput) => Promise<void>;
  onCancel: () => void;
}

/** The gateway gives a message that has only forms one of them as its text. */
export function ownText({ text, forms = {} }: Message): string | undefined {
  return Object.values(forms).includes(text!) ? undefined : text;
}

export function PhraseEditor({ phrase, translation, locale, onSave, onCancel }: PhraseEditorProps): VNode {
  const type = pluralTypeOf(phrase.id);
  const hasForm = (category: PluralCategory): boolean =>
    categoriesOf(locale, type).includes(category) || translation?.forms?.[category] !== undefined;
  const slots: Slot[] = phrase.forms ? PLURAL_CATEGORIES.filter(hasForm) : [];
  if (ownText(phrase) !== undefined) slots.unshift('text');
  const [values, setValues] = useState({ text: translation?.text, ...translation?.forms });
  const first = useFocusOnMount<HTMLTextAreaElement>();
  const { run, busy, error } = useAction();
  const fault = error instanceof ApiError && error.problem.field && slots.length === 1 ? error.message : undefined;

  function labelOf(slot: Slot): string {
    if (slot === 'text') return 'Translation';
    const examples = numbersOf(slot, locale, type).slice(0, 3).map(number);
    return `${capitalized(slot)} (${examples.join(', ') || 0})`;
  }

  function save(): Promise<void> {
    const { text, ...forms } = Object.fromEntries(slots.map((slot) => [slot, values[slot] ?? '']));
    return onSave({ text, forms: phrase.forms && forms });
  }

  return (
    <Form class="stack" onSubmit={() => run(save)}>
      {slots.map((slot, index) => (
        <Field label={labelOf(slot)} error={fault}>
          {(control) => (
            <textarea
              {...control}
              {...writtenIn(locale)}
              ref={index === 0 ? first : undefined}
              required
              value={values[slot]}
              onInput={(event) => setValues({ ...values, [slot]: event.currentTarget.value })}
              onKeyDown={({ key, isComposing }) => key === 'Escape' && !isComposing && onCancel()}
            />
          )}
        </Field>
      ))}
      {!fault && <Failure error={error} />}
      <div class="row">
        <button class="primary" aria-disabled={busy}>
          Save
        </button>
        <button type="button" onClick={onCancel}>
          Cancel
        </button>
      </div>
    </Form>
  );
}
