import { GatewayError, StorageError, type ErrorCode, type ErrorDetails } from '../../core/errors.js';

export interface ThreadTask {
  tenant: string;
  /** The job that it is for, if that exists. */
  jobId?: string;
  /** Its default export takes `input`, and answers with `replyOf`. Default: the entry. */
  module?: URL;
  input: unknown;
  /** As many characters of plain prose as would take as long. */
  work: number;
  /** These move to the thread instead of being copied, and may be empty afterwards. */
  bytes?: Uint8Array;
}

/** An error loses its class on the way out of a thread. */
export type ThreadReply = (
  | { output: unknown }
  | { refusal: [ErrorCode, string, ErrorDetails] }
  | { storageFailure: [StorageError['kind'], string] }
) & {
  /** The job whose document the thread has kept. */
  holds?: string;
};

/** Up to here, reading a text takes less than handing it to a thread would. */
const MAX_IN_PLACE_LENGTH = 128 * 1024;

export function isSmall(length: number): boolean {
  return length <= MAX_IN_PLACE_LENGTH;
}

export async function replyOf(work: () => unknown): Promise<ThreadReply> {
  try {
    return { output: await work() };
  } catch (error) {
    if (error instanceof GatewayError) return { refusal: [error.code, error.message, error.details] };
    if (error instanceof StorageError) return { storageFailure: [error.kind, error.message] };
    throw error;
  }
}

/** The memory of `bytes`, unless they share it with others. */
export function movable(bytes: Uint8Array | undefined): ArrayBuffer[] {
  return bytes && bytes.byteLength === bytes.buffer.byteLength ? [bytes.buffer as ArrayBuffer] : [];
}
