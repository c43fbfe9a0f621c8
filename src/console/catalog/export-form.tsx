import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { CatalogStatus } from 'transplice/client';
import { describeProblem } from '../../locale-files/problems.js';
import { extensionOf, type FileFormat } from '../../messages/files/locale-file.js';
import { oneOf, useParams } from '../navigation.js';
import { useClient } from '../session.js';
import { Checkbox, Select, type Option } from '../ui/controls.js';
import { Failure } from '../ui/feedback.js';
import { DownloadButton, FileButton, saveFile } from '../ui/files.js';
import { useAction } from '../ui/requests.js';
import { countOf, nameOf } from '../ui/wording.js';
import { FileReport, isAboutLocale, type FileReportProps } from './file-report.js';

/** Without a format, the gateway writes JSON in the catalog's syntax. */
const FORMATS: Option<FileFormat | ''>[] = [
  ['', 'JSON'],
  ['po', 'Gettext PO'],
  ['xliff', 'XLIFF'],
  ['yaml', 'Rails YAML'],
  ['arb', 'Flutter ARB'],
];

/** The reason that ends a wait without ending the export. */
const NOW = new Error('Export now.');

export function ExportForm({ catalog, onClose }: { catalog: CatalogStatus; onClose: () => void }): VNode {
  const api = useClient().catalog(catalog.name);
  const locales = [...catalog.targetLocales, catalog.sourceLocale];
  const [chosen, setLocale] = useState(useParams<'locale'>().locale);
  const locale = oneOf(chosen, locales) ?? locales[0]!;
  const [named, setFormat] = useState<FileFormat | ''>('');
  const format = named || undefined;
  const [nested, setNested] = useState(false);
  const [report, setReport] = useState<FileReportProps>();
  const action = useAction();
  const { missing = 0, pending = 0 } = catalog.coverage[locale] ?? {};

  // Aborted by whoever will not wait any longer, and when the form closes.
  const [waiting, setWaiting] = useState<AbortController>();
  useEffect(() => () => waiting?.abort(), [waiting]);

  /** Right after an import, a file would otherwise come back empty. */
  async function waitForTranslations(locales?: string[]): Promise<void> {
    const stop = new AbortController();
    setWaiting(stop);
    try {
      await api.wait({ locales, signal: stop.signal });
    } catch (error) {
      if (error !== NOW) throw error;
    } finally {
      setWaiting(undefined);
    }
  }

  async function download(): Promise<string> {
    await waitForTranslations([locale]);
    return api.export({ locale, format, nested: format ? undefined : nested });
  }

  async function update(file: File): Promise<void> {
    setReport(undefined);
    await waitForTranslations();
    const given = { name: file.name, content: file };
    // The file's own language comes first, or a slip in the menu would put German into es.json.
    const { content, changed, problems } = await api.exportInto(given).catch((error: unknown) => {
      if (!isAboutLocale(error)) throw error;
      return api.exportInto(given, { locale });
    });
    if (changed > 0) saveFile(new Blob([content]), file.name);
    setReport({
      outcome:
        changed > 0 ? `${countOf(changed, 'text')} changed in ${file.name}.` : `Nothing to change in ${file.name}.`,
      summary: `${countOf(problems.length, 'text')} to look at`,
      notes: problems.map(describeProblem),
    });
  }

  return (
    <>
      <div class="toolbar">
        <Select
          label="Language of the file"
          value={locale}
          options={locales.map((tag) => [tag, nameOf(tag)])}
          onChange={setLocale}
        />
        <Select
          label="Format of the file"
          value={named}
          options={FORMATS.filter(([one]) => one !== 'arb' || catalog.syntax === 'icu')}
          onChange={setFormat}
        />
      </div>
      {!format && <Checkbox label="Nest ids that have dots" value={nested} onChange={setNested} />}
      {missing > 0 && (
        <p class="notice warn">
          {nameOf(locale)} lacks {countOf(missing, 'translation')}.{pending > 0 && ' More are on their way.'}
        </p>
      )}
      {waiting && catalog.translating && (
        <div class="notice busy row" role="status">
          <span class="grow">Waiting for the translations that are on their way…</span>
          <button type="button" onClick={() => waiting.abort(NOW)}>
            Export without them
          </button>
        </div>
      )}
      <Failure error={action.error} />
      {report && <FileReport {...report} />}
      <div class="row">
        <DownloadButton name={locale + extensionOf(format)} load={download} action={action}>
          Download
        </DownloadButton>
        <FileButton busy={action.busy} onChoose={([file]) => action.run(() => update(file))}>
          Update my file
        </FileButton>
        <button type="button" onClick={onClose}>
          Close
        </button>
        <span class="muted">Your own file comes back with only the changed texts rewritten.</span>
      </div>
    </>
  );
}
