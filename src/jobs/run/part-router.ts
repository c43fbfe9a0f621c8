import { groupByLanguage } from '../../pipeline/divide.js';
import { isInTarget } from '../../pipeline/part.js';
import type { Failover, PartLanguages } from '../scheduling/failover.js';
import type { LeasedPart, TicketChange } from '../scheduling/lines.js';
import type { Scheduler } from '../scheduling/scheduler.js';
import type { JobTexts } from '../state/job-texts.js';

/** Decides which of its job's providers a running part goes to. Each answer is the change that takes it there. */
export class PartRouter {
  private detected: Promise<Map<number, string>> | undefined;

  constructor(
    private readonly leased: LeasedPart,
    private readonly texts: JobTexts,
    private readonly failover: Failover,
    private readonly scheduler: Scheduler,
  ) {}

  /** Undefined if the part stays where it is. */
  async reroute(prefersFallback: boolean): Promise<TicketChange | undefined> {
    const { spec, ticket } = this.leased;
    const onward = prefersFallback ? await this.failOver() : undefined;
    if (onward || ticket.provider === ticket.home) return onward;
    // It may have been moved here before its language was detected.
    if (await this.failover.hasLanguages(ticket.provider, spec, await this.partLanguages())) return undefined;
    return (await this.failOver()) ?? { ...moveTo(ticket.home), staysHere: true };
  }

  /** Undefined if no later provider has the part's languages. */
  async failOver(): Promise<TicketChange | undefined> {
    const { spec, ticket } = this.leased;
    const next = await this.failover.nextProvider(spec, ticket.provider, await this.partLanguages());
    return next === undefined ? undefined : moveTo(next);
  }

  /** The next provider that has the part's languages, unless it is down. */
  async readyFallback(): Promise<string | undefined> {
    const name = (await this.failOver())?.provider;
    return name && !(await this.failover.isDown(name)) ? name : undefined;
  }

  /** For a failure that the job's waiting parts would meet too. */
  async takeJobAlong(): Promise<void> {
    const { joined } = await this.failover.moveJob(this.leased.job, this.leased.ticket.provider);
    this.scheduler.wake(joined);
  }

  /** The languages that are known for the part's items. */
  languages(): Promise<Map<number, string>> {
    const { from, pieces } = this.leased.part;
    const items = from === undefined ? [...new Set(pieces.map(({ item }) => item))] : [];
    return (this.detected ??= this.texts.languages(this.leased.job, items));
  }

  private async partLanguages(): Promise<PartLanguages> {
    const { part, spec } = this.leased;
    const sources = [...groupByLanguage(part, await this.languages()).keys()];
    return {
      sources: sources.filter((from) => !isInTarget(from, part.to, spec)).map((from) => from || undefined),
      to: part.to,
    };
  }
}

function moveTo(provider: string): TicketChange {
  return { provider, characters: 0, share: null, failures: null, company: null };
}
