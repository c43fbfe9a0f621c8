import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import type { Redis } from 'ioredis';

/** What a release stored, as commands that any Redis can replay, and what that release answered about it. */
export interface Snapshot {
  /** Each argument is bytes, written as Latin-1. */
  commands: string[][];
  /** What was in `storage.dir`, by path, as Latin-1. */
  files?: Record<string, string>;
  answers: Record<string, unknown>;
  /** Jobs that had not completed, by how they stood. */
  unfinished: { queued: string; cancelled: string; queuedFile?: string };
}

const CENTURY_DAYS = 36_500;

/** Nothing may lapse between the recording and the test. */
export const CONFIG = {
  defaultProvider: 'pseudo',
  providers: { slow: { type: 'pseudo', limits: { maxArrayLength: 1 }, requestsPerSecond: 4 } },
  jobs: { retentionSeconds: CENTURY_DAYS * 86_400, deadlineSeconds: CENTURY_DAYS * 86_400 },
  memory: { days: CENTURY_DAYS },
};

export const PAGE = `<h1>Tea</h1>${'<p>Bring a <em>warm</em> coat, {name}.</p>'.repeat(20)}`;
/** It is kept in a file. */
export const LARGE_PAGE = `<!--${' '.repeat(140_000)}-->${PAGE}`;
export const ITEMS = ['One', 'Two', 'Three', 'Four', 'Five', 'Six'];

export const RECORDINGS = new URL('../fixtures/stored-data/', import.meta.url);

export function readRecording(name: string): Snapshot {
  const bytes = readFileSync(new URL(name, RECORDINGS));
  return JSON.parse(String(name.endsWith('.gz') ? gunzipSync(bytes) : bytes));
}

export function filesIn(dir: string): Record<string, string> {
  const paths = (readdirSync(dir, { recursive: true }) as string[]).filter((path) =>
    statSync(join(dir, path)).isFile(),
  );
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(dir, path), 'latin1')]));
}

export function writeFiles(dir: string, files: Record<string, string>): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), content, 'latin1');
  }
}

const COPIES: Record<string, [read: string[], write: string]> = {
  string: [['GET'], 'SET'],
  hash: [['HGETALL'], 'HSET'],
  set: [['SMEMBERS'], 'SADD'],
  list: [['LRANGE', '0', '-1'], 'RPUSH'],
  zset: [['ZRANGE', '0', '-1', 'WITHSCORES'], 'ZADD'],
};

/** Queues are left out: their layout is BullMQ's, and the records alone must be enough to fill them again. */
export async function commandsFor(redis: Redis): Promise<string[][]> {
  const commands = [];
  for (const key of (await redis.keys('transplice:*')).filter((name) => !name.includes(':queue:')).sort()) {
    const [[read, ...rest], write] = COPIES[await redis.type(key)];
    // Through a script, every reply is a flat list of bytes.
    const reply = await redis.callBuffer('EVAL', 'return redis.call(unpack(ARGV))', 0, read, key, ...rest);
    const values = [reply as Buffer].flat().map((value) => value.toString('latin1'));
    commands.push([write, key, ...(write === 'ZADD' ? values.reverse() : values)]);
  }
  return commands;
}

export async function replay(redis: Redis, commands: string[][]): Promise<void> {
  for (const [name, ...values] of commands)
    await redis.call(name, ...values.map((value) => Buffer.from(value, 'latin1')));
}
