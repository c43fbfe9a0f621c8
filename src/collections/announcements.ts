import { EventEmitter } from 'node:events';
import type { Redis } from 'ioredis';
import type { CollectionRef } from './cell.js';
import { VERSIONS_CHANNEL } from './store-keys.js';

export interface Announcement {
  ref: CollectionRef;
  /** Absent when the collection was deleted. */
  head?: { version: number; cursor: string };
}

/**
 * Tells this process of every collection's new versions, whichever process wrote them.
 * `gap` says that the connection was down and is back, so that some may have been missed.
 */
export class Announcements extends EventEmitter<{ version: [Announcement]; gap: [] }> {
  /** `subscriber` is a connection that waits, and can be used for nothing else. */
  static async listen(subscriber: Redis): Promise<Announcements> {
    const announcements = new Announcements().setMaxListeners(0);
    subscriber.on('message', (_channel: string, message: string) => {
      announcements.emit('version', JSON.parse(message) as Announcement);
    });
    await subscriber.subscribe(VERSIONS_CHANNEL);
    // Only once the subscription stands again can a listener look for itself and miss nothing.
    subscriber.on('ready', () => {
      subscriber.subscribe(VERSIONS_CHANNEL).then(
        () => announcements.emit('gap'),
        () => undefined,
      );
    });
    return announcements;
  }
}
