import { stringify } from 'csv-stringify/sync';
import { GatewayError } from '../../core/errors.js';
import type { Content } from '../content.js';
import { guardCell } from './cell-guard.js';

/** A column for each language, in slices. The byte order mark tells Excel that the file is UTF-8. */
export function* writeCsvGlossary(content: Content, from = content.from): Generator<string> {
  const dictionaries = content.dictionaries.filter((each) => each.from === from);
  if (dictionaries.length === 0 && from !== content.from) {
    throw new GatewayError('not_found', `The glossary has no terms for texts in ${from}.`, { field: 'from' });
  }
  const kept = new Set(content.keep);
  const write = (cells: string[]): string => stringify([cells], { record_delimiter: 'windows', quoted_match: /[;|]/ });
  yield `\ufeff${write([from ?? 'term', ...dictionaries.map(({ to }) => to), 'keep'])}`;
  const written = new Set<string>();
  for (const sources of [...dictionaries.map(({ terms }) => terms.keys()), kept]) {
    for (const source of sources) {
      if (written.has(source)) continue;
      written.add(source);
      const cells = [source, ...dictionaries.map(({ terms }) => terms.get(source) ?? '')];
      yield write([...cells.map(guardCell), kept.has(source) ? 'yes' : '']);
    }
  }
}
