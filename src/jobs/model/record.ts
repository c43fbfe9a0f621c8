import type { Job, JobError, JobStatus, JobWarning } from './job.js';
import { providersByTarget, type JobSpec } from './spec.js';

/** Some bytes of a job. */
export interface StoredBlob {
  name: string;
  size: number;
  /** Present if it is in Redis: where each of its chunks ends. */
  chunkEnds?: number[];
}

export interface StoredResult {
  bytes: StoredBlob;
  /** For a binary format: how `bytes` and ranges of the upload make the result. */
  layout?: StoredBlob;
  /** What the segments can be listed from. A job that 0.1.0 completed has none. */
  outcomes?: StoredBlob;
}

/** What assembly adds to a job. */
export interface Completion {
  warnings: JobWarning[];
  detectedLanguages?: (string | null)[];
  /** For the job of a catalog or a dataset, the codes of each item's warnings. */
  doubts?: Record<number, string[]>;
  /** By target. */
  results: Record<string, StoredResult>;
}

type CharacterCounter = 'sentCharacters' | 'requests' | 'memoryCharacters' | 'correctionCharacters';
/** `tokenNanos` is the price of the tokens, in billionths of the currency. */
type TokenCounter = 'inputTokens' | 'outputTokens' | 'tokenNanos';

export type Usage = Partial<Record<CharacterCounter | TokenCounter, number>>;

/** The record's counter for some usage of the provider at `index` in the job's list. */
export function usageCounter(name: string, index: number): string {
  return `${name}:${index}`;
}

/** A job's record as it was at one moment. */
export class JobRecord {
  readonly spec: JobSpec;
  readonly status: JobStatus;
  /** Chunks of its blobs that this process has at hand, by their fields. */
  heldChunks: ReadonlyMap<string, Uint8Array> | undefined;

  constructor(
    readonly id: string,
    private readonly fields: Record<string, string>,
  ) {
    this.spec = JSON.parse(fields.spec!) as JobSpec;
    this.status = fields.status as JobStatus;
  }

  get completion(): Completion | undefined {
    return this.json<Completion>('completion');
  }

  get warnings(): JobWarning[] {
    return this.completion?.warnings ?? this.json<JobWarning[]>('warnings') ?? [];
  }

  /** How often the job has ended: a resumed job ends again. */
  get endings(): number {
    return this.number('endings');
  }

  get deadline(): number {
    return this.number('deadline');
  }

  get expiresAt(): number | undefined {
    return this.number('expiresAt') || undefined;
  }

  /** A job that 0.1.0 completed has none. */
  get source(): StoredBlob | undefined {
    return this.json<StoredBlob>('source');
  }

  /** The file that the job came as, if it is kept in place of its text. */
  get upload(): StoredBlob | undefined {
    return this.json<StoredBlob>('upload');
  }

  outcomeChunks(to: string): number {
    return this.number(`outcomes:${to}`);
  }

  usageOf(index: number): Record<CharacterCounter, number> {
    return {
      sentCharacters: this.number(usageCounter('sentCharacters', index)),
      memoryCharacters: this.number(usageCounter('memoryCharacters', index)),
      correctionCharacters: this.number(usageCounter('correctionCharacters', index)),
      requests: this.number(usageCounter('requests', index)),
    };
  }

  /** The job as callers see it, without its translations and webhook deliveries. */
  toJob(): Job {
    const { spec } = this;
    const completion = this.completion;
    const detected = new Set(completion?.detectedLanguages?.filter((language) => language !== null));
    const usages = spec.providers.map((_, index) => this.usageOf(index));
    const sum = (name: CharacterCounter): number => usages.reduce((total, usage) => total + usage[name], 0);
    return {
      id: this.id,
      status: this.status,
      from: spec.from ?? (detected.size === 1 ? [...detected][0]! : null),
      detectedLanguages: completion?.detectedLanguages,
      to: spec.to,
      format: spec.format,
      filename: spec.filename ?? null,
      provider: spec.providers[0]!,
      providers: providersByTarget(spec),
      label: spec.label ?? null,
      progress: { done: this.number('done'), total: this.number('total') },
      usage: {
        sourceCharacters: spec.sourceCharacters,
        sentCharacters: sum('sentCharacters'),
        memoryCharacters: sum('memoryCharacters'),
        ...(sum('correctionCharacters') > 0 && { correctionCharacters: sum('correctionCharacters') }),
        requests: sum('requests'),
        ...this.tokensOf([...spec.providers.keys()]),
      },
      usageByProvider: Object.fromEntries(
        usages.flatMap(({ sentCharacters, requests }, index) =>
          requests > 0 ? [[spec.providers[index]!, { sentCharacters, requests, ...this.tokensOf([index]) }]] : [],
        ),
      ),
      results: Object.fromEntries(spec.to.map((to) => [to, `/v1/jobs/${this.id}/result?to=${to}`])),
      warnings: this.warnings,
      error: this.json<JobError>('error') ?? null,
      metadata: spec.metadata,
      createdAt: this.time('createdAt')!,
      finishedAt: this.time('finishedAt'),
      expiresAt: this.time('expiresAt'),
    };
  }

  /** Leaves out what none of these providers has counted. */
  private tokensOf(indexes: number[]): Pick<Job['usage'], 'inputTokens' | 'outputTokens' | 'tokenPrice'> {
    const sum = (name: TokenCounter): number | undefined => {
      const counters = indexes.map((index) => usageCounter(name, index)).filter((counter) => counter in this.fields);
      return counters.length > 0 ? counters.reduce((total, counter) => total + this.number(counter), 0) : undefined;
    };
    const [inputTokens, nanos] = [sum('inputTokens'), sum('tokenNanos')];
    if (inputTokens === undefined) return {};
    return { inputTokens, outputTokens: sum('outputTokens'), ...(nanos !== undefined && { tokenPrice: nanos / 1e9 }) };
  }

  private number(name: string): number {
    return Number(this.fields[name] ?? 0);
  }

  private time(name: string): string | null {
    return name in this.fields ? new Date(this.number(name)).toISOString() : null;
  }

  private json<Value>(name: string): Value | undefined {
    return name in this.fields ? (JSON.parse(this.fields[name]!) as Value) : undefined;
  }
}
