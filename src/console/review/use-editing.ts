import type { RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { mayDiscard } from '../unsaved.js';

export interface Editing {
  /** The row whose editor is open. */
  id: string | undefined;
  open: (id: string) => void;
  /** Closes the editor, and gives the focus to its row or opens the next row's. */
  close: (next?: string) => void;
  /** For the list. Each row has `data-row` with its id, and a button with `data-edit`. */
  list: { ref: RefObject<HTMLUListElement | null>; onKeyDown: (event: KeyboardEvent) => void };
}

/** One editor at a time in a list, and the arrow keys between its rows. A new `page` closes the editor. */
export function useEditing(page: string): Editing {
  const [state, setState] = useState<{ page: string; id?: string; left?: string }>({ page });
  if (state.page !== page) setState({ page });
  const ref = useRef<HTMLUListElement>(null);
  const focusRow = (row: Element | null | undefined): void => row?.querySelector<HTMLElement>('[data-edit]')?.focus();

  useLayoutEffect(() => {
    if (state.left) focusRow(ref.current?.querySelector(`[data-row="${CSS.escape(state.left)}"]`));
  }, [state]);

  function onKeyDown(event: KeyboardEvent): void {
    const target = event.target as Element;
    if (!['ArrowDown', 'ArrowUp'].includes(event.key) || target.closest('form')) return;
    event.preventDefault();
    focusRow(
      target.closest('[data-row]')?.[event.key === 'ArrowDown' ? 'nextElementSibling' : 'previousElementSibling'],
    );
  }

  return {
    id: state.page === page ? state.id : undefined,
    open: (id) => mayDiscard() && setState({ page, id }),
    close: (next) => setState((last) => (next ? { page: last.page, id: next } : { page: last.page, left: last.id })),
    list: { ref, onKeyDown },
  };
}
