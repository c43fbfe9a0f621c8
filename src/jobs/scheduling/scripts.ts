import { scriptsIn } from '../../redis/script.js';

const load = scriptsIn(new URL('./lua/', import.meta.url));

/** The providers whose lines a script has added to. */
export type Joined = string[];
export type BegunPartReply = [
  job: Buffer,
  part: number,
  ticket: Buffer,
  data: Buffer,
  spec: Buffer,
  unseparated: number,
];

export const TAKE =
  load<[requests: [id: string, failures: number, jobParts: number][], waitMs: number, shouldMove: number]>('take');
export const BEGIN =
  load<[state: Buffer, joined: Buffer[], purpose?: Buffer, down?: number, tenant?: Buffer, parts?: BegunPartReply[]]>(
    'begin',
  );
export const TAKE_FOLLOWER = load<BegunPartReply | null>('take-follower');
export const MAY_FOLLOW = load<number>('may-follow');
export const VACATE = load<void>('vacate');
export const COUNT_FAILURE = load<void>('count-failure');
export const FINISH = load<Joined>('finish');
export const LIST_WAITING = load<[place: string, ticket: string][]>('list-waiting');
export const MOVE = load<Joined>('move');
export const WAITING_FOR = load<[reason: string, provider: string, until: number] | null>('waiting-for');
export const READ_LINE =
  load<[waiting: number, active: number, delayed: number, oldestMs: number, paused: number]>('read-line');
export const CHECK_IN = load<string[]>('check-in');
export const CLOSE_LINE = load<string[]>('close-line');
