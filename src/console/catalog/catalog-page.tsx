import type { VNode } from 'preact';
import type { CatalogStatus } from 'transplice/client';
import { linkTo } from '../navigation.js';
import { useClient } from '../session.js';
import { Failure, Loaded } from '../ui/feedback.js';
import { useAction } from '../ui/requests.js';
import { countOf, nameOf, namesOf } from '../ui/wording.js';
import { AddPhraseForm } from './add-phrase-form.js';
import { CatalogCard } from './coverage.js';
import { ExportForm } from './export-form.js';
import { ImportForm } from './import-form.js';
import { Panels } from './panels.js';
import { Phrases } from './phrases/phrases.js';
import { SettingsForm } from './settings-form.js';
import { useCatalog } from './use-catalog.js';

interface CatalogProps {
  catalog: CatalogStatus;
  onChanged: () => void;
}

export function CatalogPage({ name }: { name: string }): VNode {
  const status = useCatalog(name);
  return (
    <div class="stack">
      <Panels panels={status.value ? panelsOf({ catalog: status.value, onChanged: status.reload }) : {}}>
        <a href={linkTo('catalogs')}>Catalogs</a> / {name}
      </Panels>
      <Loaded from={status}>
        {(catalog) => (
          <>
            <CatalogCard catalog={catalog}>Coverage</CatalogCard>
            <Obstacles catalog={catalog} onChanged={status.reload} />
            <Phrases catalog={catalog} onChanged={status.reload} />
          </>
        )}
      </Loaded>
    </div>
  );
}

function panelsOf({ catalog, onChanged }: CatalogProps): Record<string, (close: () => void) => VNode> {
  return {
    'Add phrase': (close) => <AddPhraseForm catalog={catalog} onAdded={onChanged} onClose={close} />,
    Import: (close) => <ImportForm catalog={catalog} onImported={onChanged} onClose={close} />,
    Export: (close) => <ExportForm catalog={catalog} onClose={close} />,
    Settings: (close) => (
      <SettingsForm
        catalog={catalog}
        onCancel={close}
        onSaved={() => {
          close();
          onChanged();
        }}
      />
    ),
  };
}

/** What keeps the machine from filling the catalog. */
function Obstacles({ catalog, onChanged }: CatalogProps): VNode {
  const client = useClient();
  const { run, busy, error } = useAction();
  const coverage = Object.entries(catalog.coverage);
  const failed = coverage.reduce((sum, [, counts]) => sum + counts.failed, 0);
  const lacking = coverage
    .filter(([, { unsupported, missing }]) => unsupported && (missing > 0 || catalog.phrases === 0))
    .map(([locale]) => locale);
  const retry = (label: string): VNode => (
    <button
      type="button"
      aria-disabled={busy}
      onClick={() => run(() => client.catalog(catalog.name).retry().then(onChanged))}
    >
      {label}
    </button>
  );
  return (
    <>
      {lacking.length > 0 && (
        <div class="notice warn row" role="status">
          <span class="grow">
            The provider does not translate from {nameOf(catalog.sourceLocale)} into {namesOf(lacking)}. Write or import
            those translations, or choose another provider under Settings.
          </span>
          {retry('Ask again')}
        </div>
      )}
      {failed > 0 && (
        <details class="notice bad">
          <summary>{countOf(failed, 'translation')} failed</summary>
          <ul>
            {catalog.failures.map(({ id, locale, message }) => (
              <li>
                <code>{id}</code> ({nameOf(locale)}): {message}
              </li>
            ))}
          </ul>
          {retry('Retry now')}
        </details>
      )}
      <Failure error={error} />
    </>
  );
}
