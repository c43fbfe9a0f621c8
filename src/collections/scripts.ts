import { scriptsIn, type Script, type ScriptArguments } from '../redis/script.js';
import type { DueEntry } from './keys.js';

// Each file lists its keys and arguments.
const load = scriptsIn(new URL('./lua/', import.meta.url));

export type LeaseTerms = [key: string, token: string, durationMs: number, keysTtlMs: number];

export const ACQUIRE_LEASE = load<0 | 1, [terms: LeaseTerms, waits: 0 | 1]>('acquire-lease');
export const RENEW_LEASE = load<void, [terms: LeaseTerms]>('renew-lease');
export const RELEASE_LEASE = load<void, [key: string, token: string]>('release-lease');

/** Gives null if the collection has gone, and `expired` if only the history that it asks for has. */
export type ReadingScript<Reply, Rest extends ScriptArguments> = Script<
  Reply | 'expired' | null,
  [key: string, version: number, cursor: string, ...Rest]
>;

export const OPEN = load<
  [newest: string, counts: string, oldest: string, record: string | null, settings: string | null] | null,
  [key: string, version: [] | [number]]
>('open');
export const LOOK_UP: ReadingScript<(string | null)[], [maxBytes: number, afterVersion: string, cells: string[]]> =
  load('look-up');
export const RANGE: ReadingScript<
  string[],
  [
    maxBytes: number,
    localeKey: string,
    command: 'ZRANGEBYLEX' | 'ZREVRANGEBYLEX',
    from: string,
    to: string | Buffer,
    enough: number,
  ]
> = load('range');
export const READ_LOG: ReadingScript<string[], [first: number, last: number]> = load('read-log');
export const READ_VERSIONS: ReadingScript<string[], [versions: number[]]> = load('read-versions');
export const PRUNE: ReadingScript<
  0 | 1,
  [logEnd: number, maxRecords: number, afterVersion: string, logStart: number, cells: string[]]
> = load('prune');

/** Gives null, and does nothing, if the write must start again. */
export type WritingScript<Reply, Rest extends ScriptArguments> = Script<
  Reply | null,
  [key: string, token: string, ...Rest]
>;

export const READ_STAGED: WritingScript<string[], [count: number]> = load('read-staged');
export const UNSTAGE: WritingScript<1, [lastLine: string, afterFlags: string, revisions: string[]]> = load('unstage');
export const STAGE: WritingScript<
  1,
  [due: DueEntry, channel: string, checkInMs: number, logLength: number, commit: string, cells: string[]]
> = load('stage');
export const DELETE: WritingScript<
  0 | 1,
  [due: DueEntry, channel: string, namesKey: string, name: string, announcement: string]
> = load('delete');
