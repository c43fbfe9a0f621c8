import type { ComponentChildren, VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { Action } from './requests.js';

// The browser gives no sign that it has finished reading a download.
const KEEP_DOWNLOAD_MS = 60_000;

/** Hands bytes or text to the browser as a download. */
export function saveFile(content: Blob | string, name: string): void {
  // With its own type, a page opened from this address would be shown under the console's origin.
  const href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_DOWNLOAD_MS);
}

interface DownloadButtonProps {
  name: string;
  /** Called at the click, so that what is saved is current. */
  load: () => Promise<Blob | string>;
  /** Holds the error, for the page to show. */
  action: Action;
  children: ComponentChildren;
}

export function DownloadButton({ name, load, action, children }: DownloadButtonProps): VNode {
  return (
    <button
      type="button"
      aria-disabled={action.busy}
      onClick={({ detail }) => detail < 2 && action.run(async () => saveFile(await load(), name))}
    >
      {children}
    </button>
  );
}

interface FileButtonProps {
  accept?: string;
  multiple?: boolean;
  busy?: boolean;
  class?: string;
  onChoose: (files: [File, ...File[]]) => void;
  children: ComponentChildren;
}

/** Opens the browser's file chooser. */
export function FileButton({ accept, multiple, busy, onChoose, ...button }: FileButtonProps): VNode {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <>
      <button {...button} type="button" aria-disabled={busy} onClick={() => busy || picker.current!.click()} />
      <input
        ref={picker}
        type="file"
        hidden
        accept={accept}
        multiple={multiple}
        onChange={({ currentTarget }) => {
          const [first, ...others] = currentTarget.files!;
          if (first) onChoose([first, ...others]);
          // So that the same file can be chosen again after it was edited.
          currentTarget.value = '';
        }}
      />
    </>
  );
}
