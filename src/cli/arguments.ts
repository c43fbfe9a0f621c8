import { InvalidArgumentError } from 'commander';

/** A parser for an option's value. */
export function wholeNumber(min: number, max: number): (value: string) => number {
  return (value) => {
    if (/^\d+$/.test(value) && Number(value) >= min && Number(value) <= max) return Number(value);
    throw new InvalidArgumentError(`Use a whole number from ${min} to ${max}.`);
  };
}

/** A parser for an option that takes a list with commas, and may be given several times. */
export function commaList(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(',').map((entry) => entry.trim())];
}
