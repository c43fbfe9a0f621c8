import { GatewayError, type ErrorCode, type ErrorDetails } from '../../core/errors.js';
import type { Accepted, Submission } from '../intake/intake.js';
import type { Plan } from '../model/job.js';
import type { JobRef, JobSpec } from '../model/spec.js';
import type { Assembled, Assembler } from './assembler.js';

/** The steps whose time grows with a job's text. */
export interface HeavyTasks {
  accept: (submission: Submission) => Promise<Accepted>;
  plan: (submission: Submission) => Promise<Plan>;
  assemble: (job: JobRef & { spec: JobSpec }) => Promise<Assembled>;
  locate: Assembler['locate'];
}

export type Input<Name extends keyof HeavyTasks> = Parameters<HeavyTasks[Name]>[0];
export type Output<Name extends keyof HeavyTasks> = Awaited<ReturnType<HeavyTasks[Name]>>;

export interface HeavyCall {
  name: keyof HeavyTasks;
  input: Input<keyof HeavyTasks>;
}

/** An error loses its class on the way out of a thread. */
export type HeavyReply = { output: unknown } | { refusal: [ErrorCode, string, ErrorDetails] };

/** Up to here, reading a text takes less than handing it over would. What is then done with it is `estimateWork`'s to judge. */
const MAX_IN_PLACE_LENGTH = 128 * 1024;

export function isSmall(length: number): boolean {
  return length <= MAX_IN_PLACE_LENGTH;
}

/** What a thread does with a call. */
export function answerCall(tasks: HeavyTasks, { name, input }: HeavyCall): Promise<HeavyReply> {
  return replyOf(() => tasks[name](input as never));
}

export async function replyOf(work: () => unknown): Promise<HeavyReply> {
  try {
    return { output: await work() };
  } catch (error) {
    if (error instanceof GatewayError) return { refusal: [error.code, error.message, error.details] };
    throw error;
  }
}

/** The memory of `bytes`, unless they share it with others. */
export function movable(bytes: Uint8Array | undefined): ArrayBuffer[] {
  return bytes && bytes.byteLength === bytes.buffer.byteLength ? [bytes.buffer as ArrayBuffer] : [];
}
