import { Redis } from 'ioredis';
import { classifyRedisError } from './storage-errors.js';

/**
 * A connection for the gateway's commands and BullMQ's alike. They fail with a `StorageError` where that applies. Those
 * given in one tick leave in one write, so Redis reads them, and syncs them to disk, together.
 */
export class Connection extends Redis<'legacy'> {
  override sendCommand(...[command, stream]: Parameters<Redis['sendCommand']>): unknown {
    // Not a `catch` on the result: a pipeline ignores that, and reads the command's own promise.
    const { reject } = command;
    command.reject = (error) => reject(classifyRedisError(error));
    this.holdWritesForThisTick();
    return super.sendCommand(command, stream);
  }

  private holdWritesForThisTick(): void {
    const { status, stream } = this;
    if (status !== 'ready' || stream.writableCorked) return;
    stream.cork();
    process.nextTick(() => stream.uncork());
  }
}
