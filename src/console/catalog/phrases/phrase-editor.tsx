import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { ApiError } from 'transplice/client';
import { Form } from '../../ui/controls.js';
import { Failure } from '../../ui/feedback.js';
import { useAction } from '../../ui/requests.js';
import { confirmDiscard, useUnsaved } from '../../unsaved.js';
import { isConflict, type Row } from './row.js';
import { messageOf, SlotField, type Values } from './slots.js';
import type { News, Subject } from './subjects.js';
import { Wording } from './wording.js';

/** To the phrase before, to none, or to the next. */
export type Step = -1 | 0 | 1;

interface PhraseEditorProps {
  /** It follows the catalog while the editor is open. */
  row: Row;
  subject: Subject;
  /** Whether it offers to go on to the next phrase. */
  isInTurn?: boolean;
  /** Shows the given row, or else reads it again. */
  onUpdate: (row?: Row) => Promise<Row>;
  onClose: (step: Step) => void;
  /** More buttons. */
  children?: ComponentChildren;
}

export function PhraseEditor({ row, subject, isInTurn, onUpdate, onClose, children }: PhraseEditorProps): VNode {
  const [seen, setSeen] = useState(row);
  // Only the fields that were touched, so that the others follow the catalog.
  const [typed, setTyped] = useState<Values>({});
  const [stops, setStops] = useState(0);
  const { run, busy, error } = useAction();
  const box = useRef<HTMLDivElement>(null);
  const values = { ...subject.valuesOf(row), ...typed };
  const slots = subject.slotsOf(row);
  // If the source gains or loses plural forms, what was typed in a field that has gone stays in view.
  const strays = subject.slotsOf(seen).filter(({ name }) => typed[name] && !slots.some((slot) => slot.name === name));
  const differsFrom = (other: Row): boolean =>
    [...slots, ...strays].some(({ name }) => (values[name] ?? '') !== (subject.valuesOf(other)[name] ?? ''));
  const isDirty = differsFrom(row);
  const news = busy ? undefined : subject.newsOf(seen, row, isDirty);
  const fault = error instanceof ApiError && error.code === 'invalid_message' && slots.length === 1;
  useUnsaved(isDirty);

  useLayoutEffect(() => {
    const first = box.current!.querySelector('textarea')!;
    first.focus({ preventScroll: true });
    first.setSelectionRange(first.value.length, first.value.length);
    box.current!.closest('li')!.scrollIntoView({ block: 'nearest' });
  }, []);
  useLayoutEffect(() => {
    if (stops > 0 && !busy) box.current!.querySelector<HTMLElement>('.news')?.focus();
  }, [stops, busy]);

  /** Writes unless there is news since `known`. After a change that is no news, such as a machine's, it tries again. */
  async function save(known: Row, step: Step): Promise<void> {
    for (let over = row; !subject.newsOf(known, over, differsFrom(over));) {
      try {
        await onUpdate(await subject.write(messageOf(slots, values), over));
        return onClose(step);
      } catch (refusal) {
        if (!isConflict(refusal) && !(refusal instanceof ApiError && refusal.code === 'not_found')) throw refusal;
        const now = await onUpdate();
        if (now.readAt === over.readAt) throw refusal;
        over = now;
      }
    }
    setStops(stops + 1);
  }

  function submit(step: Step, known = seen): void {
    if (!box.current!.querySelector('form')!.reportValidity()) return;
    setSeen(known);
    run(() => save(known, step));
  }

  // A write that is on its way cannot be called back, so nothing pretends to cancel it.
  function leave(step: Step): void {
    if (!busy && (!isDirty || confirmDiscard())) onClose(step);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const { key, altKey, shiftKey, ctrlKey, metaKey, isComposing } = event;
    if (isComposing) return;
    if (key === 'Escape') leave(0);
    else if (isInTurn && key === 'Enter' && shiftKey && (ctrlKey || metaKey)) submit(1);
    else if (isInTurn && altKey && (key === 'ArrowDown' || key === 'ArrowUp')) leave(key === 'ArrowDown' ? 1 : -1);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  return (
    <div ref={box} onKeyDownCapture={onKeyDown}>
      <Form class="stack" onSubmit={() => submit(0)}>
        {[...slots, ...strays].map((slot) => (
          <SlotField
            key={slot.name}
            slot={slot}
            value={values[slot.name]}
            error={fault ? error.message : undefined}
            readOnly={busy || strays.includes(slot)}
            onChange={(value) => setTyped({ ...typed, [slot.name]: value })}
          />
        ))}
        {news && <NewsNotice news={news} onSave={() => submit(0, row)} />}
        {!fault && <Failure error={error} />}
        <div class="row">
          <button class="primary" aria-disabled={busy || news !== undefined}>
            Save
          </button>
          {isInTurn && (
            <button type="button" aria-disabled={busy || news !== undefined} onClick={() => submit(1)}>
              Save and next
            </button>
          )}
          <button type="button" aria-disabled={busy} onClick={() => leave(0)}>
            Cancel
          </button>
          <span class="muted grow" role="status">
            {busy && 'Saving…'}
          </span>
          {children}
        </div>
      </Form>
    </div>
  );
}

function NewsNotice({ news: { headline, theirs, save }, onSave }: { news: News; onSave: () => void }): VNode {
  return (
    <div class="notice warn news pane" role="alert" tabIndex={-1}>
      <p>{headline}</p>
      {theirs && <Wording {...theirs} />}
      {theirs?.message.context && <p class="muted">{theirs.message.context}</p>}
      {save && (
        <button type="button" onClick={onSave}>
          {save}
        </button>
      )}
    </div>
  );
}
