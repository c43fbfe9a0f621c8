import { useEffect, useRef } from 'preact/hooks';
import type { Catalog, PhraseFilter } from 'transplice/client';
import { useResource, type Resource } from '../../ui/requests.js';
import { readAgain, type Row } from './row.js';

const PHRASES_A_PAGE = 50;
const CATCH_UP_MS = 300;

export interface Page {
  /** Equal for as long as the same filter and place are shown. */
  key: string;
  locale: string | undefined;
  rows: Row[];
  total: number;
  nextCursor: string | null;
  version: number;
}

/**
 * A page of phrases that follows the catalog to `version`. Rows change and new ones arrive, but none leaves, so that
 * nobody loses their place, or an editor, when a phrase stops matching the filter.
 */
export function usePage(api: Catalog, filter: PhraseFilter, version: number): Resource<Page> {
  const key = JSON.stringify(filter);
  const { locale } = filter;
  const wanted = useRef(version);
  wanted.current = version;
  const shown = useRef<Page>(undefined);
  const reads = useRef(0);

  async function read(signal: AbortSignal): Promise<Page> {
    const { phrases, ...list } = await api.listPhrases({ ...filter, limit: PHRASES_A_PAGE, signal });
    const earlier = shown.current?.key === key ? shown.current : undefined;
    // The page's end never moves on, or it would grow with each phrase that is dealt with.
    const [nextCursor = null] = [earlier?.nextCursor, list.nextCursor].filter(Boolean).sort();
    const matching = phrases
      .filter(({ id }) => nextCursor === null || id <= nextCursor)
      .map((phrase) => ({ ...phrase, readAt: list.version }));
    const others = earlier?.rows.filter(({ id }) => !matching.some((row) => row.id === id)) ?? [];
    const rows = [...matching, ...(await readAgain(api, others, { locale, signal }))];
    return { ...list, key, locale, nextCursor, rows: rows.sort((one, other) => (one.id < other.id ? -1 : 1)) };
  }

  const page = useResource(
    (signal) => {
      reads.current++;
      return read(signal).finally(() => reads.current--);
    },
    [key],
    (value) => (value.version < wanted.current ? CATCH_UP_MS : undefined),
  );
  shown.current = page.value;
  // A read under way is left to end, or on a slow line a busy catalog would never be shown.
  useEffect(() => {
    if (reads.current === 0 && page.value && page.value.version !== version) page.reload();
  }, [version]);
  return page;
}
