import { scriptsIn } from '../../redis/script.js';

// Every change to a job is one of these scripts. Each file lists its keys and arguments.
const load = scriptsIn(new URL('./lua/', import.meta.url));

export type SnapshotReply = [record: Buffer, work: Buffer[], source: Buffer | null];
export type AdvanceReply = [isReady: number, joined: (string | Buffer)[], snapshot?: SnapshotReply];
export type Refusal = ['earlier', id: string, fingerprint: string] | ['full'];
export type OverBudget = ['over budget', shortfall: string];
export type ChargeReply = ['charged' | 'ended' | 'over allowance'] | OverBudget;
export type CreationReply = Refusal | OverBudget | ['lost'] | ['created', AdvanceReply];
export type Need = 'erasing' | 'failing' | 'assembling' | 'nothing';

export const ADMIT = load<Refusal | ['open']>('admit');
export const STAGE = load<void>('stage');
export const UNSTAGE = load<void>('unstage');
export const CREATE = load<CreationReply>('create');
export const COMMIT = load<AdvanceReply>('commit');
export const CHARGE = load<ChargeReply>('charge');
export const WRITE_OUTPUT = load<void>('write-output');
export const END = load<string | null>('end');
export const RESUME = load<AdvanceReply | string | null>('resume');
export const ERASE = load<'kept' | 'erased' | 'has files'>('erase');
export const READ_SNAPSHOT = load<SnapshotReply>('read-snapshot');
export const NOTE_FILES = load<void>('note-files');
export const GIVE_UP_FILES = load<number>('give-up-files');
export const DUE_FILES = load<string[]>('due-files');
export const REVIEW = load<Need>('review');
export const LIST = load<[sizes: number[], idsAndSequences: string[][]]>('list');
export const RELEASE_KEY = load<void>('release-key');
