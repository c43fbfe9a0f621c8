import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { CatalogStatus, PhraseFilter } from 'transplice/client';
import { useClient } from '../session.js';
import { Choice, Pager, Search, Select, useCursor, type Option } from '../ui/controls.js';
import { Empty, Loaded } from '../ui/feedback.js';
import { useResource, useDebounced } from '../ui/requests.js';
import { countOf, nameOf } from '../ui/wording.js';
import { PhraseRow } from './phrase-row.js';

const PHRASES_A_PAGE = 50;
const STATUSES: Option<PhraseFilter['status']>[] = [
  [undefined, 'All'],
  ['missing', 'Missing'],
  ['stale', 'Stale'],
  ['machine', 'Machine'],
  ['person', 'Person'],
];

/** The list never changes by itself, so that a phrase does not leave it while someone is correcting it. */
export function Phrases({ catalog, onSaved }: { catalog: CatalogStatus; onSaved: () => void }): VNode {
  const api = useClient().catalog(catalog.name);
  const [chosen, setLocale] = useState('');
  const locale = catalog.targetLocales.includes(chosen) ? chosen : catalog.targetLocales[0]!;
  const [status, setStatus] = useState<PhraseFilter['status']>();
  const [typed, setTyped] = useState('');
  const filter = { locale, status, q: useDebounced(typed.trim()) || undefined };
  const { cursor, pager } = useCursor(filter);
  const list = useResource(
    async (signal) => ({ locale, ...(await api.listPhrases({ ...filter, cursor, limit: PHRASES_A_PAGE, signal })) }),
    [...Object.values(filter), cursor],
  );

  return (
    <section class="card stack" aria-label="Phrases">
      <div class="toolbar">
        <Select
          label="Language"
          value={locale}
          options={catalog.targetLocales.map((tag) => [tag, nameOf(tag)])}
          onChange={setLocale}
        />
        <Search label="Search" value={typed} onChange={setTyped} />
        <Choice label="Show" value={status} options={STATUSES} onChange={setStatus} />
      </div>
      <Loaded from={list}>
        {(page) => (
          <>
            <div class="row">
              <p class="muted grow" role="status">
                {countOf(page.total, 'phrase')}
                {catalog.version > page.version && '. The catalog has changed since this list was read.'}
              </p>
              <button type="button" class="quiet" onClick={list.reload}>
                Refresh
              </button>
            </div>
            {page.phrases.length > 0 ? (
              <ul class="list" aria-label="Phrases">
                {page.phrases.map((phrase) => (
                  <PhraseRow
                    key={`${page.locale} ${phrase.id}`}
                    catalog={catalog}
                    phrase={phrase}
                    locale={page.locale}
                    onSaved={onSaved}
                  />
                ))}
              </ul>
            ) : (
              <Empty title="No phrase matches">Try another filter or language.</Empty>
            )}
            <Pager {...pager(page.nextCursor)} />
          </>
        )}
      </Loaded>
    </section>
  );
}
