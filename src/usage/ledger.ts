import type { Redis } from 'ioredis';
import { GatewayError } from '../core/errors.js';
import { inPages } from '../core/pages.js';
import { sharedKey, tenantKey } from '../redis/keys.js';
import { readRow, type Figures, type Row } from './entry.js';
import type { UsageQuery } from './schemas.js';

/** As in lua/ledger.lua. */
const KEPT_DAYS = 400;
const DAY_MS = 86_400_000;
/** A day has up to about 2,000 rows, and other calls are answered between two reads. */
const DAYS_PER_READ = 8;

/** Both days are included. */
export interface Period {
  since: string;
  until: string;
}

export interface Line extends Row {
  tenant: string;
  day: string;
  figures: Figures;
}

export function periodOf({ since, until }: Pick<UsageQuery, 'since' | 'until'>, now = new Date()): Period {
  const end = until === undefined ? now : new Date(until);
  if (until?.length === 'YYYY-MM'.length) end.setUTCMonth(end.getUTCMonth() + 1, 0);
  const last = dayOf(end);
  const first = since === undefined ? `${last.slice(0, -2)}01` : dayOf(new Date(since));
  if (first <= last) return { since: first, until: last };
  if (until === undefined) return { since: first, until: first };
  throw new GatewayError('invalid_request', '"since" is after "until". Swap them.', { field: 'since' });
}

/** Reads what lua/ledger.lua writes. */
export class Ledger {
  constructor(private readonly redis: Redis) {}

  tenants(): Promise<string[]> {
    return this.redis.smembers(sharedKey('usage', 'tenants'));
  }

  /** Some days' lines at a time. */
  async *read(tenant: string, { since, until }: Period): AsyncGenerator<Line[]> {
    const today = Math.floor(Date.now() / DAY_MS);
    const first = Math.max(Date.parse(since) / DAY_MS, today - KEPT_DAYS);
    // Redis's clock, which dates the lines, may be ahead of this one.
    const last = Math.min(Date.parse(until) / DAY_MS, today + 1);
    const days = Array.from({ length: last - first + 1 }, (_, index) => first + index);
    for (const page of inPages(days, DAYS_PER_READ)) {
      yield (await Promise.all(page.map((day) => this.readDay(tenant, day)))).flat();
    }
  }

  private async readDay(tenant: string, number: number): Promise<Line[]> {
    const day = dayOf(new Date(number * DAY_MS));
    const rows = await this.redis.hgetall(tenantKey(tenant, 'usage', 'day', String(number)));
    return Object.entries(rows).map(([name, figures]) => ({
      tenant,
      day,
      ...readRow(name),
      figures: JSON.parse(figures) as Figures,
    }));
  }
}

function dayOf(time: Date): string {
  return time.toISOString().slice(0, 'YYYY-MM-DD'.length);
}
