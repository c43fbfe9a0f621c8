import { scriptsIn } from '../redis/script.js';

// Each file lists its keys and arguments.
const load = scriptsIn(new URL('./lua/', import.meta.url));

export type LineArguments = [recordPrefix: string, line: string, holds: string, maxCalls: number];
export type SecretKeys = [current: string, retired: string];

export const ADD = load<
  string,
  [
    line: LineArguments,
    pendingCountKey: string,
    id: string,
    type: string,
    url: string,
    bodies: [lasting: string, early: string],
    keepUntil: number,
    mode: 'once' | 'again',
    trace: string,
  ]
>('add');
export const TAKE = load<
  string,
  [line: LineArguments, entryId: string, fenceKey: string, token: string, notBefore: number]
>('take');
export const RECORD = load<
  void,
  [
    line: LineArguments,
    pendingCountKey: string,
    hold: [entryId: string, id: string, round: number, earlierAttempts: number],
    attempt: string,
    maxAttemptsKept: number,
    next: [status: 'delivered' | 'failed'] | [status: 'pending', retryInMs: number],
  ]
>('record');
export const FORGET = load<void, [recordKeys: string[]]>('forget');
export const READ_SECRETS = load<[current: string, ...retired: string[]], [keys: SecretKeys, fresh: string]>(
  'read-secrets',
);
export const ROTATE_SECRET = load<void, [keys: SecretKeys, fresh: string, overlapMs: number, maxRetired: number]>(
  'rotate-secret',
);
