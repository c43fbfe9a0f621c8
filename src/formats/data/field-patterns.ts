/** Where a value stands in the patterns: for each that may still match it, the pattern and how many steps are done. */
export type Progress = readonly (readonly [pattern: number, step: number])[];

/**
 * The paths of `fields` or `skipFields`, matched one key at a time, so that depth costs nothing. `*` is any key or any
 * characters within one, and `**` any number of keys. A path covers all that is below it.
 */
export class FieldPatterns {
  readonly start: Progress;
  private readonly steps: string[][];
  private readonly used = new Set<number>();

  constructor(private readonly patterns: readonly string[] = []) {
    this.steps = patterns.map(stepsOf);
    this.start = patterns.map((_, pattern) => [pattern, 0]);
  }

  /** With `optional`, a path may leave the key out, as it may a list's index. */
  enter(progress: Progress, key: string, optional = false): Progress {
    if (progress.length === 0) return progress;
    const whole = this.advance(progress, key);
    const parts = stepsOf(key);
    // A key such as "menu.open" is written in a path just as it is.
    const dotted =
      parts.length === 1 && parts[0] === key ? [] : parts.reduce((at, part) => this.advance(at, part), progress);
    return distinct([...whole, ...(parts.length > 0 ? dotted : []), ...(optional ? progress : [])]);
  }

  /** Whether a whole path has matched. That path then counts as used. */
  covers(progress: Progress): boolean {
    const complete = progress.filter(([pattern, step]) => step === this.steps[pattern]!.length);
    for (const [pattern] of complete) this.used.add(pattern);
    return complete.length > 0;
  }

  unused(): string[] {
    return this.patterns.filter((_, pattern) => !this.used.has(pattern));
  }

  private advance(progress: Progress, key: string): Progress {
    const next: [number, number][] = [];
    for (const [pattern, from] of progress) {
      const steps = this.steps[pattern]!;
      let step = from;
      for (; steps[step] === '**'; step++) next.push([pattern, step]);
      if (step === steps.length) next.push([pattern, step]);
      else if (fits(steps[step]!, key)) next.push([pattern, step + 1]);
    }
    return distinct(next);
  }
}

/** `$.items[*].title` and `items[].title` are how other tools write `items.*.title`. */
function stepsOf(path: string): string[] {
  return path
    .replace(/^\$(?=[.[])/, '')
    .replace(/\[(\d*|\*)\]/g, (_, index: string) => `.${index || '*'}`)
    .split('.')
    .filter(Boolean);
}

function distinct(progress: Progress): Progress {
  return progress.length < 2
    ? progress
    : [...new Map(progress.map((entry) => [entry[0] * 1000 + entry[1], entry])).values()];
}

function fits(step: string, key: string): boolean {
  if (!step.includes('*')) return step === key;
  const parts = step.split('*');
  const [first, last] = [parts.shift()!, parts.pop()!];
  if (!key.startsWith(first)) return false;
  let position = first.length;
  for (const part of parts) {
    position = key.indexOf(part, position);
    if (position < 0) return false;
    position += part.length;
  }
  return key.endsWith(last) && key.length - last.length >= position;
}
