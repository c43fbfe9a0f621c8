import type { Redis } from 'ioredis';
import { GatewayError } from '../core/errors.js';
import { paced } from '../core/paced.js';
import { digest, tenantKey } from '../redis/keys.js';
import type { MemoryBudget } from '../redis/memory-budget.js';
import { scriptsIn } from '../redis/script.js';
import { checkCount, checkLimits, MAX_GLOSSARY_BYTES, type Content } from './content.js';
import { decodeList, encodeLines, linesOf, type EncodedList } from './encoding.js';
import type { GlossarySummary } from './schemas.js';

const MAX_GLOSSARIES = 1000;
const MAX_READ_ATTEMPTS = 20;

const WRITE = scriptsIn(new URL('./lua/', import.meta.url))<'written' | 'changed' | 'full'>('write');

export interface GlossaryRef {
  tenant: string;
  name: string;
}

export interface StoredGlossary {
  summary: GlossarySummary;
  content: Content;
}

/**
 * A tenant's glossaries in Redis. One hash has a small summary of each. A glossary's own hash has its lists of terms by
 * their revisions, so that a job reads only the lists that it needs, and a process may keep what it has read.
 */
export class GlossaryStore {
  constructor(
    private readonly redis: Redis,
    private readonly memoryBudget: MemoryBudget,
  ) {}

  /** In order of name. */
  async list(tenant: string): Promise<GlossarySummary[]> {
    const summaries = (await this.redis.hvals(summariesKey(tenant))).map(parseSummary);
    return summaries.sort((one, other) => (one.name < other.name ? -1 : 1));
  }

  async summaries(tenant: string, names: readonly string[]): Promise<(GlossarySummary | undefined)[]> {
    const stored = names.length > 0 ? await this.redis.hmget(summariesKey(tenant), ...names) : [];
    return stored.map((summary) => (summary === null ? undefined : parseSummary(summary)));
  }

  /** Undefined if the glossary has been changed since it had this list. */
  async terms(ref: GlossaryRef, revision: string): Promise<Map<string, string> | undefined> {
    const text = await this.redis.hget(listsKey(ref), revision);
    return text === null ? undefined : decodeList(text);
  }

  async read(ref: GlossaryRef, attempt = 1): Promise<StoredGlossary | undefined> {
    const [summary] = await this.summaries(ref.tenant, [ref.name]);
    if (!summary) return undefined;
    const lists: Map<string, string>[] = [];
    for (const { revision } of [...summary.pairs, summary.kept]) {
      const terms = await this.terms(ref, revision);
      if (!terms) return this.read(ref, nextAttempt(attempt));
      lists.push(terms);
    }
    const dictionaries = summary.pairs.map(({ from, to }, index) => ({ from, to, terms: lists[index]! }));
    const keep = [...lists.at(-1)!.keys()];
    return { summary, content: { title: summary.title, from: summary.from ?? undefined, dictionaries, keep } };
  }

  /** Replaces `earlier`. Gives undefined, and does nothing, if that is no longer what is stored. */
  async write(ref: GlossaryRef, content: Content, earlier?: GlossarySummary): Promise<GlossarySummary | undefined> {
    checkLimits(content);
    const lists: EncodedList[] = [];
    for await (const { terms } of paced(content.dictionaries)) lists.push(encodeLines(linesOf(terms)));
    lists.push(encodeLines(content.keep));
    const bytes = lists.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0);
    checkCount(bytes, MAX_GLOSSARY_BYTES, 'bytes');
    await this.memoryBudget.require(ref.tenant, bytes);
    const summary = summarize(ref.name, content, lists, earlier);
    return (await this.swap(ref, earlier, summary, lists)) ? summary : undefined;
  }

  /** False if `earlier` is no longer what is stored. */
  delete(ref: GlossaryRef, earlier: GlossarySummary): Promise<boolean> {
    return this.swap(ref, earlier, undefined, []);
  }

  private async swap(
    ref: GlossaryRef,
    earlier: GlossarySummary | undefined,
    summary: GlossarySummary | undefined,
    lists: EncodedList[],
  ): Promise<boolean> {
    const outcome = await WRITE.run(
      this.redis,
      [summariesKey(ref.tenant), listsKey(ref), ref.name, writeSummary(earlier), MAX_GLOSSARIES, writeSummary(summary)],
      lists.flatMap(({ revision, text }) => [revision, text]),
    );
    if (outcome !== 'full') return outcome === 'written';
    throw new GatewayError(
      'glossary_conflict',
      `You have ${MAX_GLOSSARIES} glossaries, which is the most. Delete one.`,
    );
  }
}

/** A reader starts again when a glossary changes under it, but not for ever. */
export function nextAttempt(attempt: number): number {
  if (attempt < MAX_READ_ATTEMPTS) return attempt + 1;
  throw new GatewayError('overloaded', 'The glossary keeps changing while it is read. Try again.', {
    retryAfterSeconds: 1,
  });
}

function summariesKey(tenant: string): string {
  return tenantKey(tenant, 'glossaries');
}

function listsKey({ tenant, name }: GlossaryRef): string {
  return tenantKey(tenant, 'glossaries', digest(name));
}

function parseSummary(stored: string): GlossarySummary {
  return JSON.parse(stored) as GlossarySummary;
}

function writeSummary(summary: GlossarySummary | undefined): string {
  return summary ? JSON.stringify(summary) : '';
}

/** `lists` has each dictionary's, and then the terms to keep. */
function summarize(name: string, content: Content, lists: EncodedList[], earlier?: GlossarySummary): GlossarySummary {
  const figures = lists.map(({ count, revision }) => ({ count, revision }));
  const described = {
    title: content.title,
    from: content.from ?? null,
    pairs: content.dictionaries.map(({ from, to }, index) => ({ from, to, ...figures[index]! })),
    kept: figures.at(-1)!,
  };
  const revision = digest(JSON.stringify(described));
  const now = new Date().toISOString();
  const updatedAt = revision === earlier?.revision ? earlier.updatedAt : now;
  return { name, ...described, revision, createdAt: earlier?.createdAt ?? now, updatedAt };
}
