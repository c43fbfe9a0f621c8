import type { Redis } from 'ioredis';
import type { CollectionRef, Entry } from '../collections/cell.js';
import { unlessGone } from '../collections/filler/batch-jobs.js';
import type { Filler } from '../collections/filler/filler.js';
import { timings } from '../core/timings.js';
import { rootsIn, TermIndex } from '../glossaries/term-index.js';
import { claimDue } from '../redis/due-set.js';
import { sharedKey } from '../redis/keys.js';
import { wordingsOf } from './catalog.js';

const REFILLS_KEY = sharedKey('catalogs', 'refills');
const REFILLS_PER_SWEEP = 20;

/** In one locale of a catalog, the phrases that hold any of these source terms are to be translated again. */
export interface Refill {
  /** Two changes of the same terms are each seen through. */
  id: string;
  ref: CollectionRef;
  locale: string;
  terms: string[];
}

/**
 * The work that a change of terms gives a catalog. It is recorded before the change is written, since the old terms are
 * gone after it, and any process takes up what a dead one left. If the write never came, the phrases get the same text again.
 */
export class Refills {
  constructor(
    private readonly redis: Redis,
    private readonly filler: Pick<Filler, 'refill'>,
  ) {}

  async record(ref: CollectionRef, locale: string, terms: string[]): Promise<Refill> {
    const refill = { id: crypto.randomUUID(), ref, locale, terms };
    await this.redis.zadd(REFILLS_KEY, Date.now() + timings.jobReviewMs, JSON.stringify(refill));
    return refill;
  }

  async run(refills: readonly Refill[]): Promise<void> {
    for (const refill of refills) {
      const changed = await TermIndex.of(new Map(refill.terms.map((term) => [term, ''])));
      const isTouched = ({ source }: Entry): boolean =>
        changed.candidates(rootsIn(wordingsOf(source.value))).length > 0;
      await this.filler.refill(refill.ref, refill.locale, isTouched).catch(unlessGone);
      await this.redis.zrem(REFILLS_KEY, JSON.stringify(refill));
    }
  }

  /** Runs those that their own process has not finished in good time. */
  async sweep(): Promise<void> {
    const left = await claimDue(this.redis, REFILLS_KEY, REFILLS_PER_SWEEP, timings.jobReviewMs);
    await this.run(left.map((member) => JSON.parse(member) as Refill));
  }
}
