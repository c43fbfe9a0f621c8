import type { Subscriber } from '../redis/subscriber.js';
import type { CollectionRef } from './cell.js';
import { VERSIONS_CHANNEL } from './keys.js';

export interface Announcement {
  ref: CollectionRef;
  /** Absent when the collection was deleted. */
  head?: { version: number; cursor: string };
}

/** Tells `listener` of every collection's new versions, whichever process wrote them. */
export function onAnnouncement(subscriber: Subscriber, listener: (announcement: Announcement) => void): Promise<void> {
  return subscriber.subscribe(VERSIONS_CHANNEL, (message) => listener(JSON.parse(message) as Announcement));
}
