import * as z from 'zod';
import { GatewayError } from '../../core/errors.js';
import { groupBy } from '../../core/group-by.js';
import { parseLanguage } from '../../core/languages.js';
import { paced } from '../../core/paced.js';
import { validate } from '../../core/validate.js';
import { addTerm, checkPairCount, cleanTerm, type Content, type Dictionary } from '../content.js';
import type { StoredGlossary } from '../glossary-store.js';
import { inputSchema, type Glossary } from '../schemas.js';

const isObject = (value: unknown): boolean => typeof value === 'object' && value !== null && !Array.isArray(value);
const byTarget = z.record(z.string().max(64), z.custom<object>(isObject, 'expected object'));

/** The terms themselves are checked later, with breaks for other requests. */
const outlineSchema = inputSchema.extend({
  terms: byTarget.optional(),
  otherSources: z.record(z.string().max(64), byTarget).optional(),
});

export async function readJsonGlossary(body: unknown): Promise<Content> {
  const { title, terms, keep, otherSources = {}, ...input } = validate(outlineSchema, body);
  if (!terms && !keep) {
    throw new GatewayError('invalid_request', 'A glossary needs "terms" or "keep".', { field: 'terms' });
  }
  const from = input.from ? parseLanguage(input.from, 'from') : undefined;
  if (from === undefined && Object.keys(terms ?? {}).length > 0) {
    throw new GatewayError('invalid_request', '"from" is missing: name the language of the source terms.', {
      field: 'from',
    });
  }

  const dictionaries = new Map<string, Dictionary>();
  async function read(source: string, lists: Record<string, object>, path: string): Promise<void> {
    for (const [tag, list] of Object.entries(lists)) {
      const to = parseLanguage(tag, path);
      const dictionary = dictionaries.get(`${source} ${to}`) ?? { from: source, to, terms: new Map() };
      checkPairCount(dictionaries.set(`${source} ${to}`, dictionary).size);
      const place = { name: `"${path}.${tag}"`, field: `${path}.${tag}` };
      for await (const [term, target] of paced(Object.entries(list))) addTerm(dictionary, term, target, place);
    }
  }
  await read(from!, terms ?? {}, 'terms');
  for (const [tag, lists] of Object.entries(otherSources)) {
    await read(parseLanguage(tag, 'otherSources'), lists, `otherSources.${tag}`);
  }
  const kept = new Set(keep?.map((term) => cleanTerm(term, { name: '"keep"', field: 'keep' })));
  return { title, from, dictionaries: [...dictionaries.values()], keep: [...kept] };
}

/** The text of a `Glossary` in slices, since a large one takes long to write. */
export function* writeJsonGlossary({ summary, content }: StoredGlossary): Generator<string> {
  const { name, title, from, revision, createdAt, updatedAt } = summary;
  const head: Omit<Glossary, 'terms'> = { name, title, from, revision, createdAt, updatedAt, keep: content.keep };
  const bySource = groupBy(content.dictionaries, (dictionary) => dictionary.from);
  const writeTargets = (dictionaries: Dictionary[] = []): Iterable<string> =>
    writeObject(
      dictionaries.map(({ to, terms }) => [to, terms]),
      (terms) => writeObject(terms, (target) => [JSON.stringify(target)]),
    );

  yield `${JSON.stringify(head).slice(0, -1)},"terms":`;
  yield* writeTargets(bySource.get(from!));
  bySource.delete(from!);
  if (bySource.size > 0) {
    yield ',"otherSources":';
    yield* writeObject(bySource, writeTargets);
  }
  yield '}';
}

function* writeObject<Value>(
  members: Iterable<[string, Value]>,
  write: (value: Value) => Iterable<string>,
): Generator<string> {
  let separator = '';
  yield '{';
  for (const [key, value] of members) {
    yield `${separator}${JSON.stringify(key)}:`;
    yield* write(value);
    separator = ',';
  }
  yield '}';
}
