import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { Redis } from 'ioredis';

export type ScriptArgument = string | number | Buffer;
/** A list among them is spread out. */
export type ScriptArguments = (ScriptArgument | ScriptArgument[])[];

/**
 * A Lua script, which Redis runs atomically. Key names travel in ARGV: the gateway runs on one Redis, not a cluster.
 * `now()` is Redis's clock in milliseconds, the one clock that all processes share.
 */
export class Script<Reply, Arguments extends ScriptArguments = ScriptArguments> {
  private written: { lua: string; name: string } | undefined;

  /** A body that holds timings is a function, since they are not yet set while modules load. */
  constructor(private readonly body: string | (() => string)) {}

  run(redis: Redis, ...args: Arguments): Promise<Reply> {
    return this.call(redis, '', args);
  }

  /** As `run`, with every string of the reply left as bytes. */
  runForBytes(redis: Redis, ...args: Arguments): Promise<Reply> {
    return this.call(redis, 'Buffer', args);
  }

  private call(redis: Redis, suffix: '' | 'Buffer', args: ScriptArguments): Promise<Reply> {
    const { lua, name } = (this.written ??= write(typeof this.body === 'string' ? this.body : this.body()));
    const command = name + suffix;
    if (!(command in redis)) redis.defineCommand(name, { lua, numberOfKeys: 0 });
    sendTogether(redis);
    return (redis as unknown as Record<string, (args: ScriptArgument[]) => Promise<Reply>>)[command]!(args.flat());
  }
}

/** Gives a loader for the `.lua` files in a folder. A line `--@include FILE` stands for that file, the first time. */
export function scriptsIn(
  folder: URL,
): <Reply, Arguments extends ScriptArguments = ScriptArguments>(name: string) => Script<Reply, Arguments> {
  return (name) => new Script(() => readWithIncludes(new URL(`${name}.lua`, folder), new Set()));
}

function readWithIncludes(file: URL, included: Set<string>): string {
  if (included.has(file.href)) return '';
  included.add(file.href);
  return readFileSync(file, 'utf8').replace(/^--@include (\S+)/gm, (_line, path: string) =>
    readWithIncludes(new URL(path, file), included),
  );
}

function write(body: string): { lua: string; name: string } {
  return {
    lua: `local function now() local t = redis.call('TIME') return t[1] * 1000 + math.floor(t[2] / 1000) end\n${body}`,
    name: `script${createHash('sha1').update(body).digest('hex')}`,
  };
}

/** Commands given in one turn leave in one write, so Redis also syncs them to disk together. */
function sendTogether({ status, stream }: Redis): void {
  if (status !== 'ready' || stream.writableCorked) return;
  stream.cork();
  process.nextTick(() => stream.uncork());
}
