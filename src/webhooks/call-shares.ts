import { isWithinShare } from '../core/fair-share.js';

const MIN_WAIT_MS = 250;
/** Between the returns of one tenant's lines, so that thousands that wait do not keep the queue busy. */
const SPACING_MS = 5;

/** Keeps a tenant whose receivers hang from taking all the calls that a worker can make at once. */
export class CallShares {
  private readonly held = new Map<string, number>();
  private readonly lastReturn = new Map<string, number>();

  constructor(private free: number) {}

  /** Gives false if the tenant has its share. Otherwise `release` must follow. */
  take(tenant: string): boolean {
    const held = this.held.get(tenant) ?? 0;
    if (held > 0 && !isWithinShare({ held, wanted: 1, free: this.free })) return false;
    this.held.set(tenant, held + 1);
    this.free--;
    return true;
  }

  release(tenant: string): void {
    this.held.set(tenant, this.held.get(tenant)! - 1);
    this.free++;
  }

  /** How long a line that was turned away stays out of the queue. */
  nextWaitMs(tenant: string): number {
    const now = Date.now();
    const returnAt = Math.max(now + MIN_WAIT_MS, (this.lastReturn.get(tenant) ?? 0) + SPACING_MS);
    this.lastReturn.set(tenant, returnAt);
    return returnAt - now;
  }
}
