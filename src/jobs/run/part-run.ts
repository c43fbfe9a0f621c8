import { ProviderError, type TextResult, type TranslationRequest } from '../../../providers/provider.js';
import { GatewayError } from '../../core/errors.js';
import type { ConfiguredProvider } from '../../engines/configured-provider.js';
import type { JobMemory } from '../../memory/job-memory.js';
import type { Claims } from '../../memory/translation-memory.js';
import { hasSurroundings } from '../../pipeline/briefs/write-brief.js';
import type { Suspicion } from '../../pipeline/checks/check-reply.js';
import { voteOf } from '../../pipeline/detection/detection.js';
import { divide, type Division, type PackedPart } from '../../pipeline/divide.js';
import type { Piece } from '../../pipeline/packing/pack.js';
import { charactersIn } from '../../pipeline/packing/request-maker.js';
import type { Part } from '../../pipeline/part.js';
import { continueSearch, narrowSearch, partForAttempt } from '../../pipeline/replies/isolation.js';
import { readReply, smaller } from '../../pipeline/replies/read-reply.js';
import { codeOf, type Span } from '../../runtime/tracing/tracer.js';
import { savingsOf } from '../../usage/entry.js';
import type { Usage } from '../model/record.js';
import type { LeasedPart, TicketChange } from '../scheduling/lines.js';
import { MAX_ATTEMPTS } from '../scheduling/queues.js';
import { ticketFor, unmeasuredTicket } from '../scheduling/ticket.js';
import type { Change, NewPart } from '../state/job-store.js';
import type { FindExamples } from './examples.js';
import type { PartJob } from './part-job.js';
import type { PartRouter } from './part-router.js';
import type { Passenger } from './receipt.js';
import { secondOpinions, type Doubted } from './second-opinions.js';
import { startPartSpan } from './spans.js';

/** A text that is called too large is cut no further at these lengths. A fallback is better than half a sentence. */
const SENTENCE_LENGTH = 200;
const FEW_WORDS_LENGTH = 32;
/** A shared element that does not come apart is paid for twice, so an engine with that habit gets no more. */
const MAX_UNSEPARATED = 2;
/** No text causes these, so a shared request that meets one is not taken apart. */
const ACCOUNT_FAULTS = ['provider_quota_exceeded', 'provider_unauthorized'];
const MAX_WAIT_FOR_SECOND_OPINION_MS = 60_000;

/** What a part has to send, and what else its division found. */
interface Outgoing {
  packedPart: PackedPart;
  request: TranslationRequest;
  division: Division;
}

/** One attempt at one part: at most one place in one request, and then one change to the job. */
export class PartRun {
  readonly attempt: number;
  /** Whoever runs the part ends it. */
  readonly span: Span | undefined;
  /** Set by `prepare` if there is something to send. */
  outgoing: Outgoing | undefined;
  /** Applies if the request still holds the part when it finishes. It then goes back in line, unless it `wantsRetry`. */
  ticketChange: TicketChange | undefined;
  wantsRetry = false;
  /** Its share of the tokens that its request took. */
  tokens: Usage | undefined;
  /** What this attempt sends of the stored part. */
  private readonly part: Part;

  constructor(
    readonly leased: LeasedPart,
    readonly claims: Claims,
    private readonly provider: ConfiguredProvider,
    private readonly memory: JobMemory,
    private readonly router: PartRouter,
    private readonly job: PartJob,
    private readonly findExamples: FindExamples,
  ) {
    this.attempt = (leased.ticket.failures ?? 0) + 1;
    this.span = startPartSpan(leased, this.attempt);
    this.part = partForAttempt(leased.part, this.attempt);
  }

  /** Its text has made a request fail before, so another failure says little of the provider. */
  get isSuspect(): boolean {
    return this.attempt > 1 || this.part.isolation !== undefined;
  }

  /** Whether this is a first attempt, at a small share of its job. */
  get isOneOfMany(): boolean {
    const { spec, ticket } = this.leased;
    return (
      !this.isSuspect && spec.sourceCharacters * spec.to.length > this.provider.concurrency * ticket.characters * 2
    );
  }

  /** Whether it is among the job's first to share array elements. Its reply may show that the next should not. */
  get triesSharing(): boolean {
    const shares = this.outgoing?.packedPart.packed.some((pieces) => pieces.length > 1) ?? false;
    return shares && this.leased.unseparated >= 0;
  }

  /** After `keep`: whether the end of its request has nothing left to do for it. */
  get isDone(): boolean {
    return !this.ticketChange && this.claims.names.size === 0;
  }

  get passenger(): Passenger {
    const { request, packedPart } = this.outgoing!;
    return { leased: this.leased, request, pair: packedPart.part, tokens: this.tokens };
  }

  private get isSecondOpinion(): boolean {
    return this.part.doubtedBy !== undefined;
  }

