import type { Logger } from 'pino';
import { ProviderError, type TextResult, type Tokens, type TranslationRequest } from '../../../providers/provider.js';
import { testRequest } from '../../engines/check-provider.js';
import type { ConfiguredProvider } from '../../engines/configured-provider.js';
import { Claims, type TranslationMemory } from '../../memory/translation-memory.js';
import { charactersIn } from '../../pipeline/packing/request-maker.js';
import { compareShared } from '../../pipeline/replies/judge-answers.js';
import type { JobMetrics } from '../../runtime/metrics.js';
import { makeWay, ownTurn } from '../../runtime/own-turn.js';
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
import { Receipt } from './receipt.js';
import { startRequestSpan } from './spans.js';
import { shareTokens, TokenMeter } from './token-meter.js';

/** What BullMQ should do with the entry. `retry` spends one of its attempts and `later` does not. */
export type Disposition = 'done' | 'retry' | 'later';

export type StartPart = (leased: LeasedPart, provider: ConfiguredProvider, claims: Claims) => PartRun;

interface Answer {
  reply: TextResult[] | ProviderError;
  receipt: Receipt;
}

/** A step that was running when this many processes died is taken for the cause. */
export const MAX_DEATHS = 5;
/** Some claims end only with their entry, so it does not go on for ever. */
const MAX_PARTS_IN_A_ROW = 32;
/** Beside a reply that takes longer, the milliseconds that a follower saves do not count. */
const FOLLOWER_PATIENCE_MS = 1000;

/**
 * Runs one provider's queue entries. Each is one attempt at one request, which may carry parts of several jobs. While
 * a job has the provider to itself, its entries go on to its next parts, which spares their slots the trip through the queue.
 */
export class RequestRunner {
  constructor(
    private readonly provider: ConfiguredProvider,
    private readonly lines: Lines,
    private readonly scheduler: Scheduler,
    private readonly memory: TranslationMemory,
    private readonly startPart: StartPart,
    private readonly metrics: JobMetrics,
    private readonly logger: Logger,
    private readonly stopping: AbortSignal,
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

    const parts = request.parts.map((leased) => this.start(id, leased));
    try {
      if (request.purpose === 'test') await this.test(id);
      else if (deaths >= MAX_DEATHS) await forEach(parts, (part) => part.failAsDeadly(deaths));
      else if (deaths > 1 && parts.length > 1) for (const part of parts) part.limitCompany(1);
      else await this.translate(id, request, parts);
    } finally {
      for (const part of parts) part.span?.end();
    }
    return this.finish(id, parts);
  }

  private start(id: string, leased: LeasedPart): PartRun {
    return this.startPart(leased, this.provider, new Claims(requestKey(this.provider.name, id), partName(leased)));
  }

  private async translate(id: string, { purpose, isProviderDown }: BegunRequest, parts: PartRun[]): Promise<void> {
    const mayHaveFollowers = purpose === 'work' && parts.length === 1 && parts[0]!.isOneOfMany;
    if (!mayHaveFollowers) makeWay();
    await forEach(parts, (part) => part.prepare(isProviderDown && purpose === 'work'));
    await forEach(chooseTravellers(parts), (part) => part.charge());
    let travellers = parts.filter((part) => part.outgoing);
    if (travellers.length === 0) return this.vacate(id, { characters: 0, sign: 'none' });

    if (!mayHaveFollowers) makeWay();
    let answering = this.send(id, combine(travellers), travellers);
    for (let sent = 1; ; sent++) {
      // The reply that is on its way is paid for, so no failure with a follower may keep it from being stored.
      const follower =
        mayHaveFollowers && sent < MAX_PARTS_IN_A_ROW
          ? await this.findFollower(id, parts, answering).catch(() => undefined)
          : undefined;
      const { reply: answer, receipt } = await answering;
      if (!mayHaveFollowers) makeWay();
      if (answer instanceof ProviderError) return this.handleFailure(id, purpose, travellers, answer, receipt);
      if (!follower || !(await this.admit(id, follower, receipt).catch(() => false))) {
        // A quick provider would otherwise keep the process busy with a large job's replies, while small jobs wait at each step.
        if (mayHaveFollowers) await ownTurn();
        return this.keepLast(id, travellers, answer, receipt);
      }
      answering = this.send(id, combine([follower]), [follower]);
      // This also lets the request reach its socket first.
      await ownTurn();
      await keep(travellers, answer);
      for (const part of travellers) part.span?.end();
      // Held until the entry ends, a row of parts would be most of the process's memory.
      if (travellers[0]!.isDone) parts.splice(parts.indexOf(travellers[0]!), 1);
      travellers = [follower];
    }
  }

  /** A follower goes back in line if the reply is slow, since another slot may be free meanwhile. */
  private async findFollower(id: string, parts: PartRun[], answering: Promise<unknown>): Promise<PartRun | undefined> {
    const follower = await this.prepareFollower(id, parts);
    if (!follower || (await endsWithin(answering, FOLLOWER_PATIENCE_MS))) return follower;
    await this.memory.release(follower.leased.job.tenant, [follower.claims]);
    await follower.returnToLine();
    return undefined;
  }

  /** Adds the job's next part to `parts`, and gives it if it has something to send. */
  private async prepareFollower(id: string, parts: PartRun[]): Promise<PartRun | undefined> {
    if (parts.some((part) => part.ticketChange)) return undefined;
    if (parts.at(-1)!.triesSharing) return undefined;
    const leased = await this.lines.takeFollower(this.provider, id, parts[0]!.leased.job);
    if (!leased) return undefined;
    const follower = this.start(id, leased);
    parts.push(follower);
    await forEach([follower], (part) => part.prepare(false));
    return follower.outgoing && follower;
  }

