/** One measurement beside its baseline from the same run. */
export interface Row {
  figure: string;
  measured: string;
  baseline: string;
  ratio: number;
  /** Such as `at most 1.2`; absent for a figure that is only reported. */
  target?: { atMost: number } | { atLeast: number };
}

export const MEGABYTE = 1_000_000;

const UNITS = {
  count: (value: number) => Math.round(value).toLocaleString('en'),
  ms: (value: number) =>
    value >= 10_000 ? `${(value / 1000).toFixed(1)} s` : `${value.toFixed(value < 100 ? 1 : 0)} ms`,
  bytes: (value: number) => `${Math.round(value / MEGABYTE)} MB`,
  rate: (value: number) => `${Math.round(value).toLocaleString('en')}/s`,
};

export function row(
  figure: string,
  unit: keyof typeof UNITS,
  measured: number,
  baseline: number,
  target?: Row['target'],
): Row {
  return {
    figure,
    measured: UNITS[unit](measured),
    baseline: UNITS[unit](baseline),
    ratio: measured / baseline,
    target,
  };
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((one, other) => one - other)[Math.min(values.length - 1, Math.floor(share * values.length))];
}

export const median = (values: number[]) => percentile(values, 0.5);

export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

/** In milliseconds. */
export async function timeOf(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
