import { setFlagsFromString } from 'node:v8';

/** Left to itself, V8 lets a heap grow by 300% between two full collections. */
const USUAL_PERCENT = 100;
/** This costs a busy main thread a fifth of its speed, and V8 has one setting for all threads. */
const TIGHT_PERCENT = 15;

let hugeSteps = 0;
let percentInForce: number | undefined;

/** Not for start-up: once a flag has changed, V8 refuses the code that Node and the gateway have cached. */
export function limitHeapGrowth(): void {
  const percent = hugeSteps > 0 ? TIGHT_PERCENT : USUAL_PERCENT;
  if (percent !== percentInForce) setFlagsFromString(`--heap-growing-percent=${percent}`);
  percentInForce = percent;
}

/** For a step that holds so much that its garbage would set the process's peak. */
export async function withTightHeap<Result>(step: () => Promise<Result>): Promise<Result> {
  hugeSteps++;
  limitHeapGrowth();
  try {
    return await step();
  } finally {
    hugeSteps--;
    limitHeapGrowth();
  }
}