  /** Since it was prepared, its job may have been cancelled, or another may have joined the line. */
  private async admit(id: string, follower: PartRun, receipt: Receipt): Promise<boolean> {
    const mayFollow = (json: string): Promise<boolean> =>
      this.lines.mayFollow(this.provider, id, follower.leased.job, json);
    if (this.stopping.aborted || !(await receipt.deliverWith(mayFollow))) return false;
    await follower.charge();
    return follower.outgoing !== undefined;
  }

  private async keepLast(id: string, travellers: PartRun[], answer: TextResult[], receipt: Receipt): Promise<void> {
    // The next request need not wait until this one's reply is stored. If this fails, `finish` frees the slot.
    const vacated = this.vacate(id, { characters: costOf(travellers), sign: 'well' }, receipt).catch(() => undefined);
    await keep(travellers, answer);
    await vacated;
  }

  private async handleFailure(
    id: string,
    purpose: BegunRequest['purpose'],
    travellers: PartRun[],
    error: ProviderError,
    receipt: Receipt,
  ): Promise<void> {
    await receipt.deliverWith((json) => this.lines.countFailure(json));
    const isSuspect = travellers.every((part) => part.isSuspect) && purpose === 'work';
    const sign = error.kind === 'transient' && isSuspect ? 'none' : signOf(error);
    const spending = { characters: costOf(travellers), sign, retryAfterMs: error.retryAfterMs };
    const share = { parts: travellers.length, isProbe: purpose === 'probe' };
    // The slot is kept meanwhile, so that no further part of a job that now fails is sent.
    await forEach(travellers, (part) => part.handleFailure(error, share));
    await this.vacate(id, spending);
  }

  /** Any answer at all, even a refusal, shows that the provider is there. */
  private async test(id: string): Promise<void> {
    const request = await testRequest(this.provider);
    const { reply: answer, receipt } = await this.send(id, request, []);
    const error = answer instanceof ProviderError ? answer : undefined;
    const sign = error && signOf(error) !== 'none' ? signOf(error) : 'well';
    await this.vacate(id, { characters: charactersIn(request), sign, retryAfterMs: error?.retryAfterMs }, receipt);
  }

  private async send(id: string, request: TranslationRequest, parts: PartRun[]): Promise<Answer> {
    const { name } = this.provider;
    const finished = this.metrics.requestStarted(name);
    const span = startRequestSpan(name, parts);
    span?.set({ 'transplice.texts': request.texts.length, 'transplice.characters': charactersIn(request) });
    const meter = new TokenMeter(this.provider, request);
    try {
      const sentAt = performance.now();
      const results = await this.provider.translate(request, meter.count);
      this.scheduler.observe(this.provider, performance.now() - sentAt);
      finished({ characters: charactersIn(request) });
      return { reply: results, receipt: this.account(request, parts, meter.read(true)) };
    } catch (error) {
      const { code, mayBeBilled } = error as ProviderError;
      finished({ code });
      span?.fail(code);
      const [first] = parts;
      const whose =
        parts.length === 1 ? { jobId: first!.leased.job.id, part: first!.leased.number } : { parts: parts.length };
      // The provider's own words may quote the text, so only the job gets them.
      this.logger.warn({ request: id, ...whose, attempt: first?.attempt, provider: name, code }, 'Request failed');
      const reply = error as ProviderError;
      return { reply, receipt: this.account(request, parts, meter.read(mayBeBilled), reply) };
    } finally {
      span?.end();
    }
  }

  /** Gives each part its share of the tokens, and writes down what the request cost. */
  private account(request: TranslationRequest, parts: PartRun[], tokens?: Tokens, error?: ProviderError): Receipt {
    const { provider } = this;
    const requests = parts.length > 0 ? parts.map((part) => part.outgoing!.request) : [request];
    const shares = tokens ? shareTokens(provider, tokens, requests.map(charactersIn)) : [];
    for (const [index, part] of parts.entries()) part.tokens = shares[index];
    const passengers =
      parts.length > 0 ? parts.map((part) => part.passenger) : [{ request, pair: request, tokens: shares[0] }];
    const receipt = new Receipt(provider, passengers, error, this.stopping);
    receipt.countIn(this.metrics.tenants);
    return receipt;
  }

  private async vacate(id: string, spending: Spending, receipt?: Receipt): Promise<void> {
    const vacate = (json?: string): Promise<void> => this.lines.vacate(this.provider, id, spending, json);
    const vacated = receipt ? receipt.deliverWith(vacate) : vacate();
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

function endsWithin(work: Promise<unknown>, waitMs: number): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, waitMs, false);
    const end = (): void => {
      clearTimeout(timer);
      resolve(true);
    };
    work.then(end, end);
  });
}

function combine(parts: readonly PartRun[]): TranslationRequest {
  return { ...parts[0]!.outgoing!.request, texts: parts.flatMap((part) => part.outgoing!.request.texts) };
}

function costOf(parts: readonly PartRun[]): number {
  return parts[0]!.outgoing!.packedPart.maker.cost(combine(parts));
}

function keep(parts: readonly PartRun[], answer: TextResult[]): Promise<void> {
  const found = parts.length > 1 ? compareShared(combine(parts), answer) : undefined;
  const suspicions = found?.size ? answer.map((_result, index) => found.get(index)) : undefined;
  // The steps begin in the parts' order.
  return forEach(parts, (part) => {
    const count = part.outgoing!.request.texts.length;
    return part.keep(answer.splice(0, count), suspicions?.splice(0, count));
  });
}

function signOf({ kind }: ProviderError): Spending['sign'] {
  if (kind === 'throttled') return 'throttled';
  return kind === 'transient' ? 'failing' : 'none';
}
