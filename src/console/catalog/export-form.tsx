import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Catalog, CatalogStatus } from 'transplice/client';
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
import { pairWithOrigins, zipWithOrigins } from './with-origins.js';

type Exported = Awaited<ReturnType<Catalog['exportInto']>>;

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
  const name = locale + extensionOf(format);
  const [outcome, setOutcome] = useState<{ file: File; origins: string; report: FileReportProps }>();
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

  async function download(): Promise<File> {
    setOutcome(undefined);
    await waitForTranslations([locale]);
    // A blank file is made anew, and comes back with its origins.
    const result = await api.exportInto(
      { name, content: ' ' },
      { locale, format, nested: format ? undefined : nested },
    );
    return report(name, result, `${name} has ${countOf(result.changed, 'text')}.`);
  }

  async function update(files: File[]): Promise<void> {
    setOutcome(undefined);
    const [chosen, other] = pairWithOrigins(files);
    if (!chosen || other) throw new Error('Choose one locale file, with its origins file if it has one.');
    await waitForTranslations();
    const { file, origins } = chosen;
    const given = { name: file.name, content: file, origins: await origins?.text() };
    // The file's own language comes first, or a slip in the menu would put German into es.json.
    const result = await api.exportInto(given).catch((error: unknown) => {
      if (!isAboutLocale(error)) throw error;
      return api.exportInto(given, { locale });
    });
    const { changed } = result;
    const updated = report(
      file.name,
      result,
      `${changed > 0 ? `${countOf(changed, 'text')} changed` : 'Nothing to change'} in ${file.name}.`,
    );
    if (changed > 0) saveFile(updated, file.name);
  }

  function report(fileName: string, { content, origins, problems }: Exported, sentence: string): File {
    const file = new File([content], fileName);
    const summary = `${countOf(problems.length, 'text')} to look at`;
    setOutcome({ file, origins, report: { outcome: sentence, summary, notes: problems.map(describeProblem) } });
    return file;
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
      {outcome && (
        <>
          <FileReport {...outcome.report} />
          <div class="row">
            <DownloadButton
              name={`${outcome.file.name}.zip`}
              load={() => zipWithOrigins(outcome.file, outcome.origins)}
              action={action}
            >
              Download with its origins file
            </DownloadButton>
            <span class="muted">Keep the two together, so that a later import knows which texts are a machine’s.</span>
          </div>
        </>
      )}
      <div class="row">
        <DownloadButton name={name} load={download} action={action}>
          Download
        </DownloadButton>
        <FileButton multiple busy={action.busy} onChoose={(files) => action.run(() => update(files))}>
          Update my file
        </FileButton>
        <button type="button" onClick={onClose}>
          Close
        </button>
        <span class="muted">
          Your own file comes back with only the changed texts rewritten. Choose its origins file too, if it has one.
        </span>
      </div>
    </>
  );
}
