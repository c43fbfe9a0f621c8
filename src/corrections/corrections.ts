import type { Redis } from 'ioredis';
import { GatewayError } from '../core/errors.js';
import { isSameLanguage, isWithinLanguage, parseLanguage } from '../core/languages.js';
import type { MarkedText } from '../core/marks.js';
import { paced } from '../core/paced.js';
import { inPages } from '../core/pages.js';
import { searchFor } from '../core/text-search.js';
import type { MemoryBudget } from '../redis/memory-budget.js';
import { faultOf, tidy } from './check-correction.js';
import { CorrectionStore, WRITES_PER_CALL, type Removal } from './correction-store.js';
import type { Correction, CorrectionInput, CorrectionList, CorrectionRevision } from './correction.js';
import { findSimilar } from './find-similar.js';
import { JobCorrections } from './job-corrections.js';
import { servesTarget, type LanguagePair } from './languages.js';
import type { TextPair } from './matching/spelled-out.js';
import {
  describeCorrection,
  describeRevision,
  idPrefix,
  PREFIX_LENGTH,
  type NewCorrection,
  type StoredCorrection,
} from './stored-correction.js';

export interface CorrectionQuery extends Partial<LanguagePair> {
  q?: string;
  limit: number;
  cursor?: string;
}

const IDS_PER_READ = 1000;

/** People's translations, which outrank every provider and the memory. A tenant reaches only its own. */
export class Corrections {
  /** Those who had some when this process last looked. */
  private readonly tenantsWithSome = new Set<string>();

  constructor(
    private readonly redis: Redis,
    private readonly memoryBudget: MemoryBudget,
  ) {}

  storeOf(tenant: string): CorrectionStore {
    return new CorrectionStore(this.redis, this.memoryBudget, tenant);
  }

  forJob(tenant: string): JobCorrections {
    const store = this.storeOf(tenant);
    const readLanguages = async (): Promise<LanguagePair[]> => {
      const languages = await store.languages();
      if (languages.length > 0) this.tenantsWithSome.add(tenant);
      else this.tenantsWithSome.delete(tenant);
      return languages;
    };
    return new JobCorrections(store, readLanguages, this.tenantsWithSome.has(tenant));
  }

  /** Stores none if one is not valid or is in conflict. */
  async save(tenant: string, inputs: CorrectionInput | CorrectionInput[], author?: string): Promise<Correction[]> {
    const pathOf = (index: number, field: string): string => (Array.isArray(inputs) ? `[${index}].${field}` : field);
    const checked: NewCorrection[] = [];
    for await (const [index, input] of paced([inputs].flat().entries()))
      checked.push(check({ author, ...input }, (field) => pathOf(index, field)));

    const store = this.storeOf(tenant);
    const isGuarded = checked.some(({ replaces }) => replaces !== undefined);
    const saved: Correction[] = [];
    for (const some of inPages(checked, isGuarded ? Infinity : WRITES_PER_CALL)) {
      const stored = await store.writeAll(some);
      if (typeof stored === 'number') throw conflict(pathOf(stored, 'replaces'));
      saved.push(...stored.map(describeCorrection));
    }
    return saved;
  }

  async list(tenant: string, { q, limit, cursor, ...filter }: CorrectionQuery): Promise<CorrectionList> {
    const languages = await this.storeOf(tenant).languages();
    const pairs = narrow(languages, filter);
    const matches = searchFor(q);
    const page = { total: pairs.reduce((sum, { count }) => sum + count, 0), languages };
    const corrections: Correction[] = [];
    let last: string | undefined;
    for await (const some of this.scan(tenant, pairs, 'newest first', cursor)) {
      for (const { position, correction } of some) {
        if (!matches(correction.source) && !matches(correction.target)) continue;
        if (corrections.length === limit) return { corrections, cursor: last!, ...page };
        corrections.push(describeCorrection(correction));
        last = position;
      }
    }
    return { corrections, cursor: null, ...page };
  }

  /** The languages of all that `filter` asks for, and those corrections, the oldest first. */
  async all(
    tenant: string,
    filter: Partial<LanguagePair>,
  ): Promise<{ pairs: LanguagePair[]; pages: AsyncIterable<{ correction: StoredCorrection }[]> }> {
    const pairs = narrow(await this.storeOf(tenant).languages(), filter);
    return { pairs, pages: this.scan(tenant, pairs, 'oldest first') };
  }

  async history(tenant: string, id: string): Promise<CorrectionRevision[]> {
    const revisions = await this.storeOf(tenant).history(id);
    if (revisions.length === 0) throw notFound();
    return revisions.map(describeRevision);
  }

  async delete(tenant: string, id: string, removal: Removal): Promise<void> {
    const outcome = await this.storeOf(tenant).remove(id, removal);
    if (outcome !== 'removed') throw outcome === 'missing' ? notFound() : conflict('replaces');
  }

  /** Examples for a language model, the most alike first. */
  similar(
    tenant: string,
    from: string | undefined,
    to: string,
    texts: readonly MarkedText[],
    limit = 5,
  ): Promise<TextPair[]> {
    return findSimilar(this.storeOf(tenant), texts, from, to, limit);
  }

  private async *scan(
    tenant: string,
    pairs: readonly LanguagePair[],
    order: 'oldest first' | 'newest first',
    after?: string,
  ): AsyncGenerator<{ position: string; correction: StoredCorrection }[]> {
    const store = this.storeOf(tenant);
    const prefixes = new Set(pairs.map(idPrefix));
    while (prefixes.size > 0) {
      const all = await store.ids(order, after, IDS_PER_READ);
      const wanted = all.filter(({ id }) => prefixes.has(id.slice(0, PREFIX_LENGTH)));
      const corrections = await store.read(wanted.map(({ id }) => id));
      yield wanted.flatMap(({ position }, index) =>
        corrections[index] ? [{ position, correction: corrections[index] }] : [],
      );
      if (all.length < IDS_PER_READ) return;
      after = all.at(-1)!.position;
    }
  }
}

function check(input: CorrectionInput, pathOf: (field: string) => string): NewCorrection {
  const [from, to] = [parseLanguage(input.from, pathOf('from')), parseLanguage(input.to, pathOf('to'))];
  const texts = { source: tidy(input.source), target: tidy(input.target) };
  const fault = from === to ? { field: 'to', message: '"from" and "to" are the same language.' } : faultOf(texts);
  if (!fault) return { ...input, ...texts, from, to, note: input.note || undefined, via: 'api' };
  const field = pathOf(fault.field);
  const message = field === fault.field ? fault.message : `In "${field}": ${fault.message} None was stored.`;
  throw new GatewayError('invalid_correction', message, { field });
}

/** `to=pt` asks for every kind of Portuguese, and `to=pt-BR` for what a job into that would use. */
function narrow<Pair extends LanguagePair>(pairs: readonly Pair[], filter: Partial<LanguagePair>): Pair[] {
  const from = filter.from === undefined ? undefined : parseLanguage(filter.from, 'from');
  const to = filter.to === undefined ? undefined : parseLanguage(filter.to, 'to');
  return pairs.filter(
    (pair) =>
      (from === undefined || isSameLanguage(pair.from, from)) &&
      (to === undefined || isWithinLanguage(pair.to, to) || servesTarget(pair.to, to)),
  );
}

function conflict(field: string): GatewayError {
  const message =
    'Someone else has changed this correction meanwhile, so nothing was stored. Look at theirs, then save again.';
  return new GatewayError('correction_conflict', message, { field });
}

function notFound(): GatewayError {
  return new GatewayError('not_found', 'There is no such correction.');
}
