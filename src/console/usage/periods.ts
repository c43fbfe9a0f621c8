import type { UsageQuery } from 'transplice/client';

const DAY_MS = 86_400_000;

export const PERIODS = {
  month: 'This month',
  previous: 'Last month',
  '30': 'Last 30 days',
  '90': 'Last 90 days',
  year: 'Last 12 months',
} as const;
export type Period = keyof typeof PERIODS;
export type Step = 'day' | 'month';

/** In UTC, as the gateway counts. A month is asked for whole, so that its chart keeps its shape as it fills. */
export function queryOf(period: Period, now = new Date()): Pick<UsageQuery, 'since' | 'until'> {
  const month = (back: number): string => nameOf(Date.UTC(now.getUTCFullYear(), now.getUTCMonth() - back), 'month');
  if (period === 'month') return { since: month(0), until: month(0) };
  if (period === 'previous') return { since: month(1), until: month(1) };
  if (period === 'year') return { since: month(11) };
  return { since: nameOf(now.getTime() - (Number(period) - 1) * DAY_MS, 'day') };
}

export function stepOf(period: Period): Step {
  return period === 'year' ? 'month' : 'day';
}

/** Every day or month from one day to another, as the report names them. */
export function stepsBetween(since: string, until: string, step: Step): string[] {
  const names = new Set<string>();
  for (let time = Date.parse(since); time <= Date.parse(until); time += DAY_MS) names.add(nameOf(time, step));
  return [...names];
}

/** Such as `Mar 5` or `Mar 2027`. */
export function writeStep(name: string): string {
  const parts = name.length > 'YYYY-MM'.length ? ({ day: 'numeric' } as const) : ({ year: 'numeric' } as const);
  return new Date(name).toLocaleDateString('en', { month: 'short', timeZone: 'UTC', ...parts });
}

function nameOf(time: number, step: Step): string {
  return new Date(time).toISOString().slice(0, step === 'day' ? 'YYYY-MM-DD'.length : 'YYYY-MM'.length);
}
