import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { escapeText } from '../../core/marks.js';
import { anyLanguage, byName } from '../languages.js';
import { isConflict } from '../review/correction-editor.js';
import { reviewerName } from '../review/reviewer.js';
import { useClient } from '../session.js';
import { Form, Select, TextField, type Binding } from '../ui/controls.js';
import { Failure } from '../ui/feedback.js';
import { useAction } from '../ui/requests.js';
import { confirmDiscard, useUnsaved } from '../unsaved.js';

interface AddCorrectionProps {
  from: string | undefined;
  to: string | undefined;
  onAdded: () => void;
  onClose: () => void;
}

/** For plain text. A sentence with marks is corrected on its job's page, which knows them. */
export function AddCorrection({ from = 'en', to = 'es', onAdded, onClose }: AddCorrectionProps): VNode {
  const { corrections } = useClient();
  const [form, setForm] = useState({ from, to, source: '', target: '' });
  const [faults, setFaults] = useState<Partial<Record<keyof typeof form, string | false>>>({});
  const { run, busy, error, clear } = useAction();
  const isTyped = (form.source + form.target).trim() !== '';
  useUnsaved(isTyped);
  const card = useRef<HTMLElement>(null);
  useLayoutEffect(() => card.current!.querySelector('textarea')!.focus(), []);

  const languages = byName([...anyLanguage(), from, to]);
  const bound = (name: keyof typeof form): Binding<string> => ({
    value: form[name],
    error: faults[name] || undefined,
    onChange(value: string): void {
      setForm({ ...form, [name]: value });
      setFaults({});
      clear();
    },
  });

  async function save(replaces: number | undefined): Promise<void> {
    const found = {
      to: form.from === form.to && 'Choose another language than that of the source.',
      source: form.source.trim() === '' && 'Enter the sentence as it stands in your documents.',
      target: form.target.trim() === '' && 'Enter its translation.',
    };
    setFaults(found);
    if (Object.values(found).some(Boolean)) return;
    const texts = { source: escapeText(form.source), target: escapeText(form.target) };
    await corrections.save({ ...form, ...texts, replaces, author: reviewerName() });
    onAdded();
    onClose();
  }

  return (
    <section class="card" aria-label="New correction" ref={card}>
      <Form class="stack" onSubmit={() => run(() => save(0))}>
        <div class="columns">
          <div class="stack">
            <Select label="From" options={languages} {...bound('from')} />
            <TextField label="Source" multiline {...bound('source')} />
          </div>
          <div class="stack">
            <Select label="To" options={languages} {...bound('to')} />
            <TextField label="Translation" multiline {...bound('target')} />
          </div>
        </div>
        {isConflict(error) ? (
          <div class="notice warn row" role="alert">
            <span class="grow">This source has another correction already. Its history would keep that one.</span>
            <button type="button" onClick={() => run(() => save(undefined))}>
              Replace it
            </button>
          </div>
        ) : (
          <Failure error={error} />
        )}
        <div class="row">
          <button class="primary" aria-disabled={busy}>
            Add
          </button>
          <button
            type="button"
            aria-disabled={busy}
            onClick={() => !busy && (!isTyped || confirmDiscard()) && onClose()}
          >
            Cancel
          </button>
        </div>
      </Form>
    </section>
  );
}
