import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { readOpening } from '../preview/read-opening.js';
import { Field } from '../ui/controls.js';
import { size } from '../ui/wording.js';
import type { JobForm } from './job-form.js';

// A text area slows down well before this, so a longer paste becomes a file.
const MAX_PASTED_LENGTH = 200_000;
const OPENING_BYTES = 1024;

interface SourceInputProps {
  form: JobForm;
  error: string | undefined;
  /** Whether a file dropped anywhere on the page is taken. */
  takesDrops: boolean;
  onChange: (change: Partial<JobForm>) => void;
}

export function SourceInput({ form: { text, file }, error, takesDrops, onChange }: SourceInputProps): VNode {
  const picker = useRef<HTMLInputElement>(null);
  const pickButton = useRef<HTMLButtonElement>(null);
  const [refusal, setRefusal] = useState<string>();
  const [dragging, setDragging] = useState(false);

  function change(next: Partial<JobForm>): void {
    setRefusal(undefined);
    onChange(next);
  }

  function take([chosen, ...others]: File[], charset?: string): void {
    if (others.length > 0) return setRefusal('Choose one file at a time.');
    if (!chosen) return;
    readOpening({ bytes: chosen, decoding: 'text' }, OPENING_BYTES).then(
      (opening) => change({ file: chosen, opening, charset, format: undefined }),
      () => setRefusal(`"${chosen.name}" cannot be read. Choose a file, not a folder.`),
    );
  }

  function paste(event: ClipboardEvent & { currentTarget: HTMLTextAreaElement }): void {
    const pasted = event.clipboardData?.getData('text/plain') ?? '';
    if (pasted.length <= MAX_PASTED_LENGTH) return;
    event.preventDefault();
    const { selectionStart, selectionEnd } = event.currentTarget;
    take([new File([text.slice(0, selectionStart), pasted, text.slice(selectionEnd)], 'Pasted text')], 'utf-8');
    pickButton.current!.focus();
  }

  useEffect(() => {
    if (!takesDrops) return;
    const stop = new AbortController();
    const follow = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      setDragging(event.type === 'dragover');
      if (event.type === 'drop') take([...event.dataTransfer.files]);
    };
    for (const type of ['dragover', 'dragleave', 'drop'] as const) addEventListener(type, follow, stop);
    return () => stop.abort();
  }, [takesDrops]);

  return (
    <div class={dragging ? 'source dragging' : 'source'}>
      <Field label={file ? 'File' : 'Text'} error={refusal ?? error}>
        {(control) =>
          file ? (
            <output {...control} class="file">
              <strong>{file.name}</strong> <span class="muted">{size(file.size)}</span>
            </output>
          ) : (
            <textarea
              {...control}
              dir="auto"
              spellcheck={false}
              placeholder="Type or paste text or markup, or drop a file here"
              value={text}
              onInput={(event) => change({ text: event.currentTarget.value })}
              onPaste={paste}
            />
          )
        }
      </Field>
      <div class="row corner">
        {file && (
          <button
            type="button"
            class="quiet"
            onClick={() => {
              change({ file: undefined, opening: undefined, format: undefined });
              pickButton.current!.focus();
            }}
          >
            Remove file
          </button>
        )}
        <button type="button" class="quiet" ref={pickButton} onClick={() => picker.current!.click()}>
          Choose a file
        </button>
      </div>
      <input
        ref={picker}
        type="file"
        hidden
        onChange={({ currentTarget }) => {
          take([...currentTarget.files!]);
          // So that the same file can be chosen again after it was edited.
          currentTarget.value = '';
        }}
      />
    </div>
  );
}
