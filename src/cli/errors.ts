import { getSystemErrorMap } from 'node:util';
import { TranspliceError } from '../client/errors.js';
import { GatewayError, messageOf, StartupError } from '../core/errors.js';

/** A fault in what the user asked for. The message names the cure. */
export class UsageError extends Error {
  override readonly name = 'UsageError';
}

/** Whether the message says it all, so that a stack would only be noise. */
export function isExpected(error: unknown): boolean {
  return (
    [UsageError, StartupError, GatewayError, TranspliceError].some((kind) => error instanceof kind) ||
    (error instanceof Error && 'syscall' in error)
  );
}

/** `permission denied`, for a line that already names the file. */
export function reasonOf(error: unknown): string {
  const { errno = 0 } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno)?.[1] ?? messageOf(error);
}
