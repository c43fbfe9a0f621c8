import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { ApiError } from 'transplice/client';
import { CHARSETS } from '../ui/charsets.js';
import { Select } from '../ui/controls.js';
import { FileButton } from '../ui/files.js';
import type { Action } from '../ui/requests.js';

interface ImportFileProps {
  action: Action;
  /** Asked once a file is chosen. */
  mayImport?: (file: File) => boolean;
  store: (file: File, charset?: string) => Promise<void>;
}

/** A file that proves not to be UTF-8, as Excel's plain CSV is not, is read again once its encoding is chosen. */
export function ImportFile({ action, mayImport = () => true, store }: ImportFileProps): VNode {
  const [file, setFile] = useState<File>();
  const start = (chosen: File, charset?: string): void => {
    if (!mayImport(chosen)) return;
    setFile(chosen);
    action.run(() => store(chosen, charset));
  };
  const needsCharset = file && action.error instanceof ApiError && action.error.code === 'invalid_encoding';
  return (
    <>
      <FileButton accept=".csv,.tsv,.txt,.json" busy={action.busy} onChoose={([chosen]) => start(chosen)}>
        Import a file
      </FileButton>
      {needsCharset && (
        <Select label="Encoding" value="" options={CHARSETS} onChange={(charset) => start(file, charset)} />
      )}
    </>
  );
}
