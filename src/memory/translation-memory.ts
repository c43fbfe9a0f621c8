import { createCipheriv, hash, randomUUID } from 'node:crypto';
import type { Redis } from 'ioredis';
import { tenantKey } from '../redis/keys.js';
import { Script } from '../redis/script.js';

export interface MemorySettings {
  /** An entry is forgotten this long after its last use. */
  days: number;
  /** For each tenant. Past it, the least recently used entries go. */
  maxBytes: number;
}

export interface MemoryEntry {
  /** Everything that shapes the answer, the source text included. */
  question: string;
  answer: string;
}

// A script holds up all of Redis while it runs.
const ENTRIES_PER_CALL = 500;
const NONCE_BYTES = 8;
/** What Redis spends on an entry besides its value: a hash field and a sorted-set member. */
const ENTRY_OVERHEAD_BYTES = 200;

const PRELUDE = `
local entries, used, size = ARGV[1] .. ':entries', ARGV[1] .. ':used', ARGV[1] .. ':bytes'
local lifeMs, maxBytes, time = tonumber(ARGV[2]), tonumber(ARGV[3]), now()

local function forget(names)
  for _, name in ipairs(names) do
    redis.call('DECRBY', size, redis.call('HSTRLEN', entries, name) + ${ENTRY_OVERHEAD_BYTES})
    redis.call('HDEL', entries, name)
    redis.call('ZREM', used, name)
  end
  return #names
end

local function keepAlive()
  for _, key in ipairs({ entries, used, size }) do redis.call('PEXPIREAT', key, time + lifeMs) end
end

forget(redis.call('ZRANGEBYSCORE', used, '-inf', time - lifeMs, 'LIMIT', 0, ${2 * ENTRIES_PER_CALL}))
`;

const RECALL = new Script<(Buffer | null)[]>(`${PRELUDE}
local values, touched = redis.call('HMGET', entries, unpack(ARGV, 4)), {}
for index, value in ipairs(values) do
  if value then
    table.insert(touched, time)
    table.insert(touched, ARGV[index + 3])
  end
end
if #touched > 0 then
  redis.call('ZADD', used, unpack(touched))
  keepAlive()
end
return values
`);

const REMEMBER = new Script<void>(`${PRELUDE}
local added, touched = 0, {}
for index = 4, #ARGV, 2 do
  local earlier = redis.call('HSTRLEN', entries, ARGV[index])
  added = added + #ARGV[index + 1] - earlier + (earlier == 0 and ${ENTRY_OVERHEAD_BYTES} or 0)
  table.insert(touched, time)
  table.insert(touched, ARGV[index])
end
redis.call('HSET', entries, unpack(ARGV, 4))
redis.call('ZADD', used, unpack(touched))
redis.call('INCRBY', size, added)
for _ = 1, ${ENTRIES_PER_CALL} do
  if tonumber(redis.call('GET', size)) <= maxBytes or forget(redis.call('ZRANGE', used, 0, 7)) == 0 then break end
end
keepAlive()
`);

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

  /** Each question is `preamble` and one of `texts`. */
  async recall(tenant: string, preamble: string, texts: readonly string[]): Promise<(string | undefined)[]> {
    const answers: (string | undefined)[] = [];
    for (let start = 0; start < texts.length; start += ENTRIES_PER_CALL) {
      const secrets = texts.slice(start, start + ENTRIES_PER_CALL).map((text) => secretOf(preamble + text));
      const values = await RECALL.runForBytes(this.redis, this.arguments(tenant), secrets.map(nameOf));
      values.forEach((value, index) => {
        const opened = value && crypt(secrets[index]!, value.subarray(0, NONCE_BYTES), value.subarray(NONCE_BYTES));
        answers.push(opened?.toString());
      });
    }
    return answers;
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

/** Counter mode is its own inverse. */
function crypt(secret: Buffer, nonce: Buffer, bytes: Buffer): Buffer {
  const counter = Buffer.concat([nonce], 16);
  return createCipheriv('aes-128-ctr', secret.subarray(16), counter).update(bytes);
}
