import { spawn, type ChildProcessByStdio } from 'node:child_process';
import type { Socket } from 'node:net';
import type { Readable, Writable } from 'node:stream';
import { ProviderError } from './provider.js';

/** A pipeline holds its dictionaries in memory, about 100 MB for English and Spanish. */
const IDLE_MS = 60_000;
/** The tagger's guesses drift with what it has read, so a pipeline gets about as much text as one large request holds. */
const MAX_LENGTH = 48_000;
/** With `-z`, each program passes on all that it holds when it reads this. */
const END_OF_TEXT = '\0';
/** Runs the programs of the mode `$0` as `apertium -z` would. That script itself holds back the end of each text. */
const RUN_MODE = `
  data=\${APERTIUM_DATADIR:-$(dirname "$(command -v apertium-wblank-mode)")/../share/apertium}
  programs=$(apertium-wblank-mode -z "$data/modes/$0.mode") && eval "$programs"`;
/** Unknown words get no asterisk. */
const WITHOUT_MARKS = '-n';

/** Apertium's programs, which stay open between requests, since loading a pair takes as long as translating 13 KB. */
export class Pipelines {
  private readonly idle = new Map<string, Pipeline[]>();

  /** Has a pair loaded before its first text comes. */
  open(mode: string): void {
    if (!this.idle.has(mode)) this.idle.set(mode, [new Pipeline(mode)]);
  }

  /** Translates text in Apertium's stream format. */
  async translate(mode: string, stream: string, signal: AbortSignal): Promise<string> {
    signal.throwIfAborted();
    const waiting = this.idle.get(mode)?.filter(({ isOpen }) => isOpen) ?? [];
    this.idle.set(mode, waiting);
    const pipeline = waiting.pop() ?? new Pipeline(mode);
    const output = await pipeline.translate(stream, signal);
    this.idle.get(mode)!.push(pipeline);
    return output;
  }
}

/** It ends by itself when its input does, so it never outlives the gateway. */
class Pipeline {
  isOpen = true;
  private readonly child: ChildProcessByStdio<Writable, Readable, null>;
  private length = 0;
  private idleTimer: NodeJS.Timeout | undefined;
  private output = '';
  private caller: { resolve(output: string): void; reject(error: Error): void } | undefined;

  constructor(mode: string) {
    this.child = spawn('bash', ['-c', RUN_MODE, mode, WITHOUT_MARKS], {
      env: { ...process.env, LC_CTYPE: 'C.UTF-8' },
      stdio: ['pipe', 'pipe', 'ignore'],
      // It is a dozen programs, which only a process group can end together.
      detached: true,
    });
    this.child.stdout.setEncoding('utf8').on('data', (chunk: string) => this.receive(chunk));
    this.child.stdin.on('error', () => undefined);
    this.child.on('error', (error) => this.fail(error.message));
    this.child.on('close', (status, signal) => this.fail(signal ?? `status ${status}`));
    this.rest();
  }

  async translate(stream: string, signal: AbortSignal): Promise<string> {
    const stop = (): void => this.fail('an interruption');
    clearTimeout(this.idleTimer);
    signal.addEventListener('abort', stop);
    this.holdProcess('ref');
    try {
      return await new Promise((resolve, reject) => {
        this.caller = { resolve, reject };
        this.child.stdin.write(stream + END_OF_TEXT);
      });
    } finally {
      signal.removeEventListener('abort', stop);
      this.length += stream.length;
      this.rest();
    }
  }

  private rest(): void {
    this.holdProcess('unref');
    if (this.length >= MAX_LENGTH) this.close();
    else this.idleTimer = setTimeout(() => this.close(), IDLE_MS).unref();
  }

  private receive(chunk: string): void {
    const end = chunk.indexOf(END_OF_TEXT);
    this.output += end < 0 ? chunk : chunk.slice(0, end);
    if (end < 0) return;
    // A program that dies lets those after it finish what they have, which they end with several of these.
    if (end < chunk.length - 1 || !this.caller) return this.fail('a broken stream');
    this.caller.resolve(this.output);
    this.caller = undefined;
    this.output = '';
  }

  private holdProcess(how: 'ref' | 'unref'): void {
    for (const handle of [this.child, this.child.stdin as Socket, this.child.stdout as Socket]) handle[how]();
  }

  private close(): void {
    this.isOpen = false;
    this.child.stdin.end();
  }

  private fail(cause: string): void {
    this.close();
    this.caller?.reject(new ProviderError('provider_unavailable', `Apertium ended with ${cause}.`));
    this.caller = undefined;
    try {
      if (this.child.exitCode === null && this.child.pid !== undefined) process.kill(-this.child.pid, 'SIGKILL');
    } catch {
      // It has ended by itself.
    }
  }
}
