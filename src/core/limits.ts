export type Unit = 'codePoints' | 'utf16' | 'bytes';

export interface Limit {
  /** `Infinity` where the provider has no such limit. */
  max: number;
  unit: Unit;
}

/** What one request to a provider may hold. All four apply at once. */
export interface Limits {
  /** One element of the request's array. */
  maxItemLength: Limit;
  maxArrayLength: { max: number; unit: 'items' };
  /** All elements together. */
  maxTotalLength: Limit;
  /** The body as serialised. */
  maxRequestLength: { max: number; unit: 'bytes' };
}

/** The `limits` of a provider's configuration: other numbers, in the provider's own units. */
export type LimitOverrides = Partial<Record<keyof Limits, number>>;

/** Limits whose item and total lengths share one unit, as every known vendor's do. One left out does not apply. */
export function defineLimits(unit: Unit, maxima: LimitOverrides): Limits {
  return {
    maxItemLength: { max: maxima.maxItemLength ?? Infinity, unit },
    maxArrayLength: { max: maxima.maxArrayLength ?? Infinity, unit: 'items' },
    maxTotalLength: { max: maxima.maxTotalLength ?? Infinity, unit },
    maxRequestLength: { max: maxima.maxRequestLength ?? Infinity, unit: 'bytes' },
  };
}

export function overrideLimits(limits: Limits, overrides: LimitOverrides): Limits {
  return mergeLimits(limits, overrides, (_own, override) => override);
}

export function tightenLimits(limits: Limits, ceilings: LimitOverrides): Limits {
  return mergeLimits(limits, ceilings, Math.min);
}

function mergeLimits(limits: Limits, others: LimitOverrides, pick: (own: number, other: number) => number): Limits {
  const merge = <Name extends keyof Limits>(name: Name): Limits[Name] => {
    const other = others[name];
    return other === undefined ? limits[name] : { ...limits[name], max: pick(limits[name].max, other) };
  };
  return {
    maxItemLength: merge('maxItemLength'),
    maxArrayLength: merge('maxArrayLength'),
    maxTotalLength: merge('maxTotalLength'),
    maxRequestLength: merge('maxRequestLength'),
  };
}

export function measure(text: string, unit: Unit): number {
  if (unit === 'utf16') return text.length;
  return unit === 'bytes' ? Buffer.byteLength(text) : countCharacters(text);
}

const HIGH_SURROGATE = /[\ud800-\udbff]/g;

/** Code points: the unit of every figure in a job's usage. */
export function countCharacters(text: string): number {
  let count = text.length;
  HIGH_SURROGATE.lastIndex = 0;
  while (HIGH_SURROGATE.test(text)) count--;
  return count;
}
