import type { Redis } from 'ioredis';
import { GatewayError } from '../core/errors.js';
import { inPages } from '../core/pages.js';
import { sharedKey, tenantKey } from '../redis/keys.js';
import { readRow, writeLabel, type Figures, type Row } from './entry.js';
import type { UsageQuery } from './schemas.js';
import { ERASE_LABEL } from './scripts.js';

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
  async *read(tenant: string, period: Period): AsyncGenerator<Line[]> {
    for (const page of inPages(keptDays(period), DAYS_PER_READ)) {
      yield (await Promise.all(page.map((day) => this.readDay(tenant, day)))).flat();
    }
  }

  /** Its figures stay, under "(other)", so no total or budget changes. */
  async eraseLabel(tenant: string, label: string): Promise<void> {
    for (const page of inPages(keptDays(), DAYS_PER_READ)) {
      await Promise.all(page.map((day) => ERASE_LABEL.run(this.redis, dayKey(tenant, day), writeLabel(label))));
    }
  }

  private async readDay(tenant: string, number: number): Promise<Line[]> {
    const day = dayOf(new Date(number * DAY_MS));
    const rows = await this.redis.hgetall(dayKey(tenant, number));
    return Object.entries(rows).map(([name, figures]) => ({
      tenant,
      day,
      ...readRow(name),
      figures: JSON.parse(figures) as Figures,
    }));
  }
}

/** The days, counted from 1970, that the ledger may have: all of them, or those in a period. */
function keptDays(period?: Period): number[] {
  const today = Math.floor(Date.now() / DAY_MS);
  // Redis's clock, which dates the lines, may be ahead of this one.
  const days = Array.from({ length: KEPT_DAYS + 2 }, (_, index) => today - KEPT_DAYS + index);
  if (!period) return days;
  const [first, last] = [Date.parse(period.since) / DAY_MS, Date.parse(period.until) / DAY_MS];
  return days.filter((day) => day >= first && day <= last);
}

function dayKey(tenant: string, day: number): string {
  return tenantKey(tenant, 'usage', 'day', String(day));
}

function dayOf(time: Date): string {
  return time.toISOString().slice(0, 'YYYY-MM-DD'.length);
}
