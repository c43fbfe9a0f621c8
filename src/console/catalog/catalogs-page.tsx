import type { VNode } from 'preact';
import type { CatalogSummary } from 'transplice/client';
import { linkTo } from '../navigation.js';
import { useClient } from '../session.js';
import { Badge, Empty, Loaded } from '../ui/feedback.js';
import { useResource } from '../ui/requests.js';
import { countOf, nameOf } from '../ui/wording.js';
import { Coverage } from './coverage.js';

export const CATALOG_POLL_MS = 4000;

export function CatalogsPage(): VNode {
  const client = useClient();
  const catalogs = useResource(
    (signal) => client.catalogs({ signal }),
    [],
    () => CATALOG_POLL_MS,
  );
  return (
    <div class="stack">
      <h1>Catalogs</h1>
      <Loaded from={catalogs}>
        {(list) => (
          <>
            {list.map((catalog) => (
              <CatalogCard key={catalog.name} catalog={catalog}>
                <a href={linkTo('catalogs', catalog.name)}>{catalog.name}</a>
              </CatalogCard>
            ))}
            {list.length === 0 && (
              <Empty title="No catalogs yet">
                A catalog keeps an app’s phrases translated. Make one with <code>transplice catalog import</code>.
              </Empty>
            )}
          </>
        )}
      </Loaded>
    </div>
  );
}

export function CatalogCard({ catalog, children }: { catalog: CatalogSummary; children: VNode | string }): VNode {
  return (
    <div class="card stack">
      <div class="row">
        <h2>{children}</h2>
        <span class="muted grow">
          {countOf(catalog.phrases, 'phrase')} in {nameOf(catalog.sourceLocale)}
        </span>
        <span role="status">{catalog.translating && <Badge tone="busy">Translating</Badge>}</span>
      </div>
      <Coverage catalog={catalog} />
    </div>
  );
}
