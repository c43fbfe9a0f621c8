import { useLayoutEffect } from 'preact/hooks';

const QUESTION = 'You have text that is not saved. Discard it?';

/** `place`: any change of the address removes the text. `tab`: it lasts until the tab is reloaded or closed. */
type Lifetime = 'place' | 'tab';

const unsaved = new Set<{ lasts: Lifetime }>();

addEventListener('beforeunload', (event) => {
  if (unsaved.size > 0) event.preventDefault();
});

/** While `isUnsaved`, the user is asked before a link, Back, a filter or a reload takes their text away. */
export function useUnsaved(isUnsaved: boolean, lasts: Lifetime = 'place'): void {
  useLayoutEffect(() => {
    if (!isUnsaved) return;
    const text = { lasts };
    unsaved.add(text);
    return () => void unsaved.delete(text);
  }, [isUnsaved, lasts]);
}

export function hasUnsaved(ending: Lifetime): boolean {
  return [...unsaved].some(({ lasts }) => ending === 'tab' || lasts === 'place');
}

/** Asks, if any text is unsaved. Call it before anything else that removes editors, such as a Refresh button. */
export function mayDiscard(ending: Lifetime = 'place'): boolean {
  return !hasUnsaved(ending) || confirmDiscard();
}

/** Asks about one editor's text. */
export function confirmDiscard(): boolean {
  return confirm(QUESTION);
}
