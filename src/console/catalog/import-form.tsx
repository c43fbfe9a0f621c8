import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { CatalogStatus, ImportResult } from 'transplice/client';
import { useClient } from '../session.js';
import { Form, TextField } from '../ui/controls.js';
import { Failure } from '../ui/feedback.js';
import { FileButton } from '../ui/files.js';
import { useAction } from '../ui/requests.js';
import { countOf, nameOf, number } from '../ui/wording.js';
import { readLanguage } from './languages.js';

interface ImportFormProps {
  catalog: CatalogStatus;
  onImported: () => void;
  onClose: () => void;
}

export function ImportForm({ catalog, onImported, onClose }: ImportFormProps): VNode {
  const api = useClient().catalog(catalog.name);
  const [chosen, setChosen] = useState<{ file: File; language: string; fault?: string }[]>([]);
  const [result, setResult] = useState<ImportResult>();
  const { run, busy, error, clear } = useAction();

  function choose(files: File[]): void {
    setChosen(files.map((file) => ({ file, language: localeInName(file.name) ?? '' })));
    setResult(undefined);
    clear();
  }

  async function send(): Promise<void> {
    const checked = chosen.map((one) => ({ ...one, ...readLanguage(one.language) }));
    setChosen(checked);
    if (checked.length === 0 || checked.some(({ fault }) => fault)) return;
    setResult(await api.import(checked.map(({ file, tag }) => ({ name: file.name, locale: tag, content: file }))));
    setChosen([]);
    onImported();
  }

  return (
    <Form class="stack" onSubmit={() => run(send)}>
      <div class="row">
        <FileButton multiple busy={busy} onChoose={choose}>
          Choose files
        </FileButton>
        <span class="muted">
          A file in {nameOf(catalog.sourceLocale)} gives the phrases. One in another language gives their translations,
          and adds that language.
        </span>
      </div>
      {chosen.length > 0 && (
        <div class="columns">
          {chosen.map(({ file, language, fault }, index) => {
            const { tag } = readLanguage(language);
            return (
              <TextField
                label={`Language of ${file.name}`}
                placeholder="As the file says"
                hint={tag && nameOf(tag)}
                value={language}
                error={fault}
                onChange={(typed) => setChosen(chosen.with(index, { file, language: typed }))}
              />
            );
          })}
        </div>
      )}
      <Failure error={error} />
      {result && <Outcome {...result} />}
      <div class="row">
        <button class="primary" aria-disabled={busy || chosen.length === 0}>
          {chosen.length > 1 ? `Import ${chosen.length} files` : 'Import file'}
        </button>
        <button type="button" aria-disabled={busy} onClick={() => busy || onClose()}>
          Close
        </button>
      </div>
    </Form>
  );
}

function localeInName(name: string): string | undefined {
  return readLanguage(/(?:^|\.)([a-z]{2}(?:[-_]\w{2,4})*)\.\w+$/i.exec(name)?.[1] ?? '').tag;
}

function Outcome({ changes, skipped, warnings }: ImportResult): VNode {
  const lines = Object.entries(changes).map(([locale, tally]) => {
    const counts = Object.entries(tally).flatMap(([what, count]) => (count > 0 ? `${number(count)} ${what}` : []));
    return `${nameOf(locale)}: ${counts.join(', ')}.`;
  });
  return (
    <>
      <p class="notice good" role="status">
        {lines.join(' ') || 'No text changed.'}
      </p>
      {skipped > 0 && (
        <details class="notice warn" open={skipped <= 3}>
          <summary>{countOf(skipped, 'text')} skipped</summary>
          <ul>
            {warnings.map((warning) => (
              <li>{warning}</li>
            ))}
          </ul>
        </details>
      )}
    </>
  );
}
