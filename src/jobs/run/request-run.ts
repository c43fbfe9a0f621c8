import type { Logger } from 'pino';
import { ProviderError, type TextResult, type TranslationRequest } from '../../../providers/provider.js';
import { testRequest } from '../../engines/check-provider.js';
import type { ConfiguredProvider } from '../../engines/configured-provider.js';
import { Claims, type TranslationMemory } from '../../memory/translation-memory.js';
import { charactersIn } from '../../pipeline/packing/request-maker.js';
import type { JobMetrics } from '../../runtime/metrics.js';
import {
  partName,
  requestKey,
  type BegunRequest,
  type LeasedPart,
  type Lines,
  type Spending,
} from '../scheduling/lines.js';
import type { Scheduler } from '../scheduling/scheduler.js';
import type { PartRun } from './part-run.js';

/** What BullMQ should do with the entry. `retry` spends one of its attempts and `later` does not. */
export type Disposition = 'done' | 'retry' | 'later';

export type StartPart = (leased: LeasedPart, provider: ConfiguredProvider, claims: Claims) => PartRun;

/** A step that was running when this many processes died is taken for the cause. */
export const MAX_DEATHS = 5;

/** Runs one provider's queue entries. Each is one attempt at one request, which may carry parts of several jobs. */
export class RequestRunner {
  constructor(
    private readonly provider: ConfiguredProvider,
    private readonly lines: Lines,
    private readonly scheduler: Scheduler,
    private readonly memory: TranslationMemory,
    private readonly startPart: StartPart,
    private readonly metrics: JobMetrics,
    private readonly logger: Logger,
  ) {}

  /** `deaths` is how many processes have died with this entry in hand. */
  async run(id: string, deaths: number): Promise<Disposition> {
    const { provider, lines, scheduler } = this;
    const { request, joined } = await lines.begin(provider, id);
    if (typeof request === 'string') {
      scheduler.wake([provider.name, ...joined]);
      return request === 'later' ? 'later' : 'done';
    }
    scheduler.wake(joined);

    const key = requestKey(provider.name, id);
    const parts = request.parts.map((leased) => this.startPart(leased, provider, new Claims(key, partName(leased))));
    if (request.purpose === 'test') await this.test(id);
    else if (deaths >= MAX_DEATHS) await forEach(parts, (part) => part.failAsDeadly(deaths));
    else if (deaths > 1 && parts.length > 1) for (const part of parts) part.limitCompany(1);
    else await this.translate(id, request, parts);
    return this.finish(id, parts);
  }

  private async translate(id: string, { purpose, isProviderDown }: BegunRequest, parts: PartRun[]): Promise<void> {
    await forEach(parts, (part) => part.prepare(isProviderDown && purpose === 'work'));
    await forEach(chooseTravellers(parts), (part) => part.charge());
    const travellers = parts.filter((part) => part.outgoing);
    if (travellers.length === 0) return this.vacate(id, { characters: 0, sign: 'none' });

    const request = combine(travellers);
    const characters = travellers[0]!.outgoing!.packedPart.maker.cost(request);
    const answer = await this.send(id, request, travellers);
    if (answer instanceof ProviderError) {
      const isSuspect = travellers.every((part) => part.isSuspect) && purpose === 'work';
      const sign = answer.kind === 'transient' && isSuspect ? 'none' : signOf(answer);
      const share = { parts: travellers.length, isProbe: purpose === 'probe' };
      // The slot is kept meanwhile, so that no further part of a job that now fails is sent.
      await forEach(travellers, (part) => part.handleFailure(answer, share));
      return this.vacate(id, { characters, sign, retryAfterMs: answer.retryAfterMs });
    }

    // The next request need not wait until this one's reply is stored. If this fails, `finish` frees the slot.
    const vacated = this.vacate(id, { characters, sign: 'well' }).catch(() => undefined);
    const results = new Map(travellers.map((part) => [part, answer.splice(0, part.outgoing!.request.texts.length)]));
    await forEach(travellers, (part) => part.keep(results.get(part)!));
    await vacated;
  }

