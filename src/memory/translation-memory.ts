import type { Redis } from 'ioredis';
import pMap from 'p-map';
import { Claimed } from '../pipeline/recall.js';
import { tenantKey } from '../redis/keys.js';
import { scriptsIn } from '../redis/script.js';
import { bytesOf, nameOf, nonceOf, seal, secretOf, unseal } from './sealing.js';

export interface MemorySettings {
  /** An entry is forgotten this long after its last use. */
  days: number;
  /** For all tenants together. Past it, the one that holds most loses its least recently used entries. */
  maxBytes: number;
}

export interface MemoryEntry {
  /** Everything that shapes the answer, the source text included. */
  question: string;
  answer: string;
  /** When it is removed, even if it is still in use. */
  lapsesAt?: number;
}

interface Question {
  index: number;
  secret: string;
  /** Of an entry that was of no use. Each writing of an entry has another. */
  nonce?: Buffer;
}

// A script holds up all of Redis while it runs.
const ENTRIES_PER_CALL = 500;

const load = scriptsIn(new URL('./lua/', import.meta.url));
const RECALL = load<(Buffer | [request: Buffer] | null)[]>('recall');
const REMEMBER = load<void>('remember');
const RECOUNT = load<0 | 1>('recount');
const RELEASE = load<void>('release');

/**
 * The entries that one part of a request has set out to pay for. Whoever else misses them waits for that request. A
 * claim holds while the key `request` exists, so a claimant that is gone keeps nobody waiting.
 */
export class Claims {
  readonly names = new Set<string>();

  constructor(
    readonly request: string,
    readonly part: string,
  ) {}
}

/**
 * A tenant's translation memory. It outlives the jobs that filled it, so it must not keep their text readable: an
 * entry's name and the key that encrypts it both come from a hash of the question, and only someone who already has
 * the source text can find or open its translation.
 */
export class TranslationMemory {
  constructor(
    private readonly redis: Redis,
    private readonly settings: MemorySettings,
  ) {}

  /**
   * Each question is `preamble` and one of `texts`. An answer that `read` makes nothing of counts as missing. With
   * `claims`, those that are missing are claimed.
   */
  async recall<Answer>(
    tenant: string,
    preamble: string,
    texts: readonly string[],
    read: (answer: string, index: number) => Answer | undefined,
    claims?: Claims,
  ): Promise<(Answer | Claimed | undefined)[]> {
    const answers = texts.map((): Answer | Claimed | undefined => undefined);
    const claimant = claims ? `${claims.request} ${claims.part}` : '';
    /** Gives the questions whose entries were of no use. */
    const ask = async (questions: Question[], unwanted: Buffer | ''): Promise<Question[]> => {
      const names = questions.map(({ secret }) => nameOf(secret));
      const values = await RECALL.runForBytes(this.redis, this.arguments(tenant), claimant, unwanted, bytesOf(names));
      return questions.filter((question, at) => {
        const [value, { index, secret }] = [values[at], question];
        if (!value) claims?.names.add(names[at]!);
        if (Array.isArray(value)) answers[index] = new Claimed(String(value[0]));
        else answers[index] = value ? read(unseal(secret, value), index) : undefined;
        if (!value || Array.isArray(value) || answers[index] !== undefined) return false;
        question.nonce = nonceOf(value);
        return true;
      });
    };
    const askFrom = async (start: number): Promise<void> => {
      const some = texts.slice(start, start + ENTRIES_PER_CALL);
      const useless = await ask(
        some.map((text, at) => ({ index: start + at, secret: secretOf(preamble + text) })),
        '',
      );
      // Redis cannot read an entry, so only now can it be told to claim these, unless they have been replaced meanwhile.
      if (claims && useless.length > 0) await ask(useless, Buffer.concat(useless.map(({ nonce }) => nonce!)));
    };
    const starts = Array.from({ length: Math.ceil(texts.length / ENTRIES_PER_CALL) }, (_, n) => n * ENTRIES_PER_CALL);
    // The next call's names are hashed while Redis answers this one.
    await pMap(starts, askFrom, { concurrency: 2 });
    return answers;
  }

  /** For the claims of one request. */
  async release(tenant: string, claims: readonly Claims[]): Promise<void> {
    const names = claims.flatMap((each) => [...each.names]);
    const calls: Promise<void>[] = [];
    for (let start = 0; start < names.length; start += ENTRIES_PER_CALL) {
      const some = bytesOf(names.slice(start, start + ENTRIES_PER_CALL));
      calls.push(RELEASE.run(this.redis, tenantKey(tenant, 'memory', 'claims'), claims[0]!.request, some));
    }
    await Promise.all(calls);
  }

  /** An entry that is stored needs no claim any more, so it leaves `claims`. */
  async remember(tenant: string, entries: readonly MemoryEntry[], claims?: Claims): Promise<void> {
    for (let start = 0; start < entries.length; start += ENTRIES_PER_CALL) {
      const bySecret = new Map(
        entries.slice(start, start + ENTRIES_PER_CALL).map((entry) => [secretOf(entry.question), entry]),
      );
      const [secrets, distinct] = [[...bySecret.keys()], [...bySecret.values()]];
      const names = secrets.map(nameOf);
      const { nonce, lengths, bytes } = seal(
        secrets,
        distinct.map(({ answer }) => answer),
      );
      const lapsing = distinct.flatMap(({ lapsesAt }, place) => (lapsesAt ? [[place, lapsesAt]] : []));
      await REMEMBER.run(
        this.redis,
        this.arguments(tenant),
        bytesOf(names),
        nonce,
        JSON.stringify(lengths),
        bytes,
        JSON.stringify(lapsing),
      );
      for (const name of names) claims?.names.delete(name);
    }
  }

  async erase(tenant: string): Promise<void> {
    await this.redis.unlink(['entries', 'used', 'lapsing', 'bytes'].map((name) => tenantKey(tenant, 'memory', name)));
    await this.recount([]);
  }

  /** Frees the room of entries and memories that have lapsed, and counts those that 0.1.0 stored. */
  async recount(tenants: readonly string[]): Promise<void> {
    const memories = tenants.map((tenant) => tenantKey(tenant, 'memory'));
    let hasMore = true;
    while (hasMore) hasMore = (await RECOUNT.run(this.redis, memories)) === 1;
  }

  private arguments(tenant: string): (string | number)[] {
    return [tenantKey(tenant, 'memory'), Math.ceil(this.settings.days * 86_400_000), this.settings.maxBytes];
  }
}
