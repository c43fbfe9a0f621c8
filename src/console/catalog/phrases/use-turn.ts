import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { noteParams, useParams, type Paging } from '../../navigation.js';
import { useDebounced } from '../../ui/requests.js';
import type { Visit } from './phrase-row.js';
import type { Page } from './use-page.js';

interface Turn {
  visit: Visit | undefined;
  /** Goes from a row to its neighbour, which may be on another page. */
  move: (from: string, step: 1 | -1, edits: boolean) => void;
  /** Keeps the row in the address, so that a reload or a copied link comes back to it. */
  remember: (id: string) => void;
}

/** Which phrase a reviewer has come to. */
export function useTurn(page: Page | undefined, pager: Paging | undefined): Turn {
  const { phrase: bookmark } = useParams<'phrase'>();
  const [visit, setVisit] = useState<Visit & { key: string }>();
  const [reached, remember] = useState<string>();
  const arrival = useRef<(page: Page) => Visit | undefined>(({ rows }) => {
    // The phrase itself may no longer match the filter.
    const row = bookmark === undefined ? undefined : (rows.find(({ id }) => id >= bookmark) ?? rows.at(-1));
    return row && { id: row.id, edits: false };
  });

  useLayoutEffect(() => {
    if (!page) return;
    const first = arrival.current(page);
    arrival.current = () => undefined;
    setVisit(first && { ...first, key: page.key });
  }, [page?.key]);

  const settled = useDebounced(reached);
  useEffect(() => {
    if (settled !== undefined) noteParams({ phrase: settled });
  }, [settled]);

  function move(from: string, step: 1 | -1, edits: boolean): void {
    const { rows, key } = page!;
    const next = rows[rows.findIndex(({ id }) => id === from) + step];
    if (next) return setVisit({ id: next.id, edits, key });
    const turnPage = step === 1 ? pager?.onNext : pager?.onPrevious;
    const address = location.hash;
    turnPage?.();
    if (location.hash === address) return;
    arrival.current = (turned) => {
      const row = turned.rows.at(step === 1 ? 0 : -1);
      return row && { id: row.id, edits };
    };
  }

  return { visit: visit?.key === page?.key ? visit : undefined, move, remember };
}
