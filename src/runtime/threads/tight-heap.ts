import { setFlagsFromString } from 'node:v8';

const GROWTH_PERCENT = 15;
/** With this, V8 chooses for itself. */
const DEFAULT = 0;

let running = 0;

/**
 * V8 lets a heap grow fourfold before it collects garbage, which for a huge document is a fifth of the gateway's peak
 * memory. The flag holds for all threads, so it is set only while such work runs.
 */
export async function withTightHeap<Result>(work: () => Promise<Result>): Promise<Result> {
  if (running++ === 0) setFlagsFromString(`--heap-growing-percent=${GROWTH_PERCENT}`);
  try {
    return await work();
  } finally {
    if (--running === 0) setFlagsFromString(`--heap-growing-percent=${DEFAULT}`);
  }
}
