import type { Redis } from 'ioredis';

type Listener = (message: string) => void;

/**
 * All of a process's subscriptions, on one connection. They are renewed after a reconnection, but what was published
 * meanwhile is lost, so a listener must also check the stored state from time to time.
 */
export class Subscriber {
  private readonly listeners = new Map<string, Listener[]>();

  /** `redis` is a connection that waits, and can be used for nothing else. */
  constructor(private readonly redis: Redis) {
    redis.on('message', (channel: string, message: string) => {
      for (const listener of this.listeners.get(channel) ?? []) listener(message);
    });
  }

  async subscribe(channel: string, listener: Listener): Promise<void> {
    this.listeners.set(channel, [...(this.listeners.get(channel) ?? []), listener]);
    await this.redis.subscribe(channel);
  }
}
