import type { Job, JobError, JobStatus, JobWarning } from './job.js';
import type { JobSpec } from './spec.js';

/** What assembly adds to a job. */
export interface Completion {
  warnings: JobWarning[];
  detectedLanguages?: (string | null)[];
  /** How many chunks each target's output has. */
  chunks: Record<string, number>;
}

export type Usage = Partial<Record<'sentCharacters' | 'requests' | 'memoryCharacters', number>>;

/** The record's counters for some usage of one of the job's providers. */
export function usageCounters(route: number, usage: Usage): Record<string, number> {
  return Object.fromEntries(Object.entries(usage).map(([name, amount]) => [`${name}:${route}`, amount]));
}

/** A job's record as it was at one moment. */
export class JobRecord {
  readonly spec: JobSpec;
  readonly status: JobStatus;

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

  get expiresAt(): number | undefined {
    return this.number('expiresAt') || undefined;
  }

  get sourceChunks(): number {
    return this.number('sourceChunks');
  }

  outcomeChunks(to: string): number {
    return this.number(`outcomes:${to}`);
  }

  usageOf(route: number): Required<Usage> {
    return {
      sentCharacters: this.number(`sentCharacters:${route}`),
      memoryCharacters: this.number(`memoryCharacters:${route}`),
      requests: this.number(`requests:${route}`),
    };
  }

  /** The job as callers see it, without its translations and webhook deliveries. */
  toJob(): Job {
    const { spec } = this;
    const completion = this.completion;
    const detected = new Set(completion?.detectedLanguages?.filter((language) => language !== null));
    const usages = spec.providers.map((_, route) => this.usageOf(route));
    const sum = (name: keyof Usage): number => usages.reduce((total, usage) => total + usage[name], 0);
    return {
      id: this.id,
      status: this.status,
      from: spec.from ?? (detected.size === 1 ? [...detected][0]! : null),
      detectedLanguages: completion?.detectedLanguages,
      to: spec.to,
      format: spec.format,
      provider: spec.providers[0]!,
      label: spec.label ?? null,
      progress: { done: this.number('done'), total: this.number('total') },
      usage: {
        sourceCharacters: spec.sourceCharacters,
        sentCharacters: sum('sentCharacters'),
        memoryCharacters: sum('memoryCharacters'),
        requests: sum('requests'),
      },
      usageByProvider: Object.fromEntries(
        usages.flatMap(({ sentCharacters, requests }, route) =>
          requests > 0 ? [[spec.providers[route]!, { sentCharacters, requests }]] : [],
        ),
      ),
      warnings: this.warnings,
      error: this.json<JobError>('error') ?? null,
      metadata: spec.metadata,
      createdAt: this.time('createdAt')!,
      finishedAt: this.time('finishedAt'),
      expiresAt: this.time('expiresAt'),
    };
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
