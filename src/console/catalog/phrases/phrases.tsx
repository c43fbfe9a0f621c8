import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import type { CatalogStatus, PhraseFilter } from 'transplice/client';
import { oneOf, setParams, usePaging, useParams } from '../../navigation.js';
import { useClient } from '../../session.js';
import { Choice, Pager, ParamSearch, Select, type Option } from '../../ui/controls.js';
import { Empty, Loaded } from '../../ui/feedback.js';
import { countOf, nameOf } from '../../ui/wording.js';
import { PhraseRow } from './phrase-row.js';
import { useLocale } from './use-locale.js';
import { usePage } from './use-page.js';
import { useTurn } from './use-turn.js';

const STATUSES: Option<PhraseFilter['status']>[] = [
  [undefined, 'All'],
  ['missing', 'Missing'],
  ['stale', 'Stale'],
  ['doubtful', 'Doubtful'],
  ['machine', 'Machine'],
  ['person', 'Person'],
];

export function Phrases({ catalog, onChanged }: { catalog: CatalogStatus; onChanged: () => void }): VNode {
  const api = useClient().catalog(catalog.name);
  const params = useParams<'status' | 'q'>();
  const locale = useLocale(catalog);
  const status = oneOf(
    params.status,
    STATUSES.map(([name]) => name),
  );
  const { cursor, pager } = usePaging();
  const list = usePage(api, { locale, status, q: params.q, cursor }, catalog.version);
  const page = list.value;
  const paging = page && pager(page.nextCursor);
  const { visit, move, remember } = useTurn(page, paging);
  const section = useRef<HTMLElement>(null);
  // A new page is read from its top.
  useLayoutEffect(() => {
    if (section.current && section.current.getBoundingClientRect().top < 0) section.current.scrollIntoView();
  }, [page?.key]);
  // The coverage must not stay behind the rows.
  useEffect(() => {
    if (page && page.version > catalog.version) onChanged();
  }, [page?.version]);

  if (catalog.phrases === 0 && !page?.rows.length)
    return <Empty title="No phrases yet">Choose Import to bring in your locale files, or Add phrase.</Empty>;
  return (
    <section ref={section} class="card stack" aria-label="Phrases">
      <div class="toolbar">
        {locale !== undefined && (
          <Select
            label="Language"
            value={locale}
            options={[...new Set([...catalog.targetLocales, locale])].map((tag) => [tag, nameOf(tag)])}
            onChange={(tag) => setParams({ locale: tag })}
          />
        )}
        <ParamSearch name="q" label="Search" />
        {locale !== undefined && (
          <Choice label="Show" value={status} options={STATUSES} onChange={(name) => setParams({ status: name })} />
        )}
      </div>
      <Loaded from={list}>
        {({ key, rows, total, locale: listedLocale }) => (
          <>
            <div class="row muted">
              <p class="grow" role="status">
                {countOf(total, 'phrase')}
              </p>
              <p class="keys">
                <kbd>↑</kbd> <kbd>↓</kbd> move · <kbd>Enter</kbd> edit · <kbd>Ctrl+Enter</kbd> save ·{' '}
                <kbd>Ctrl+Shift+Enter</kbd> save and next · <kbd>Alt+↓</kbd> skip
              </p>
            </div>
            {rows.length > 0 ? (
              // Nothing can be typed into a page that is about to be replaced.
              <ul key={key} class="list" aria-label="Phrases" inert={list.loading}>
                {rows.map((row) => (
                  <PhraseRow
                    key={row.id}
                    catalog={catalog}
                    listed={row}
                    locale={listedLocale}
                    visit={visit?.id === row.id ? visit : undefined}
                    onFocus={() => remember(row.id)}
                    onMove={(step, edits) => move(row.id, step, edits)}
                    onChanged={onChanged}
                  />
                ))}
              </ul>
            ) : (
              <Empty title="No phrase matches">Try another filter or language.</Empty>
            )}
            <Pager {...paging!} />
          </>
        )}
      </Loaded>
    </section>
  );
}