  /** Divides the part by the provider, limits, languages and memory of this moment. */
  async prepare(prefersFallback: boolean): Promise<void> {
    this.ticketChange = await this.router.reroute(prefersFallback);
    if (this.ticketChange) return;
    const { spec, ticket, unseparated } = this.leased;
    const { provider, memory } = this;
    const work = unseparated < MAX_UNSEPARATED ? this.part : { ...this.part, singly: true };
    const division = await divide(work, { spec, provider, memory, languages: await this.router.languages() });
    for (const outcome of division.outcomes) if (outcome.recipe) outcome.improvised = true;

    const [packedPart, ...more] = division.parts.filter(({ held, awaits }) => !held && awaits === undefined);
    if (!packedPart || more.length > 0) return this.commit(division, {}, continueSearch(this.part));
    const request = packedPart.maker.request(packedPart.packed, await this.findExamples(packedPart));
    // Its ticket has taken only so much of the provider's rate.
    const isOverRate = provider.charactersPerMinute && packedPart.maker.cost(request) > ticket.characters;
    if (isOverRate) return this.commit(division, {}, continueSearch(this.part));

    const others = division.parts.filter((part) => part !== packedPart);
    this.outgoing = { packedPart, request, division: { ...division, parts: others } };
    // Packing adds sizes up, which an operator's own provider may not do when it writes its body.
    if (packedPart.maker.overflows(request))
      await this.replaceWith([smaller(packedPart), ...continueSearch(this.part)]);
  }

  /** Keeps what is sent within the job's `maxCharacters` and the tenant's budget. */
  async charge(): Promise<void> {
    if (await this.job.charge(this.provider, this.outgoing!.request, !this.isSecondOpinion)) return;
    this.outgoing = undefined;
    if (this.isSecondOpinion) await this.giveUp();
  }

  /** It cannot go in this request after all, and returns to the line as what it has turned out to be. */
  stayBehind(): void {
    const { share, characters } = ticketFor(this.outgoing!.packedPart, this.leased.spec);
    this.ticketChange = { share: share ?? null, characters };
    this.outgoing = undefined;
  }

  /** For a part that has something to send, and need not wait for its request to end. */
  returnToLine(): Promise<void> {
    return this.replaceWith([this.outgoing!.packedPart.part, ...continueSearch(this.part)]);
  }

  limitCompany(parts: number): void {
    this.ticketChange = { company: parts };
  }

  async keep(results: readonly TextResult[], suspicions?: readonly (Suspicion | undefined)[]): Promise<void> {
    const { packedPart, request, division } = this.outgoing!;
    const { part } = packedPart;
    const reply = readReply(packedPart, results, this.leased.spec, { suspicions });
    const { outcomes, detections, unseparated, misplaced } = reply;
    const failures = this.isSecondOpinion ? [] : reply.failures;
    const unanswered = this.isSecondOpinion ? reply.failures.map(({ piece }) => piece) : [];
    const doubted = { part, misplaced, answered: reply.doubted, others: unanswered, held: detections.length > 0 };
    const known = reply.toRemember.filter(({ from }) => from);
    const detected = detections.flatMap(({ sample, language }) =>
      language ? [{ texts: sample.map(({ text }) => text), language }] : [],
    );
    // What is sent again of a sample waits for the other samples, to go in its item's language.
    const parts = reply.followUps.map((followUp) => this.newPart(followUp, detections.length > 0));
    if (failures.length > 0) {
      const remainder = { ...part, pieces: failures.map(({ piece }) => piece), unusable: true };
      parts.unshift({ part: remainder, ticket: { ...this.leased.ticket, share: undefined } });
    }
    const votes = detections.map(({ sample, language }) => voteOf(sample, language));
    const usage = { requests: 1, sentCharacters: charactersIn(request), ...this.tokens };
    await Promise.all([
      // The memory is a saving, not a promise: a Redis too full for it must not cost the job its reply.
      Promise.allSettled([this.memory.remember(part.to, known), this.memory.rememberLanguages(detected)]),
      this.commit(division, { outcomes, parts, votes, unseparated, usage }, continueSearch(this.part), doubted),
    ]);
    // A text that may pass next time comes first, so that it is not given up with one that never will.
    const failure = failures.find(({ error }) => error.kind === 'transient') ?? failures[0];
    if (failure) await this.spendAttempt(failure.error, failure.piece);
  }

