import type { VNode } from 'preact';
import { linkTo, navigate } from '../navigation.js';
import { useClient } from '../session.js';
import { Empty, Loaded } from '../ui/feedback.js';
import { useResource } from '../ui/requests.js';
import { CatalogCard } from './coverage.js';
import { Panels } from './panels.js';
import { SettingsForm } from './settings-form.js';

const POLL_MS = 4000;

export function CatalogsPage(): VNode {
  const client = useClient();
  const catalogs = useResource(
    (signal) => client.catalogs({ signal }),
    [],
    () => POLL_MS,
  );
  const open = (name: string): unknown => navigate(linkTo('catalogs', name), { keepsText: true });
  return (
    <div class="stack">
      <Panels panels={{ 'New catalog': (cancel) => <SettingsForm onSaved={open} onCancel={cancel} /> }}>
        Catalogs
      </Panels>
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
                A catalog keeps an app’s phrases translated. Choose New catalog, then import your locale files or add
                phrases.
              </Empty>
            )}
          </>
        )}
      </Loaded>
    </div>
  );
}
