import { ReplyError } from 'ioredis';
import { StorageError } from '../core/errors.js';

/** Redis's codes for "not now". A code starts the reply or, from a script or a transaction, follows a colon. */
const REFUSAL_CODE = /(?:^|: -?)(LOADING|READONLY|MASTERDOWN|BUSY|OOM|MISCONF|NOREPLICAS|UNBLOCKED) /;
/** ioredis and BullMQ have no one class for a connection that is down. */
const DISCONNECTED =
  /Stream isn't writeable|Connection is closed|Command (timed out|aborted)|max retries per request|ECONN|EPIPE/;

/**
 * Gives a `StorageError` if Redis is away or takes no writes, and otherwise the same error. It reads the message, so it
 * is only for errors that come straight from ioredis or BullMQ: any other may quote a user or a provider.
 */
export function classifyRedisError(error: Error): Error {
  if (error instanceof StorageError) return error;
  const { message } = error;
  const code = REFUSAL_CODE.exec(message)?.[1];
  const isStorageFailure = error instanceof ReplyError ? code !== undefined : DISCONNECTED.test(message);
  if (!isStorageFailure) return error;
  // The message is kept as it is, because BullMQ knows a lost connection by it.
  return new StorageError(code === 'OOM' ? 'full' : 'unavailable', message, { cause: error });
}
