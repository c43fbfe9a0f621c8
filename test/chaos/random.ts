import { hash } from 'node:crypto';

/** The same seed and name give the same draws, whatever other streams are drawn from meanwhile. */
export function randomStream(seed: number, name: string) {
  let drawn = 0;
  const fraction = () => hash('sha256', `${seed} ${name} ${drawn++}`, 'buffer').readUInt32BE() / 2 ** 32;
  const between = (least: number, most: number) => least + Math.floor(fraction() * (most - least + 1));
  return {
    between,
    chance: (probability: number) => fraction() < probability,
    pick: <Value>(values: readonly Value[]) => values[between(0, values.length - 1)],
  };
}

export type Random = ReturnType<typeof randomStream>;