  /** This is the one place where the kind of a request's failure decides what follows. */
  async handleFailure(error: ProviderError, shared: { parts: number; isProbe: boolean }): Promise<void> {
    const { packedPart, request } = this.outgoing!;
    const { pieces } = packedPart.part;
    const { kind } = error;
    this.span?.fail(error.code);

    const isLongWait = (error.retryAfterMs ?? 0) > MAX_WAIT_FOR_SECOND_OPINION_MS;
    if (this.isSecondOpinion && (kind === 'transient' || isLongWait)) return this.spendAttempt(error);
    if (kind === 'throttled' || (kind === 'transient' && shared.isProbe)) return;
    if (shared.parts > 1 && !ACCOUNT_FAULTS.includes(error.code)) return this.limitCompany(Math.ceil(shared.parts / 2));
    if ((kind === 'text' || (kind === 'too_large' && pieces.length === 1)) && hasSurroundings(request.brief)) {
      return this.replaceWith([{ ...packedPart.part, isolation: this.part.isolation, bare: true }]);
    }
    if (kind === 'too_large' && (await this.isWorthCutting())) {
      return this.replaceWith([smaller(packedPart), ...continueSearch(this.part)]);
    }
    if (kind === 'markup' && request.markup) {
      return this.replaceWith([{ ...packedPart.part, markup: false }, ...continueSearch(this.part)]);
    }
    const isSearching = this.leased.part.isolation !== undefined;
    const mayBeOneText =
      kind === 'text' ? pieces.length > 1 || this.part.isolation : kind === 'transient' && isSearching;
    if (mayBeOneText) return this.replaceWith(narrowSearch(this.part, pieces));
    const isItsText = kind === 'text' || (kind === 'transient' && this.leased.part.pieces.length === 1);
    await this.spendAttempt(error, isItsText ? pieces[0] : undefined);
  }

  /** For an error in any step of this part. It must not harm the others in its request. */
  async handleFault(error: unknown): Promise<void> {
    this.outgoing = undefined;
    this.span?.fail(codeOf(error));
    if (error instanceof ProviderError) return this.spendAttempt(error);
    if (error instanceof GatewayError && error.code === 'limits_too_small') {
      this.ticketChange = await this.router.failOver();
      if (!this.ticketChange)
        await (this.isSecondOpinion ? this.giveUp() : this.job.failAtProvider(error, this.attempt));
      return;
    }
    if (await this.job.reportFault(error, this.attempt)) this.retry();
  }

  failAsDeadly(deaths: number): Promise<void> {
    return this.job.failAsDeadly(deaths);
  }

  /** `culprit` is the text that failed, if one did. */
  private async spendAttempt(error: ProviderError, culprit?: Piece): Promise<void> {
    this.span?.fail(error.code);
    if (this.isSecondOpinion) {
      this.ticketChange = await this.router.failOver();
      return this.ticketChange ? undefined : this.giveUp();
    }
    if (error.kind === 'transient' && this.attempt < MAX_ATTEMPTS) return this.retry();
    if (error.kind !== 'permanent') this.ticketChange = await this.router.failOver();
    if (!this.ticketChange) return this.job.failAtProvider(error, this.attempt, culprit);
    if (error.kind === 'quota') await this.router.takeJobAlong();
  }

  /** The pieces of a second opinion keep the doubtful answers that they have. */
  private giveUp(): Promise<void> {
    return this.job.commit({ parts: [], outcomes: [], usage: {} });
  }

  private retry(): void {
    this.ticketChange = { failures: this.attempt };
    this.wantsRetry = true;
  }

  /** Size is not why a short text was refused, and cutting it would end in single letters. */
  private async isWorthCutting(): Promise<boolean> {
    const { packedPart, request } = this.outgoing!;
    if (packedPart.part.pieces.length > 1) return true;
    const { maxItemLength, maxTotalLength } = this.provider.limits;
    const short = (await this.router.failOver()) ? SENTENCE_LENGTH : FEW_WORDS_LENGTH;
    return request.texts[0]!.length > Math.min(short, maxItemLength.max / 2, maxTotalLength.max / 2);
  }

  private replaceWith(parts: Part[]): Promise<void> {
    const { division } = this.outgoing!;
    this.outgoing = undefined;
    return this.commit(division, {}, parts);
  }

  /** Stores the change with all that the division found, and with `followUps` as further parts. */
  private async commit(
    division: Division,
    change: Partial<Change>,
    followUps: Part[],
    doubted?: Doubted,
  ): Promise<void> {
    const { spec } = this.leased;
    const others = [...(doubted?.others ?? []), ...division.doubted];
    const asked = await secondOpinions({ part: this.part, ...doubted, others }, this.provider, spec, this.router);
    const { failures, company } = this.leased.ticket;
    const divided = division.parts.map((each) => {
      // Were these forgotten during a wait, two jobs would take a failing text over from one another without end.
      const history = each.awaits === undefined ? {} : { failures, company };
      return { part: each.part, ticket: { ...ticketFor(each, spec), ...history }, held: each.held, after: each.awaits };
    });
    return this.job.commit({
      ...change,
      parts: [...(change.parts ?? []), ...divided, ...followUps.map((part) => this.newPart(part, false)), ...asked],
      outcomes: [...division.outcomes, ...(change.outcomes ?? [])],
      votes: [...division.votes, ...(change.votes ?? [])],
      usage: { ...change.usage, memoryCharacters: division.memoryCharacters },
      savings: savingsOf(spec, this.provider, this.part, division),
    });
  }

  private newPart(part: Part, held: boolean): NewPart {
    return { part, ticket: unmeasuredTicket(part, this.provider.name, this.leased.spec), held };
  }
}
