import type { DocumentWarning } from '../../document.js';
import type { Reason } from '../formulas/values.js';
import type { Term } from './terms.js';
import type { Refusal } from './wording.js';

const CAUSES: Record<Reason, string> = {
  characters: 'depends on its characters',
  order: 'depends on its alphabetical order',
  pattern: 'searches it for a pattern',
  made: 'compares it with text that is computed or comes from another file',
  date: 'may read it as a number or a date',
  address: 'uses it as a name or an address',
  function: 'passes it to a function whose use of text is not known',
  length: 'limits its length',
  spelling: 'compares spellings of it that spreadsheets treat differently',
  outside: 'shares it with a query, a macro or a data model',
  pivot: 'relies on the names or the order in a pivot table',
  unreadable: 'has a formula that could not be followed, and may depend on any cell',
  tangled: 'has too many dependencies to follow',
};

const REFUSALS: Record<Refusal, string> = {
  merged: 'is the same as another text, which a formula, a list or a table must tell apart from it',
  diverged: 'differs from that of an equal text, which it must go on matching',
  misread: 'would be read as a number, a pattern or an empty cell',
  condition: 'would change the outcome of a search or a validation, or not fit in a formula or a list',
  long: 'is longer than a spreadsheet allows there',
};

const MAX_NAMED = 10;

/** Texts that are not sent. */
export function leftWarnings(terms: Iterable<Term>): DocumentWarning[] {
  return warningsOf('text_left', terms, ({ left }) => left && `${left.by} ${CAUSES[left.reason]}`);
}

/** Texts whose translation could not be used. */
export function refusalWarnings(refused: ReadonlyMap<Term, Refusal>): DocumentWarning[] {
  return warningsOf('translation_unused', refused.keys(), (term) => `its translation ${REFUSALS[refused.get(term)!]}`);
}

function warningsOf(code: string, terms: Iterable<Term>, why: (term: Term) => string | undefined): DocumentWarning[] {
  const groups = new Map<string, string[]>();
  for (const term of terms) {
    const place = term.phrases.find(({ isCode }) => !isCode)?.place;
    const reason = place && why(term);
    if (!reason) continue;
    if (!groups.has(reason)) groups.set(reason, []);
    groups.get(reason)!.push(place);
  }
  return [...groups].map(([reason, places]) => {
    const message = `The text of ${listOf(places)} was left as it is, there and wherever else it stands, because ${reason}.`;
    return { code, message, section: places[0] };
  });
}

/** A word in quotes that a cell's formula shows. */
export interface Quotation {
  place: string;
  /** Set if it is shown whole, and so follows any cell that has the same text. */
  term?: Term;
}

export function quotationWarnings(quotations: readonly Quotation[]): DocumentWarning[] {
  const places = quotations.filter(({ term }) => !term?.phrases.length).map(({ place }) => place);
  if (places.length === 0) return [];
  const message = `The words in quotes in the formula of ${listOf([...new Set(places)])} were left as they are, because formulas are not sent. To have them translated, put them in a cell that the formula refers to.`;
  return [{ code: 'text_left', message, section: places[0] }];
}

function listOf(places: readonly string[]): string {
  const named = [...new Set(places.slice(0, MAX_NAMED))].join(', ');
  return places.length > MAX_NAMED ? `${named} and ${places.length - MAX_NAMED} more places` : named;
}
