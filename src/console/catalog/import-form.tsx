import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { ApiError, type CatalogStatus, type ImportResult } from 'transplice/client';
import { useClient } from '../session.js';
import { Form, TextField } from '../ui/controls.js';
import { Failure } from '../ui/feedback.js';
import { FileButton } from '../ui/files.js';
import { useAction } from '../ui/requests.js';
import { countOf, nameOf, number } from '../ui/wording.js';
import { FileReport, isAboutLocale } from './file-report.js';
import { readLanguage } from './languages.js';
import { type LocaleFile, pairWithOrigins } from './with-origins.js';

interface ChosenFile extends LocaleFile {
  language: string;
  fault?: string;
}

interface ImportFormProps {
  catalog: CatalogStatus;
  onImported: () => void;
  onClose: () => void;
}

export function ImportForm({ catalog, onImported, onClose }: ImportFormProps): VNode {
  const api = useClient().catalog(catalog.name);
  const [chosen, setChosen] = useState<ChosenFile[]>([]);
  const [result, setResult] = useState<ImportResult>();
  const { run, busy, error, clear } = useAction();

  function choose(files: File[]): void {
    setChosen(pairWithOrigins(files).map((each) => ({ ...each, language: '' })));
    setResult(undefined);
    clear();
  }

  async function send(): Promise<void> {
    const checked = chosen.map((one) => ({ ...one, ...readLanguage(one.language) }));
    setChosen(checked);
    if (checked.length === 0 || checked.some(({ fault }) => fault)) return;
    const files = checked.map(async ({ file, origins, tag }) => {
      return { name: file.name, locale: tag, content: file, origins: await origins?.text() };
    });
    setResult(await api.import(await Promise.all(files)));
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
          JSON, PO, XLIFF, YAML or ARB. A file in {nameOf(catalog.sourceLocale)} gives the phrases. One in another
          language gives their translations, and adds that language.
        </span>
      </div>
      {chosen.length > 0 && (
        <div class="columns">
          {chosen.map(({ file, language, fault }, index) => {
            const { tag } = readLanguage(language);
            return (
              <TextField
                label={`Language of ${file.name}`}
                placeholder="As the file or its name says"
                hint={tag && nameOf(tag)}
                value={language}
                error={fault}
                onChange={(typed) =>
                  setChosen(chosen.with(index, { ...chosen[index]!, language: typed, fault: undefined }))
                }
              />
            );
          })}
        </div>
      )}
      <Failure error={inPageWords(error)} />
      {result && (
        <FileReport
          outcome={describeChanges(result)}
          summary={`${countOf(result.skipped, 'text')} skipped`}
          notes={result.warnings}
        />
      )}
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

/** The gateway's refusal names its own parameters, where this page has fields. */
function inPageWords(error: Error | undefined): Error | undefined {
  if (error instanceof ApiError && error.problem.field === 'format')
    return new Error(`${error.message} While a catalog is empty, change its Placeholders under Settings.`);
  if (!isAboutLocale(error)) return error;
  return new Error(error.message.replace(/(?:Set|Say which with) "locale"\.$/, 'Name its language above.'));
}

function describeChanges({ changes }: ImportResult): string {
  const lines = Object.entries(changes).map(([locale, tally]) => {
    const counts = Object.entries(tally).flatMap(([what, count]) => (count > 0 ? `${number(count)} ${what}` : []));
    return `${nameOf(locale)}: ${counts.join(', ')}.`;
  });
  return lines.join(' ') || 'No text changed.';
}
