import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { CatalogStatus } from 'transplice/client';
import type { FileFormat } from '../../messages/files/locale-file.js';
import { oneOf, useParams } from '../navigation.js';
import { useClient } from '../session.js';
import { Checkbox, Select, type Option } from '../ui/controls.js';
import { Failure } from '../ui/feedback.js';
import { DownloadButton } from '../ui/files.js';
import { useAction } from '../ui/requests.js';
import { countOf, nameOf } from '../ui/wording.js';

/** Without a format, the gateway writes JSON in the catalog's syntax. */
const FORMATS: Option<FileFormat | ''>[] = [
  ['', 'JSON'],
  ['po', 'Gettext PO'],
];

export function ExportForm({ catalog, onClose }: { catalog: CatalogStatus; onClose: () => void }): VNode {
  const api = useClient().catalog(catalog.name);
  const locales = [...catalog.targetLocales, catalog.sourceLocale];
  const [chosen, setLocale] = useState(useParams<'locale'>().locale);
  const locale = oneOf(chosen, locales) ?? locales[0]!;
  const [named, setFormat] = useState<FileFormat | ''>('');
  const format = named || undefined;
  const [nested, setNested] = useState(false);
  const action = useAction();
  const missing = catalog.coverage[locale]?.missing ?? 0;
  return (
    <>
      <div class="toolbar">
        <Select
          label="Language of the file"
          value={locale}
          options={locales.map((tag) => [tag, nameOf(tag)])}
          onChange={setLocale}
        />
        <Select label="Format" value={named} options={FORMATS} onChange={setFormat} />
      </div>
      {!format && <Checkbox label="Nest ids that have dots" value={nested} onChange={setNested} />}
      {missing > 0 && (
        <p class="notice warn">
          The file will lack {countOf(missing, 'translation')}
          {catalog.coverage[locale]!.pending > 0 ? ', unless you wait for those that are on their way.' : '.'}
        </p>
      )}
      <Failure error={action.error} />
      <div class="row">
        <DownloadButton
          name={`${locale}.${format ?? 'json'}`}
          load={() => api.export({ locale, format, nested: format ? undefined : nested })}
          action={action}
        >
          Download
        </DownloadButton>
        <button type="button" onClick={onClose}>
          Close
        </button>
      </div>
    </>
  );
}
