import { readdirSync } from 'node:fs';
import { inspect, parseArgs } from 'node:util';
import { type Random, randomStream } from '../chaos/random.js';
import type { Target } from './target.js';

// npm run fuzz -- [--seconds 180] [--seed 1] [TARGET...]

const SMALL = 10_000;
const GROWTH = 8;
/** Linear work grows by `GROWTH` and quadratic work by its square. */
const WORST_RATIO = 3 * GROWTH;
/** Shorter times are mostly noise. */
const NOTICEABLE_MS = 100;
const INPUTS_BETWEEN_GROWTH_CHECKS = 200;

function generate({ fragments }: Target, random: Random, most: number): string[] {
  // A few fragments at a time meet each other far more often than all of them would.
  const chosen = Array.from({ length: random.between(2, 10) }, () => random.pick(fragments));
  return Array.from({ length: random.between(1, most) }, () => {
    const fragment = random.pick(chosen);
    return random.chance(0.1) ? fragment.slice(0, random.between(0, fragment.length)) : fragment;
  });
}

function faultOf(target: Target, input: string): unknown {
  try {
    target.check(input);
  } catch (error) {
    return error;
  }
}

function shrink(target: Target, pieces: string[]): string {
  for (let index = pieces.length - 1; index >= 0; index--) {
    const fewer = pieces.toSpliced(index, 1);
    if (faultOf(target, fewer.join(''))) pieces = fewer;
  }
  return pieces.join('');
}

/** Repeats two stretches of an input, which makes both long rows and deep nesting. */
function checkGrowth(target: Target, random: Random): string | undefined {
  const [head, first, middle, second] = [2, 3, 2, 2].map((most) => generate(target, random, most).join(''));
  const times = Math.ceil(SMALL / (first.length + second.length + 1));
  const input = (scale: number) => head + first.repeat(times * scale) + middle + second.repeat(times * scale);
  const shape = inspect({ head, first, middle, second, times });
  const time = (scale: number) => {
    const start = performance.now();
    target.check(input(scale));
    return performance.now() - start;
  };
  const isSuperLinear = () => {
    const large = time(GROWTH);
    return large > NOTICEABLE_MS && large / time(1) > WORST_RATIO;
  };
  try {
    // A busy machine seldom slows the same run three times.
    return [1, 2, 3].every(isSuperLinear) ? `time grows faster than the input: ${shape}` : undefined;
  } catch (error) {
    return `${String(error).slice(0, 300)}\n${shape}`;
  }
}

function fuzz(target: Target, random: Random, seconds: number): { inputs: number; fault?: string } {
  const deadline = performance.now() + seconds * 1000;
  let inputs = 0;
  while (performance.now() < deadline) {
    const pieces = generate(target, random, 24);
    if (faultOf(target, pieces.join(''))) {
      const input = shrink(target, pieces);
      return { inputs, fault: `${JSON.stringify(input)}\n${inspect(faultOf(target, input)).slice(0, 1000)}` };
    }
    const fault = ++inputs % INPUTS_BETWEEN_GROWTH_CHECKS === 0 ? checkGrowth(target, random) : undefined;
    if (fault) return { inputs, fault };
  }
  return { inputs };
}

const { values, positionals } = parseArgs({
  options: { seconds: { type: 'string', default: '180' }, seed: { type: 'string', default: '1' } },
  allowPositionals: true,
});
const folder = new URL('targets/', import.meta.url);
const names = positionals.length > 0 ? positionals : readdirSync(folder).map((file) => file.replace(/\.ts$/, ''));
for (const name of names) {
  const { default: target } = (await import(new URL(`${name}.ts`, folder).href)) as { default: Target };
  const { inputs, fault } = fuzz(
    target,
    randomStream(Number(values.seed), name),
    Number(values.seconds) / names.length,
  );
  console.log(`${name}: ${inputs} inputs, ${fault ?? 'no fault'}`);
  if (fault) process.exitCode = 1;
}
