import type { VNode } from 'preact';
import { useId, useState } from 'preact/hooks';
import { ApiError, type Correction } from 'transplice/client';
import { proseOf, type MarkedText } from '../../core/marks.js';
import { useClient } from '../session.js';
import { Form } from '../ui/controls.js';
import { Failure } from '../ui/feedback.js';
import { useAction } from '../ui/requests.js';
import { confirmDiscard, useUnsaved } from '../unsaved.js';
import { MarkedInput } from './marked-input.js';
import { Chipped, MarkedWording } from './marks.js';
import { reviewerName } from './reviewer.js';

/** A source and its translation, with the version of the stored correction: 0 if there is none. */
export interface Subject {
  from: string;
  to: string;
  source: MarkedText;
  target: MarkedText;
  version: number;
}

/** What is stored now. Its `target` is null if the correction has been removed. */
export interface Stored {
  target: MarkedText | null;
  version: number;
  author?: string | null;
}

interface CorrectionEditorProps {
  subject: Subject;
  /** Called after a conflict, to show the other person's text. */
  readStored: () => Promise<Stored>;
  /** Whether "Save and next" is offered. */
  hasNext?: boolean;
  onSaved: (correction: Correction, goesOn: boolean) => void;
  onCancel: () => void;
}

export function isConflict(error: unknown): boolean {
  return error instanceof ApiError && error.code === 'correction_conflict';
}

export function CorrectionEditor({ readStored, hasNext, onSaved, onCancel, ...props }: CorrectionEditorProps): VNode {
  const { corrections } = useClient();
  // As it was when the editor opened: a save must not replace what its author never saw.
  const [{ target: first, version, ...pair }] = useState(props.subject);
  const [target, setTarget] = useState(first);
  const [theirs, setTheirs] = useState<Stored>();
  const { run, busy, error, clear } = useAction();
  const faultId = useId();
  const isChanged = target !== first;
  useUnsaved(isChanged);

  async function save(goesOn: boolean, replaces: number): Promise<void> {
    if (proseOf(target).trim() === '') throw new EmptyError('Enter the translation.');
    try {
      onSaved(await corrections.save({ ...pair, target, replaces, author: reviewerName() }), goesOn);
    } catch (refusal) {
      if (!isConflict(refusal)) throw refusal;
      setTheirs(await readStored());
    }
  }

  const submit = (goesOn: boolean): void => run(() => save(goesOn, version));

  // A save that is on its way cannot be called back, so nothing pretends to cancel it.
  function cancel(): void {
    if (!busy && (!isChanged || confirmDiscard())) onCancel();
  }

  function onKeyDown(event: KeyboardEvent): void {
    const { key, shiftKey, ctrlKey, metaKey, isComposing } = event;
    if (isComposing) return;
    if (key === 'Escape') cancel();
    else if (key !== 'Enter' || event.target instanceof HTMLButtonElement) return;
    else submit(Boolean(hasNext) && shiftKey && (ctrlKey || metaKey));
    event.preventDefault();
    event.stopPropagation();
  }

  const fault = faultIn(error);
  return (
    <div onKeyDownCapture={onKeyDown}>
      <Form class="stack" onSubmit={() => submit(false)}>
        <MarkedInput
          value={target}
          source={pair.source}
          language={pair.to}
          readOnly={busy}
          errorId={fault && faultId}
          onChange={(typed) => {
            setTarget(typed);
            clear();
          }}
        />
        {fault ? (
          <p id={faultId} class="fault" role="alert">
            <Chipped text={fault} />
          </p>
        ) : (
          <Failure error={error} />
        )}
        {theirs && (
          <div class="notice warn news pane" role="alert">
            <p>
              {theirs.target === null
                ? 'Someone removed this correction while you were editing.'
                : `${theirs.author ?? 'Someone else'} saved this while you were editing:`}
            </p>
            {theirs.target !== null && <MarkedWording text={theirs.target} language={pair.to} />}
            <div class="row">
              <button type="button" aria-disabled={busy} onClick={() => run(() => save(false, theirs.version))}>
                Save mine instead
              </button>
              <button type="button" aria-disabled={busy} onClick={() => busy || onCancel()}>
                Discard mine
              </button>
            </div>
          </div>
        )}
        {!theirs && (
          <div class="row">
            <button class="primary" aria-disabled={busy}>
              Save
            </button>
            {hasNext && (
              <button type="button" aria-disabled={busy} onClick={() => submit(true)}>
                Save and next
              </button>
            )}
            <button type="button" aria-disabled={busy} onClick={cancel}>
              Cancel
            </button>
            <span class="muted" role="status">
              {busy && 'Saving…'}
            </span>
          </div>
        )}
      </Form>
    </div>
  );
}

class EmptyError extends Error {}

/** What is wrong with the text itself, if that is why it was refused. The gateway's message quotes marks. */
function faultIn(error: Error | undefined): MarkedText | undefined {
  if (error instanceof EmptyError) return error.message;
  if (!(error instanceof ApiError) || error.code !== 'invalid_correction') return undefined;
  return error.problem.detail.replace(/^The target/, 'The translation').replace(', exactly as written there', '');
}
