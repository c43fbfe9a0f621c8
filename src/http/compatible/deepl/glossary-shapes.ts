import * as z from 'zod';
import type { Content, Dictionary } from '../../../glossaries/content.js';
import type { GlossarySummary, PairSummary } from '../../../glossaries/schemas.js';
import { pairSchema } from './glossary-entries.js';
import { glossaryCodeOf } from './language-codes.js';

type Pair = Pick<Dictionary, 'from' | 'to'>;

const headSchema = z.object({
  glossary_id: z.string().describe("The glossary's name in the gateway's own API."),
  name: z.string(),
  creation_time: z.iso.datetime(),
});
export const dictionaryInfoSchema = pairSchema.extend({ entry_count: z.int() });
export const v2InfoSchema = headSchema.extend({ ready: z.literal(true), ...dictionaryInfoSchema.shape });
export const v3InfoSchema = headSchema.extend({ dictionaries: z.array(dictionaryInfoSchema) });

function headOf({ name, title = name, createdAt }: GlossarySummary): z.infer<typeof headSchema> {
  return { glossary_id: name, name: title, creation_time: createdAt };
}

export function codesOf({ from, to }: Pair): z.infer<typeof pairSchema> {
  return { source_lang: glossaryCodeOf(from), target_lang: glossaryCodeOf(to) };
}

export function dictionaryInfoOf(pair: PairSummary): z.infer<typeof dictionaryInfoSchema> {
  return { ...codesOf(pair), entry_count: pair.count };
}

/** For a glossary with one pair of languages, which is all that version 2 knows. */
export function v2InfoOf(summary: GlossarySummary): z.infer<typeof v2InfoSchema> {
  return { ...headOf(summary), ready: true, ...dictionaryInfoOf(summary.pairs[0]!) };
}

export function v3InfoOf(summary: GlossarySummary): z.infer<typeof v3InfoSchema> {
  return { ...headOf(summary), dictionaries: summary.pairs.map(dictionaryInfoOf) };
}

export function isSamePair(one: Pair, other: Pair): boolean {
  return glossaryCodeOf(one.from) === glossaryCodeOf(other.from) && glossaryCodeOf(one.to) === glossaryCodeOf(other.to);
}

/** The source language that is shown first is always one that has terms, if any has. */
export function withDictionaries(content: Content, dictionaries: Dictionary[]): Content {
  const first = dictionaries.find(({ from }) => from === content.from) ?? dictionaries[0];
  return { ...content, from: first?.from ?? content.from, dictionaries };
}

/** Each of `added` takes the place of the dictionary for its languages, or has its terms merged into that. */
export function withAdded(content: Content, added: Dictionary[], how: 'replace' | 'merge'): Content {
  const dictionaries = [...content.dictionaries];
  for (const dictionary of added) {
    const at = dictionaries.findIndex((each) => isSamePair(each, dictionary));
    const earlier = dictionaries[at];
    if (!earlier) dictionaries.push(dictionary);
    else
      dictionaries[at] = {
        ...earlier,
        terms: new Map([...(how === 'merge' ? earlier.terms : []), ...dictionary.terms]),
      };
  }
  return withDictionaries(content, dictionaries);
}
