import type { StepAnswer, StepOrder } from './step-processes.js';
import { isOutOfMemory, openPool } from './thread-pool.js';

// The program that `StepProcesses` starts. Steps are written for a thread, so it gives them one.

async function answer({ entry, workerData, input, filename }: StepOrder): Promise<StepAnswer> {
  try {
    return { reply: await openPool(new URL(entry), workerData, 0).run(input, { filename }) };
  } catch (error) {
    return isOutOfMemory(error) ? { outOfMemory: true } : { error: error as Error };
  }
}

process.on('message', (order: StepOrder) => void answer(order).then((result) => process.send!(result)));
process.on('disconnect', () => process.exit());
// Ctrl-C reaches the whole group, and the gateway lets its steps finish.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => undefined);
