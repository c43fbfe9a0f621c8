import { fork } from 'node:child_process';
import type { ThreadReply } from './thread-calls.js';
import { OutOfMemory } from './thread-pool.js';

export interface StepOrder {
  entry: string;
  workerData: unknown;
  input: unknown;
  filename?: string;
}

export type StepAnswer = { reply: ThreadReply } | { error: Error } | { outOfMemory: true };

/**
 * Runs steps in processes of their own. A thread that fills its heap bit by bit ends alone, but one
 * allocation far past the limit makes V8 abort the thread's whole process.
 */
export class StepProcesses {
  private readonly closing = new AbortController();

  constructor(
    private readonly entry: URL,
    private readonly workerData: unknown,
  ) {}

  close(): void {
    this.closing.abort();
  }

  run(input: unknown, filename?: string): Promise<ThreadReply> {
    const order: StepOrder = { entry: this.entry.href, workerData: this.workerData, input, filename };
    return new Promise((resolve, reject) => {
      const child = fork(new URL('step-process.js', import.meta.url), {
        serialization: 'advanced',
        stdio: 'ignore',
        signal: this.closing.signal,
        killSignal: 'SIGKILL',
      });
      child.on('error', reject);
      child.on('message', (answer: StepAnswer) => {
        if ('reply' in answer) resolve(answer.reply);
        else reject('error' in answer ? answer.error : new OutOfMemory());
        child.kill('SIGKILL');
      });
      child.on('exit', (code, signal) => {
        reject(signal === 'SIGABRT' ? new OutOfMemory() : new Error(`A step's process ended with ${signal ?? code}.`));
      });
      child.send(order);
    });
  }
}
