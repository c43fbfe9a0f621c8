import * as z from 'zod';
import { GatewayError } from '../../../core/errors.js';
import { canonicalLanguage, isSameLanguage, parseLanguage } from '../../../core/languages.js';
import { paced } from '../../../core/paced.js';
import { addTerm, checkPairCount, refuseTerm, tidy, type Dictionary } from '../../../glossaries/content.js';
import type { Row } from '../../../glossaries/files/read-csv.js';

export const pairSchema = z.object({ source_lang: z.string().max(64), target_lang: z.string().max(64) });

export const dictionarySchema = pairSchema.extend({
  entries: z.string().describe('A line for each term: the source, a tab or a comma, and the target.'),
  entries_format: z.enum(['tsv', 'csv']).default('tsv'),
});

/** A form spells a list as `dictionaries[0].entries`, or with brackets for both steps. */
export function withListedDictionaries(fields: Record<string, unknown>): Record<string, unknown> {
  const listed = new Map<string, [string, unknown][]>();
  for (const [name, value] of Object.entries(fields)) {
    const [, index, field] = /^dictionaries\[(\d+)\][.[](\w+)\]?$/.exec(name) ?? [];
    if (field && !listed.get(index!)?.push([field, value])) checkPairCount(listed.set(index!, [[field, value]]).size);
  }
  return listed.size > 0 ? { ...fields, dictionaries: [...listed.values()].map(Object.fromEntries) } : fields;
}

export function languagesOf(pair: z.infer<typeof pairSchema>): Pick<Dictionary, 'from' | 'to'> {
  return { from: parseLanguage(pair.source_lang, 'source_lang'), to: parseLanguage(pair.target_lang, 'target_lang') };
}

export async function readDictionary(given: z.infer<typeof dictionarySchema>): Promise<Dictionary> {
  const dictionary = { ...languagesOf(given), terms: new Map<string, string>() };
  const text = given.entries.replace(/^\ufeff/, '');
  const isCsv = given.entries_format === 'csv';
  for await (const { cells, place } of paced(isCsv ? await csvRows(text) : tsvRows(text))) {
    const [source, target, ...more] = cells;
    // A row of CSV may go on to name its languages, and counts only if they are the dictionary's.
    const named = more.filter(Boolean).map((tag) => (isCsv ? canonicalLanguage(tag) : undefined));
    if (target === undefined || ![0, 2].includes(named.length) || named.includes(undefined)) {
      refuseTerm(place, `of "entries" is not a source and a target with one ${isCsv ? 'comma' : 'tab'} between them.`);
    }
    const [from = dictionary.from, to = dictionary.to] = named;
    if (isSameLanguage(from, dictionary.from) && isSameLanguage(to, dictionary.to))
      addTerm(dictionary, source, target, place);
  }
  if (dictionary.terms.size === 0)
    throw new GatewayError('invalid_request', '"entries" has no terms for these languages.');
  return dictionary;
}

async function csvRows(text: string): Promise<Iterable<Row>> {
  const { filledRows } = await import('../../../glossaries/files/read-csv.js');
  return filledRows(text, { delimiter: ',', start: 0, isPadded: true });
}

/** Quotes mean nothing here. */
function* tsvRows(text: string): Generator<Row> {
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    if (line.trim()) yield { cells: line.split('\t').map(tidy), place: { name: `Line ${index + 1}`, line: index + 1 } };
  }
}
