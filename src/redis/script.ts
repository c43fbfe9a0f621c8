import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { Redis } from 'ioredis';

export type ScriptArgument = string | number | Buffer;
/** A list among them is spread out. */
export type ScriptArguments = (ScriptArgument | ScriptArgument[])[];

const CLOCK = new URL('./lua/clock.lua', import.meta.url);

/**
 * A Lua script, which Redis runs atomically. Key names travel in ARGV: the gateway runs on one Redis, not a cluster.
 * Every script may call `now()` from clock.lua.
 */
export class Script<Reply, Arguments extends ScriptArguments = ScriptArguments> {
  private loaded: { lua: string; name: string } | undefined;

  constructor(private readonly file: URL) {}

  run(redis: Redis, ...args: Arguments): Promise<Reply> {
    return this.call(redis, '', args);
  }

  /** As `run`, with every string of the reply left as bytes. */
  runForBytes(redis: Redis, ...args: Arguments): Promise<Reply> {
    return this.call(redis, 'Buffer', args);
  }

  private call(redis: Redis, suffix: '' | 'Buffer', args: ScriptArguments): Promise<Reply> {
    this.loaded ??= load(this.file);
    const { lua, name } = this.loaded;
    // ioredis adds a method for each script, and a second one that replies with bytes.
    const command = name + suffix;
    if (!(command in redis)) redis.defineCommand(name, { lua, numberOfKeys: 0 });
    return (redis as unknown as Record<string, (args: ScriptArgument[]) => Promise<Reply>>)[command]!(args.flat());
  }
}

/** Gives a loader for the `.lua` files in a folder. A line `--@include FILE` stands for that file, the first time. */
export function scriptsIn(
  folder: URL,
): <Reply, Arguments extends ScriptArguments = ScriptArguments>(name: string) => Script<Reply, Arguments> {
  return (name) => new Script(new URL(`${name}.lua`, folder));
}

function readWithIncludes(file: URL, included: Set<string>): string {
  if (included.has(file.href)) return '';
  included.add(file.href);
  return readFileSync(file, 'utf8').replace(/^--@include (\S+)/gm, (_line, path: string) =>
    readWithIncludes(new URL(path, file), included),
  );
}

function load(file: URL): { lua: string; name: string } {
  const included = new Set<string>();
  const lua = readWithIncludes(CLOCK, included) + readWithIncludes(file, included);
  return { lua, name: `script${hash('sha1', lua)}` };
}
