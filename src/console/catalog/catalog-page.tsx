import type { VNode } from 'preact';
import type { CatalogStatus } from 'transplice/client';
import { linkTo } from '../navigation.js';
import { useClient } from '../session.js';
import { Empty, Failure, Loaded } from '../ui/feedback.js';
import { useAction, useResource } from '../ui/requests.js';
import { countOf, nameOf } from '../ui/wording.js';
import { CATALOG_POLL_MS, CatalogCard } from './catalogs-page.js';
import { Phrases } from './phrases.js';

export function CatalogPage({ name }: { name: string }): VNode {
  const client = useClient();
  const status = useResource(
    (signal) => client.catalog(name).status({ signal }),
    [name],
    () => CATALOG_POLL_MS,
  );
  return (
    <div class="stack">
      <h1>
        <a href={linkTo('catalogs')}>Catalogs</a> / {name}
      </h1>
      <Loaded from={status}>
        {(catalog) => (
          <>
            <CatalogCard catalog={catalog}>Coverage</CatalogCard>
            {catalog.failures.length > 0 && <Failures catalog={catalog} onRetried={status.reload} />}
            {catalog.targetLocales.length > 0 ? (
              <Phrases catalog={catalog} onSaved={status.reload} />
            ) : (
              <Empty title="No target languages">Add some to the catalog’s settings to have it translated.</Empty>
            )}
          </>
        )}
      </Loaded>
    </div>
  );
}

function Failures({ catalog, onRetried }: { catalog: CatalogStatus; onRetried: () => void }): VNode {
  const client = useClient();
  const { run, busy, error } = useAction();
  const failed = Object.values(catalog.coverage).reduce((sum, counts) => sum + counts.failed, 0);
  return (
    <details class="notice bad">
      <summary>{countOf(failed, 'translation')} failed</summary>
      <ul>
        {catalog.failures.map(({ id, locale, message }) => (
          <li>
            <code>{id}</code> ({nameOf(locale)}): {message}
          </li>
        ))}
      </ul>
      <Failure error={error} />
      <button
        type="button"
        aria-disabled={busy}
        onClick={() => run(() => client.catalog(catalog.name).retry().then(onRetried))}
      >
        Retry now
      </button>
    </details>
  );
}
