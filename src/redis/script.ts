import { createHash } from 'node:crypto';
import type { Redis } from 'ioredis';

export type ScriptArgument = string | number | Buffer;

/**
 * A Lua script, which Redis runs atomically. Key names travel in ARGV: the gateway runs on one Redis, not a cluster.
 * `now()` is Redis's clock in milliseconds, the one clock that all processes share.
 */
export class Script<Reply> {
  private readonly lua: string;
  private readonly name: string;

  constructor(body: string) {
    this.lua = `local function now() local t = redis.call('TIME') return t[1] * 1000 + math.floor(t[2] / 1000) end\n${body}`;
    this.name = `script${createHash('sha1').update(body).digest('hex')}`;
  }

  run(redis: Redis, ...args: (ScriptArgument | ScriptArgument[])[]): Promise<Reply> {
    return this.call(redis, this.name, args.flat());
  }

  /** As `run`, with every string of the reply left as bytes. */
  runForBytes(redis: Redis, ...args: (ScriptArgument | ScriptArgument[])[]): Promise<Reply> {
    return this.call(redis, `${this.name}Buffer`, args.flat());
  }

  private call(redis: Redis, command: string, args: ScriptArgument[]): Promise<Reply> {
    if (!(command in redis)) redis.defineCommand(this.name, { lua: this.lua, numberOfKeys: 0 });
    sendTogether(redis);
    return (redis as unknown as Record<string, (args: ScriptArgument[]) => Promise<Reply>>)[command]!(args);
  }
}

/** Commands given in one turn leave in one write, so Redis also syncs them to disk together. */
function sendTogether({ status, stream }: Redis): void {
  if (status !== 'ready' || stream.writableCorked) return;
  stream.cork();
  process.nextTick(() => stream.uncork());
}
