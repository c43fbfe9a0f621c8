import { proseOf, type MarkedText } from './marks.js';
import { searchForm } from './search-form.js';

/** Tells whether a reader would find `query` in a text, whatever marks stand in it. */
export function searchFor(query = ''): (text: MarkedText) => boolean {
  const wanted = searchForm(query.trim());
  return (text) => wanted === '' || searchForm(proseOf(text)).includes(wanted);
}
