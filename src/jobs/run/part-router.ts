import type { ConfiguredProvider } from '../../engines/configured-provider.js';
import { groupByLanguage } from '../../pipeline/divide.js';
import { RequestMaker } from '../../pipeline/packing/request-maker.js';
import { isInTarget, type Part } from '../../pipeline/part.js';
import type { JobSpec } from '../model/spec.js';
import type { JobServices } from '../open-jobs.js';
import type { PartEntry } from '../scheduling/queues.js';

/** Moves one part between the providers of its job. */
export class PartRouter {
  constructor(
    private readonly context: JobServices,
    private readonly entry: PartEntry,
    private readonly spec: JobSpec,
    private readonly part: Part,
  ) {}

  /** Gives whether the part has left `provider`, because the job has, or because it cannot serve the part. */
  async settle(provider: ConfiguredProvider, jobRoute: number): Promise<boolean> {
    if (jobRoute > this.entry.route && (await this.failOver(false))) return true;
    if (this.entry.route === 0 || (await this.hasLanguages(provider))) return false;
    // A job's parts follow a failover together, whatever their languages. From the start, this one finds its own way.
    await this.moveTo(0, false);
    return true;
  }

  async hasFallback(): Promise<boolean> {
    return (await this.nextRoute()) !== undefined;
  }

  /** Gives whether a later provider took the part. With `wholeJob`, the job's other parts follow it. */
  async failOver(wholeJob: boolean): Promise<boolean> {
    const route = await this.nextRoute();
    if (route !== undefined) await this.moveTo(route, wholeJob);
    return route !== undefined;
  }

  private async moveTo(route: number, wholeJob: boolean): Promise<void> {
    const next = await this.context.store.reroute(this.entry, { part: this.entry.part, route }, wholeJob);
    await this.context.dispatcher.dispatch(this.entry, next, this.spec);
  }

  /** The first later provider of the job that can take this part. */
  private async nextRoute(): Promise<number | undefined> {
    for (let route = this.entry.route + 1; route < this.spec.providers.length; route++) {
      const provider = this.context.providers.find(this.spec.providers[route]!);
      if (provider && (await this.hasLanguages(provider))) return route;
    }
    return undefined;
  }

  private async hasLanguages(provider: ConfiguredProvider): Promise<boolean> {
    const { part } = this;
    const sources = [...groupByLanguage(part, await this.languages()).keys()];
    const makers = sources
      .filter((from) => !isInTarget(from, part.to, this.spec))
      .map((from) => RequestMaker.for({ ...part, from: from || undefined }, provider, this.spec));
    return (await Promise.allSettled(makers)).every(({ status }) => status === 'fulfilled');
  }

  /** The languages that are known for the part's items. */
  languages(): Promise<Map<number, string>> {
    const { from, pieces } = this.part;
    const items = from === undefined ? [...new Set(pieces.map(({ item }) => item))] : [];
    return this.context.texts.languages(this.entry, items);
  }
}
