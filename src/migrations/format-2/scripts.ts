import { scriptsIn } from '../../redis/script.js';

const load = scriptsIn(new URL('./lua/', import.meta.url));

export const BEGIN = load<void>('begin');
export const FENCE = load<void>('fence');
export const TAKE_JOBS = load<string[]>('take-jobs');
export const MOVE_SOURCE = load<void>('move-source');
export const ISSUE_TICKETS = load<void>('issue-tickets');
export const FINISH_JOB = load<number>('finish-job');
export const CLOSE_FORMAT_1 = load<number>('close-format-1');