  /** Any answer at all, even a refusal, shows that the provider is there. */
  private async test(id: string): Promise<void> {
    const request = await testRequest(this.provider);
    const answer = await this.send(id, request, []);
    const error = answer instanceof ProviderError ? answer : undefined;
    const sign = error && signOf(error) !== 'none' ? signOf(error) : 'well';
    await this.vacate(id, { characters: charactersIn(request), sign, retryAfterMs: error?.retryAfterMs });
  }

  private async send(id: string, request: TranslationRequest, parts: PartRun[]): Promise<TextResult[] | ProviderError> {
    const { name } = this.provider;
    const finished = this.metrics.requestStarted(name);
    try {
      const sentAt = performance.now();
      const results = await this.provider.translate(request);
      this.scheduler.observe(this.provider, performance.now() - sentAt);
      finished({ characters: charactersIn(request) });
      return results;
    } catch (error) {
      const { code } = error as ProviderError;
      finished({ code });
      const [first] = parts;
      const whose =
        parts.length === 1 ? { jobId: first!.leased.job.id, part: first!.leased.number } : { parts: parts.length };
      // The provider's own words may quote the text, so only the job gets them.
      this.logger.warn({ request: id, ...whose, attempt: first?.attempt, provider: name, code }, 'Request failed');
      return error as ProviderError;
    }
  }

  private async vacate(id: string, spending: Spending): Promise<void> {
    const vacated = this.lines.vacate(this.provider, id, spending);
    // Redis runs commands in order, so this already finds the slot free.
    this.scheduler.wake([this.provider.name]);
    await vacated;
  }

  private async finish(id: string, parts: PartRun[]): Promise<Disposition> {
    const changed = parts.filter((part) => part.ticketChange);
    const changes = Object.fromEntries(changed.map((part) => [partName(part.leased), part.ticketChange!]));
    // An entry has one count of attempts. Any further part that failed gets an entry of its own when its turn comes.
    const retried = parts.find((part) => part.wantsRetry);
    const claims = parts.map((part) => part.claims);
    const [, joined] = await Promise.all([
      parts[0] && this.memory.release(parts[0].leased.job.tenant, claims),
      this.lines.finish(this.provider.name, id, changes, retried && partName(retried.leased)),
    ]);
    this.scheduler.wake(joined);
    return retried ? 'retry' : 'done';
  }
}

/** Waits for every part, also when one fails, so that none is still at work when the entry is given up. */
async function forEach(parts: readonly PartRun[], step: (part: PartRun) => Promise<void>): Promise<void> {
  const results = await Promise.allSettled(parts.map((part) => step(part).catch((error) => part.handleFault(error))));
  for (const result of results) if (result.status === 'rejected') throw result.reason;
}

/** The scheduler went by the parts' tickets. Their languages or the limits may have changed since those were written. */
function chooseTravellers(parts: readonly PartRun[]): PartRun[] {
  const ready = parts.filter((part) => part.outgoing);
  if (ready.length < 2) return ready;
  const { maker } = ready[0]!.outgoing!.packedPart;
  const alike = ready.filter((part) => part.outgoing!.packedPart.maker.signature === maker.signature);
  while (alike.length > 1 && !maker.fits(combine(alike))) alike.length = Math.floor(alike.length * 0.9);
  for (const part of ready) if (!alike.includes(part)) part.stayBehind();
  return alike;
}

function combine(parts: readonly PartRun[]): TranslationRequest {
  return { ...parts[0]!.outgoing!.request, texts: parts.flatMap((part) => part.outgoing!.request.texts) };
}

function signOf({ kind }: ProviderError): Spending['sign'] {
  if (kind === 'throttled') return 'throttled';
  return kind === 'transient' ? 'failing' : 'none';
}
