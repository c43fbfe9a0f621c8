import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { readOpening } from '../preview/read-opening.js';
import { Field } from '../ui/controls.js';
import { FileButton } from '../ui/files.js';
import { size } from '../ui/wording.js';
import type { ChosenFile, JobForm } from './job-form.js';

// A text area slows down well before this, so a longer paste becomes a file.
const MAX_PASTED_LENGTH = 200_000;
const OPENING_BYTES = 1024;
// Each is uploaded for every plan.
const MAX_FILES = 50;

/** What was stated of earlier files does not hold for new ones. */
const UNSTATED = { format: undefined, charset: undefined };

interface SourceInputProps {
  form: JobForm;
  error: string | undefined;
  /** Whether files dropped anywhere on the page are taken. */
  takesDrops: boolean;
  onChange: (change: Partial<JobForm>) => void;
}

export function SourceInput({ form: { text, files }, error, takesDrops, onChange }: SourceInputProps): VNode {
  const corner = useRef<HTMLDivElement>(null);
  const focusChooser = (): void => corner.current!.querySelector<HTMLElement>('button:last-of-type')!.focus();
  const [refusal, setRefusal] = useState<string>();
  const [dragging, setDragging] = useState(false);

  function change(next: Partial<JobForm>): void {
    setRefusal(undefined);
    onChange(next);
  }

  async function take(chosen: File[], kept: ChosenFile[] = [], charset?: string): Promise<void> {
    // A file that is chosen again takes the place of its earlier self.
    const others = kept.filter(({ file }) => !chosen.some(({ name }) => name === file.name));
    if (others.length + chosen.length > MAX_FILES) {
      return setRefusal(`Choose at most ${MAX_FILES} files. The command "transplice translate" takes a whole folder.`);
    }
    const read = await Promise.all(chosen.map((file) => readFile(file, charset)));
    const taken = read.filter((one) => typeof one !== 'string');
    if (taken.length > 0) change({ files: [...others, ...taken], ...(kept.length === 0 && UNSTATED) });
    setRefusal(read.filter((one) => typeof one === 'string').join('\n') || undefined);
  }

  function remove(file: File): void {
    change({ files: files.filter((one) => one.file !== file), ...(files.length === 1 && UNSTATED) });
    focusChooser();
  }

  function paste(event: ClipboardEvent & { currentTarget: HTMLTextAreaElement }): void {
    const pasted = event.clipboardData?.getData('text/plain') ?? '';
    if (pasted.length <= MAX_PASTED_LENGTH) return;
    event.preventDefault();
    const { selectionStart, selectionEnd } = event.currentTarget;
    void take(
      [new File([text.slice(0, selectionStart), pasted, text.slice(selectionEnd)], 'Pasted text')],
      [],
      'utf-8',
    );
    focusChooser();
  }

  useEffect(() => {
    if (!takesDrops) return;
    const stop = new AbortController();
    const follow = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      setDragging(event.type === 'dragover');
      if (event.type === 'drop') void take([...event.dataTransfer.files]);
    };
    for (const type of ['dragover', 'dragleave', 'drop'] as const) addEventListener(type, follow, stop);
    return () => stop.abort();
  }, [takesDrops]);

  return (
    <div class={dragging ? 'source dragging' : 'source'}>
      <Field
        label={['Text', 'File'][files.length] ?? 'Files'}
        error={refusal && error && files.length > 0 ? `${refusal}\n${error}` : (refusal ?? error)}
      >
        {(control) =>
          files.length > 0 ? (
            <output {...control} class="file">
              {files.map(({ file }) => (
                <span class="row">
                  <strong dir="auto">{file.name}</strong> <span class="muted grow">{size(file.size)}</span>
                  <button type="button" class="quiet" aria-label={`Remove ${file.name}`} onClick={() => remove(file)}>
                    Remove
                  </button>
                </span>
              ))}
            </output>
          ) : (
            <textarea
              {...control}
              dir="auto"
              spellcheck={false}
              placeholder="Type or paste text or markup, or drop files here"
              value={text}
              onInput={(event) => change({ text: event.currentTarget.value })}
              onPaste={paste}
            />
          )
        }
      </Field>
      <div class="row corner" ref={corner}>
        {files.length > 0 && (
          <FileButton class="quiet" multiple onChoose={(chosen) => void take(chosen, files)}>
            Add files
          </FileButton>
        )}
        <FileButton class="quiet" multiple onChoose={(chosen) => void take(chosen)}>
          Choose files
        </FileButton>
      </div>
    </div>
  );
}

/** The file, or why it is not taken. */
async function readFile(file: File, charset: string | undefined): Promise<ChosenFile | string> {
  try {
    const opening = await readOpening({ bytes: file, decoding: 'text' }, OPENING_BYTES);
    return file.size <= OPENING_BYTES && opening.trim() === ''
      ? `"${file.name}" is empty.`
      : { file, opening, charset };
  } catch {
    return `"${file.name}" cannot be read. Choose files, not a folder.`;
  }
}
