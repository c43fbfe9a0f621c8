import { createCipheriv, hash, randomUUID } from 'node:crypto';
import type { Redis } from 'ioredis';
import { Claimed } from '../pipeline/recall.js';
import { tenantKey } from '../redis/keys.js';
import { scriptsIn } from '../redis/script.js';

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
}

interface Question {
  index: number;
  secret: Buffer;
  /** Of an entry that was of no use. Each writing of an entry has another. */
  nonce?: Buffer;
}

// A script holds up all of Redis while it runs.
const ENTRIES_PER_CALL = 500;
const NONCE_BYTES = 8;

const load = scriptsIn(new URL('./lua/', import.meta.url));
const RECALL = load<(Buffer | [request: Buffer] | null)[]>('recall');
const REMEMBER = load<void>('remember');
const RECOUNT = load<void>('recount');
const RELEASE = load<void>('release');

/**
 * The entries that one part of a request has set out to pay for. Whoever else misses them waits for that request. A
 * claim holds while the key `request` exists, so a claimant that is gone keeps nobody waiting.
 */
export class Claims {
  readonly names: Buffer[] = [];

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
    const answers: (Answer | Claimed | undefined)[] = [];
    const claimant = claims ? `${claims.request} ${claims.part}` : '';
    /** Gives the questions whose entries were of no use. */
    const ask = async (questions: Question[], unwanted: Buffer | ''): Promise<Question[]> => {
      const names = questions.map(({ secret }) => nameOf(secret));
      const values = await RECALL.runForBytes(this.redis, this.arguments(tenant), claimant, unwanted, names);
      return questions.filter((question, at) => {
        const [value, { index, secret }] = [values[at], question];
        if (!value) claims?.names.push(names[at]!);
        if (Array.isArray(value)) answers[index] = new Claimed(String(value[0]));
        else answers[index] = value ? read(open(secret, value), index) : undefined;
        if (!value || Array.isArray(value) || answers[index] !== undefined) return false;
        question.nonce = value.subarray(0, NONCE_BYTES);
        return true;
      });
    };
    for (let start = 0; start < texts.length; start += ENTRIES_PER_CALL) {
      const some = texts.slice(start, start + ENTRIES_PER_CALL);
      const useless = await ask(
        some.map((text, at) => ({ index: start + at, secret: secretOf(preamble + text) })),
        '',
      );
      // Redis cannot read an entry, so only now can it be told to claim these, unless they have been replaced meanwhile.
      if (claims && useless.length > 0) await ask(useless, Buffer.concat(useless.map(({ nonce }) => nonce!)));
    }
    return answers;
  }

  /** For the claims of one request. */
  async release(tenant: string, claims: readonly Claims[]): Promise<void> {
    const names = claims.flatMap((each) => each.names);
    const calls: Promise<void>[] = [];
    for (let start = 0; start < names.length; start += ENTRIES_PER_CALL) {
      const some = names.slice(start, start + ENTRIES_PER_CALL);
      calls.push(RELEASE.run(this.redis, tenantKey(tenant, 'memory', 'claims'), claims[0]!.request, some));
    }
    await Promise.all(calls);
  }

  async remember(tenant: string, entries: readonly MemoryEntry[]): Promise<void> {
    for (let start = 0; start < entries.length; start += ENTRIES_PER_CALL) {
      // Each entry has a key of its own, so they can share a nonce. UUIDs come from a pool, which is quicker.
      const nonce = Buffer.from(
        randomUUID()
          .replaceAll('-', '')
          .slice(-2 * NONCE_BYTES),
        'hex',
      );
      const answers = new Map(
        entries.slice(start, start + ENTRIES_PER_CALL).map(({ question, answer }) => [question, answer]),
      );
      const fields = [...answers].flatMap(([question, answer]) => {
        const secret = secretOf(question);
        return [nameOf(secret), Buffer.concat([nonce, crypt(secret, nonce, Buffer.from(answer))])];
      });
      await REMEMBER.run(this.redis, this.arguments(tenant), fields);
    }
  }

  async erase(tenant: string): Promise<void> {
    await this.redis.unlink(['entries', 'used', 'bytes'].map((name) => tenantKey(tenant, 'memory', name)));
    await this.recount([]);
  }

  /** Frees the room of memories that have lapsed, and counts those that 0.1.0 stored. */
  async recount(tenants: readonly string[]): Promise<void> {
    await RECOUNT.run(
      this.redis,
      tenants.map((tenant) => tenantKey(tenant, 'memory')),
    );
  }

  private arguments(tenant: string): (string | number)[] {
    return [tenantKey(tenant, 'memory'), Math.ceil(this.settings.days * 86_400_000), this.settings.maxBytes];
  }
}

function secretOf(question: string): Buffer {
  return hash('sha256', question, 'buffer');
}

function nameOf(secret: Buffer): Buffer {
  return secret.subarray(0, 16);
}

function open(secret: Buffer, value: Buffer): string {
  return crypt(secret, value.subarray(0, NONCE_BYTES), value.subarray(NONCE_BYTES)).toString();
}

/** Counter mode is its own inverse. */
function crypt(secret: Buffer, nonce: Buffer, bytes: Buffer): Buffer {
  const counter = Buffer.concat([nonce], 16);
  return createCipheriv('aes-128-ctr', secret.subarray(16), counter).update(bytes);
}
