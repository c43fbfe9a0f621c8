import type { ProviderRegistry } from '../../engines/registry.js';
import { RequestMaker } from '../../pipeline/packing/request-maker.js';
import { providersFor, type JobRef, type JobSpec } from '../model/spec.js';
import type { JobStore } from '../state/job-store.js';
import type { Lines } from './lines.js';

const PARTS_PER_CALL = 500;

/** One target, and the source languages that a part holds. Undefined stands for one that is yet to be detected. */
export interface PartLanguages {
  sources: readonly (string | undefined)[];
  to: string;
}

/** Finds the provider that takes over from another, and moves waiting parts to it. */
export class Failover {
  constructor(
    private readonly providers: ProviderRegistry,
    private readonly store: JobStore,
    private readonly lines: Lines,
  ) {}

  /** The first of the job's providers after `current` that has these languages. */
  async nextProvider(spec: JobSpec, current: string, languages: PartLanguages): Promise<string | undefined> {
    const names = providersFor(spec, languages.to);
    for (const name of names.slice(names.indexOf(current) + 1)) {
      if (await this.hasLanguages(name, spec, languages)) return name;
    }
    return undefined;
  }

  async hasLanguages(name: string, spec: JobSpec, { sources, to }: PartLanguages): Promise<boolean> {
    const provider = this.providers.find(name);
    if (!provider) return false;
    const makers = sources.map((from) => RequestMaker.for({ from, to, markup: false }, provider, spec));
    return (await Promise.allSettled(makers)).every(({ status }) => status === 'fulfilled');
  }

  isDown(name: string): Promise<boolean> {
    return this.lines.isDown(name);
  }

  /** Moves the parts that a job has waiting at `provider`. Gives the lines joined, and how many had nowhere to go. */
  async moveJob(job: JobRef, provider: string): Promise<{ joined: string[]; left: number }> {
    const spec = (await this.store.find(job))?.spec;
    const joined = new Set<string>();
    let left = 0;
    while (spec) {
      const parts = await this.lines.waitingParts(job, provider, left, PARTS_PER_CALL);
      const moves: [string, string][] = [];
      for (const { place, ticket } of parts) {
        const languages = { sources: [ticket.from], to: ticket.to };
        const next = ticket.staysHere ? undefined : await this.nextProvider(spec, provider, languages);
        if (next === undefined) left++;
        else moves.push([place, next]);
      }
      if (moves.length > 0) for (const line of await this.lines.move(job, moves)) joined.add(line);
      if (parts.length < PARTS_PER_CALL) break;
    }
    return { joined: [...joined], left };
  }
}
