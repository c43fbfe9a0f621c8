import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { CatalogStatus } from 'transplice/client';
import { useClient } from '../session.js';
import { Checkbox, Form, TextField } from '../ui/controls.js';
import { Failure } from '../ui/feedback.js';
import { useAction } from '../ui/requests.js';
import { confirmDiscard, useUnsaved } from '../unsaved.js';
import { isConflict } from './phrases/row.js';
import { contextSlot, formSlots, messageOf, SlotField, type Values } from './phrases/slots.js';

interface AddPhraseFormProps {
  catalog: CatalogStatus;
  onAdded: () => void;
  onClose: () => void;
}

export function AddPhraseForm({ catalog, onAdded, onClose }: AddPhraseFormProps): VNode {
  const api = useClient().catalog(catalog.name);
  const [typedId, setId] = useState('');
  const [values, setValues] = useState<Values>({});
  const [isPlural, setPlural] = useState(false);
  const [added, setAdded] = useState<string>();
  const { run, busy, error } = useAction();
  const top = useRef<HTMLDivElement>(null);
  const isDirty = [typedId, ...Object.values(values)].some(Boolean);
  useUnsaved(isDirty);
  const id = typedId.trim();
  const locale = catalog.sourceLocale;
  const texts = isPlural ? formSlots(id, locale) : [{ name: 'text', label: 'Text', locale } as const];
  const slots = [...texts, contextSlot];

  async function add(): Promise<void> {
    const phrase = messageOf(slots, values);
    setAdded((await (id ? api.setPhrase(id, phrase, { ifVersion: 0 }) : api.addPhrase(phrase))).id);
    setId((present) => (present === typedId ? '' : present));
    setValues({});
    top.current?.querySelector('input')!.focus();
    onAdded();
  }

  return (
    <Form class="stack" onSubmit={() => run(add)}>
      <div class="stack" ref={top}>
        <TextField
          label="Id"
          placeholder="checkout.pay"
          hint="The key that your app asks for. Without one, it is made from the text."
          error={isConflict(error) ? 'A phrase has this id already. Choose another, or edit that phrase.' : undefined}
          value={typedId}
          onChange={setId}
        />
        {catalog.syntax !== 'icu' && (
          <Checkbox label="The text depends on a number" value={isPlural} onChange={setPlural} />
        )}
        {slots.map((slot) => (
          <SlotField
            key={slot.name}
            slot={slot}
            readOnly={busy}
            value={values[slot.name]}
            onChange={(value) => setValues({ ...values, [slot.name]: value })}
          />
        ))}
      </div>
      {!isConflict(error) && <Failure error={error} />}
      <div class="row">
        <button class="primary" aria-disabled={busy}>
          Add
        </button>
        <button type="button" aria-disabled={busy} onClick={() => !busy && (!isDirty || confirmDiscard()) && onClose()}>
          Close
        </button>
        <span class="muted" role="status">
          {added !== undefined && !isDirty && `Added ${added}.`}
        </span>
      </div>
    </Form>
  );
}
