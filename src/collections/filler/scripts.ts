import { scriptsIn } from '../../redis/script.js';
import type { DueEntry } from '../keys.js';

// Each file lists its keys and arguments.
const load = scriptsIn(new URL('./lua/', import.meta.url));

export const APPLY = load<1 | null, [key: string, due: DueEntry, token: string, steps: (string | number)[]]>('apply');
export const READ_DUE = load<string[], [key: string, aheadMs: number, count: number]>('read-due');
export const RESCHEDULE = load<void, [key: string, due: DueEntry, batchPollMs: number, writeCheckMs: number]>(
  'reschedule',
);
