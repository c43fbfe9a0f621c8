import { useEffect, useState } from 'preact/hooks';
import { mayDiscard } from './unsaved.js';

/** The console's pages as an address names them, in the order of its menu. */
export const SECTIONS = ['translate', 'jobs', 'corrections', 'glossaries', 'catalogs', 'usage'] as const;
export type Section = (typeof SECTIONS)[number];

/** A page's filters, language and the like, by name. One that is not set is left out of the address. */
export type Params<Name extends string = string> = Partial<Record<Name, string>>;

/** What the address says, as in `#catalogs=shop&locale=es`. */
export interface Place {
  section: string;
  /** Such as a job's id or a catalog's name. */
  id?: string;
  params: Params;
}

/** What the browser keeps with each entry of the tab's history, through a reload too. */
interface Entry {
  index: number;
  /** The cursors of a list's earlier pages, which would make the address too long. */
  trail?: string[];
}

interface Move {
  /** Takes the place of the present entry, so that Back skips it. */
  replace?: boolean;
  /** For a change that leaves every editor on the page as it is. */
  keepsText?: boolean;
  trail?: string[];
}

let entry = (history.state as Entry | null) ?? { index: 0 };
let place = readPlace();
const listeners = new Set<(place: Place) => void>();

history.replaceState(entry, '');

// Links, Back and Forward. The browser has already moved, so a user who chooses to stay is taken back.
addEventListener('popstate', () => {
  const reached = history.state as Entry | null;
  if (addressOf(readPlace()) === addressOf(place)) return arrive(reached ?? entry);
  const next = reached ?? { index: entry.index + 1 };
  history.replaceState(next, '');
  if (mayDiscard()) arrive(next);
  else history.go(entry.index - next.index);
});

function arrive(next: Entry): void {
  entry = next;
  history.replaceState(entry, '');
  place = readPlace();
  for (const listener of listeners) listener(place);
}

function readPlace(): Place {
  const [[section = '', id] = [], ...params] = new URLSearchParams(location.hash.slice(1));
  return { section, id: id || undefined, params: Object.fromEntries(params) };
}

function addressOf({ section, id, params }: Place): string {
  const given = Object.entries(params).filter((pair): pair is [string, string] => Boolean(pair[1]));
  return `#${new URLSearchParams([[section, id ?? ''], ...given]).toString().replace(/^([^=]*)=(?=&|$)/, '$1')}`;
}

export function linkTo(section: Section, id?: string, params: Params = {}): string {
  return addressOf({ section, id, params });
}

/** Goes to an address from `linkTo`. False if the user chose to stay with text that is not saved. */
export function navigate(address: string, { replace, keepsText, trail }: Move = {}): boolean {
  if (address === addressOf(place)) return true;
  if (!keepsText && !mayDiscard()) return false;
  history[replace ? 'replaceState' : 'pushState'](null, '', address);
  arrive({ index: entry.index + (replace ? 0 : 1), trail });
  return true;
}

export function usePlace(): Place {
  const [, setPlace] = useState(place);
  useEffect(() => {
    listeners.add(setPlace);
    setPlace(place);
    return () => void listeners.delete(setPlace);
  }, []);
  return place;
}

/** Changes some of the page's params. A list starts again from its first page. */
export function setParams(change: Params, move?: Move): boolean {
  const params = { ...place.params, page: undefined, cursor: undefined, ...change };
  return navigate(addressOf({ ...place, params }), move);
}

/** Changes params that only note where the user is, so the page, its editors and Back stay as they are. */
export function noteParams(change: Params): void {
  const params = { ...place.params, ...change };
  navigate(addressOf({ ...place, params }), { replace: true, keepsText: true, trail: entry.trail });
}

/** The page's params. Anyone can edit an address, so check each with `oneOf` or leave that to the gateway. */
export function useParams<Name extends string>(): Params<Name> {
  return usePlace().params;
}

export function oneOf<Value extends string>(
  param: string | undefined,
  values: readonly (Value | undefined)[],
): Value | undefined {
  return values.find((value) => value === param);
}

export interface Paging {
  summary: string;
  onPrevious: (() => void) | undefined;
  onNext: (() => void) | undefined;
}

/** Pages through a list by its cursors. `pager` gives the props of a `Pager`. */
export function usePaging(): { cursor?: string; pager: (next: string | null) => Paging } {
  const { cursor, page } = useParams<'cursor' | 'page'>();
  const number = (cursor && Number(page)) || 1;
  const { trail = [] } = entry;
  const open = (to: number, cursors: string[]): boolean =>
    setParams(cursors.length > 0 ? { page: String(to), cursor: cursors.at(-1) } : {}, { trail: cursors.slice(0, -1) });
  return {
    cursor,
    pager: (next) => ({
      summary: `Page ${number}`,
      // An address that was copied has no trail, and goes back to the first page.
      onPrevious: cursor ? () => open(number - 1, trail) : undefined,
      onNext:
        next === null || next === cursor
          ? undefined
          : () => open(number + 1, [...trail, ...(cursor ? [cursor] : []), next]),
    }),
  };
}
