import type { Redis } from 'ioredis';
import { inPages } from '../core/pages.js';
import { tenantKey } from '../redis/keys.js';
import type { MemoryBudget } from '../redis/memory-budget.js';
import { scriptsIn } from '../redis/script.js';
import { noteArguments } from './changed-texts.js';
import type { LanguagePair } from './languages.js';
import type { CorrectionIndex } from './matching/find-corrections.js';
import { indexEntries } from './matching/fingerprint.js';
import { filingKeys } from './matching/similarity.js';
import { readRevision, writeArguments, type NewCorrection, type StoredCorrection } from './stored-correction.js';

export type WriteOutcome = 'added' | 'changed' | 'unchanged' | 'conflict' | 'outdated';
type RemovalOutcome = 'removed' | 'missing' | 'conflict';

export interface Removal {
  replaces?: number;
  author?: string;
  /** Its history goes too. */
  erase?: boolean;
}

// A command holds up all of Redis while it runs.
export const WRITES_PER_CALL = 200;
const FIELDS_PER_CALL = 2000;
/** What Redis spends on a correction besides its texts. */
const OVERHEAD_BYTES = 600;

const load = scriptsIn(new URL('./lua/', import.meta.url));
const WRITE = load<[WriteOutcome, revision?: string][]>('write');
const REMOVE = load<RemovalOutcome>('remove');
const READ_LANGUAGES = load<string[]>('read-languages');

/** One tenant's corrections in Redis. lua/corrections.lua lists the keys. */
export class CorrectionStore implements CorrectionIndex {
  private readonly prefix: string;

  constructor(
    private readonly redis: Redis,
    private readonly memoryBudget: MemoryBudget,
    private readonly tenant: string,
  ) {
    this.prefix = tenantKey(tenant, 'corrections');
  }

  async languages(): Promise<(LanguagePair & { count: number })[]> {
    return [...inPages(await READ_LANGUAGES.run(this.redis, this.prefix), 2)].map(([pair, count]) => {
      const [from, to] = pair!.split(' ') as [string, string];
      return { from, to, count: Number(count) };
    });
  }

  /** Stores them all and gives them, or else stores none and gives the index of one that is in conflict. */
  async writeAll(corrections: readonly NewCorrection[]): Promise<StoredCorrection[] | number> {
    const { ids, replies } = await this.write(corrections, true);
    const conflict = replies.findIndex(([outcome]) => outcome === 'conflict');
    return conflict >= 0 ? conflict : replies.map(([, revision], index) => readRevision(ids[index]!, revision!));
  }

  /** Stores those that it can. */
  async writeEach(corrections: readonly NewCorrection[]): Promise<WriteOutcome[]> {
    return (await this.write(corrections, false)).replies.map(([outcome]) => outcome);
  }

  async remove(id: string, { replaces, author, erase }: Removal): Promise<RemovalOutcome> {
    const [old] = await this.read([id]);
    const indexed = old ? indexEntries(id, old, old.to).map(([field]) => field) : [];
    const filed = old ? filingKeys(old.source, old.to) : [];
    const removal = erase ? '' : JSON.stringify({ author, via: 'api' });
    const lists = [indexed.join(' '), filed.join(' ')];
    return REMOVE.run(this.redis, this.prefix, noteArguments(this.tenant), id, replaces ?? '', removal, lists);
  }

  async read(ids: string[]): Promise<(StoredCorrection | undefined)[]> {
    const revisions = await this.readFields('entries', ids);
    return revisions.map((revision, index) => (revision === null ? undefined : readRevision(ids[index]!, revision)));
  }

  /** The latest first, the present one included. */
  async history(id: string): Promise<StoredCorrection[]> {
    const replies = await this.redis
      .multi()
      .hget(`${this.prefix}:entries`, id)
      .hget(`${this.prefix}:history`, id)
      .exec();
    const lines = replies!.flatMap(([, revisions]) => (revisions as string | null)?.split('\n') ?? []);
    return lines.map((revision) => readRevision(id, revision));
  }

  /** Ids in the order of their last change, each with its position in that order, from the one beyond `after`. */
  async ids(
    order: 'oldest first' | 'newest first',
    after: string | undefined,
    limit: number,
  ): Promise<{ id: string; position: string }[]> {
    const key = `${this.prefix}:order`;
    const flat = await (order === 'oldest first'
      ? this.redis.zrangebyscore(key, `(${after ?? '-inf'}`, '+inf', 'WITHSCORES', 'LIMIT', 0, limit)
      : this.redis.zrevrangebyscore(key, `(${after ?? '+inf'}`, '-inf', 'WITHSCORES', 'LIMIT', 0, limit));
    return [...inPages(flat, 2)].map(([id, position]) => ({ id: id!, position: position! }));
  }

  lookUp(fingerprints: string[]): Promise<(string | null)[]> {
    return this.readFields('index', fingerprints);
  }

  /** The ids that are filed under each key, with spaces between them. */
  filedUnder(keys: string[]): Promise<(string | null)[]> {
    return this.readFields('similar', keys);
  }

  private async write(
    corrections: readonly NewCorrection[],
    isAllOrNone: boolean,
  ): Promise<{ ids: string[]; replies: [WriteOutcome, string?][] }> {
    const all = corrections.map(writeArguments);
    const flat = all.flat();
    const bytes = flat.reduce<number>((sum, value) => sum + String(value).length, all.length * OVERHEAD_BYTES);
    await this.memoryBudget.require(this.tenant, bytes);
    const replies = await WRITE.run(this.redis, this.prefix, noteArguments(this.tenant), Number(isAllOrNone), flat);
    return { ids: all.map(([id]) => id as string), replies };
  }

  private async readFields(name: string, fields: string[]): Promise<(string | null)[]> {
    const values: (string | null)[] = [];
    for (const some of inPages(fields, FIELDS_PER_CALL))
      values.push(...(await this.redis.hmget(`${this.prefix}:${name}`, ...some)));
    return values;
  }
}
