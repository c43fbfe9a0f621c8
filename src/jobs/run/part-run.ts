import pRetry from 'p-retry';
import { ProviderError, type TextResult, type TranslationRequest } from '../../../providers/provider.js';
import { GatewayError } from '../../core/errors.js';
import type { ConfiguredProvider } from '../../engines/configured-provider.js';
import { JobMemory } from '../../memory/job-memory.js';
import { voteOf } from '../../pipeline/detection/detection.js';
import { divide, type Division, type PackedPart } from '../../pipeline/divide.js';
import type { Piece } from '../../pipeline/packing/pack.js';
import { charactersIn } from '../../pipeline/packing/request-maker.js';
import type { NewPart, Part } from '../../pipeline/part.js';
import { continueSearch, narrowSearch, partForAttempt } from '../../pipeline/replies/isolation.js';
import { readReply, smaller } from '../../pipeline/replies/read-reply.js';
import { isRedisUnavailable } from '../../redis/connections.js';
import { hasEnded, type JobError } from '../model/job.js';
import type { JobSpec } from '../model/spec.js';
import type { JobServices } from '../open-jobs.js';
import type { ProviderGate } from '../scheduling/provider-gate.js';
import { MAX_ATTEMPTS, type PartEntry } from '../scheduling/queues.js';
import type { Stagger } from '../scheduling/stagger.js';
import type { BegunPart, Change } from '../state/job-store.js';
import { PartRouter } from './part-router.js';

/** A text that is called too large is cut no further at these lengths. A fallback is better than half a sentence. */
const SENTENCE_LENGTH = 200;
const FEW_WORDS_LENGTH = 32;
/** A shared element that does not come apart is paid for twice, so an engine with that habit gets no more. */
const MAX_UNSEPARATED = 2;

export interface PartContext extends JobServices {
  provider: ConfiguredProvider;
  gate: ProviderGate;
  stagger: Stagger;
  /** Ends waiting, but no request in flight. */
  stopping: AbortSignal;
}

/** What the queue should do with the entry. `retry` spends one of its attempts and `later` does not. */
export type Disposition = 'done' | 'retry' | 'later' | 'failed';

export async function runPart(context: PartContext, entry: PartEntry, attempt: number): Promise<Disposition> {
  const begun = await context.store.begin(entry, entry);
  if (!begun) return 'done';
  context.runner.expect(begun.spec);
  if (begun.stored) return new PartRun(context, entry, attempt, begun, begun.stored).run();
  // An earlier run stored its work, and may have died before it queued what comes next.
  await context.dispatcher.dispatch(entry, await context.store.advance(entry), begun.spec);
  return 'done';
}

/** One attempt at one part: at most one paid request, and then one change to the job. */
class PartRun {
  private readonly spec: JobSpec;
  private readonly memory: JobMemory;
  private readonly router: PartRouter;
  /** What this attempt sends of the stored part. */
  private readonly part: Part;

  constructor(
    private readonly context: PartContext,
    private readonly entry: PartEntry,
    private readonly attempt: number,
    private readonly begun: BegunPart,
    private readonly stored: { part: Part; revision: number },
  ) {
    this.spec = begun.spec;
    this.memory = new JobMemory(context.memory, entry.tenant, this.spec, context.provider);
    this.router = new PartRouter(context, entry, this.spec, stored.part);
    this.part = partForAttempt(stored.part, attempt);
  }

  async run(): Promise<Disposition> {
    if (await this.router.settle(this.context.provider, this.begun.jobRoute)) return 'done';
    try {
      const division = await this.divide();
      const [only, ...more] = division.parts;
      if (only && !only.held && more.length === 0) return await this.send(only, division);
      await this.commit(division, { followUps: [...division.parts, ...ready(continueSearch(this.part))] });
      return 'done';
    } catch (error) {
      if (error instanceof ProviderError) return this.handleFailure(error);
      if (!(error instanceof GatewayError && error.code === 'limits_too_small')) throw error;
      return this.giveUp(error.code, error.message, true);
    }
  }

  private async divide(): Promise<Division> {
    const { part } = this;
    const division = await divide(this.begun.unseparated < MAX_UNSEPARATED ? part : { ...part, singly: true }, {
      spec: this.spec,
      provider: this.context.provider,
      memory: this.memory,
      languages: await this.router.languages(),
    });
    for (const outcome of division.outcomes) if (outcome.recipe) outcome.improvised = true;
    return division;
  }

  private async send(packedPart: PackedPart, division: Division): Promise<Disposition> {
    const { gate, stagger, store, stopping } = this.context;
    const { maker, packed } = packedPart;
    const request = maker.request(packed);
    // Packing adds sizes up, which an operator's own provider may not do when it writes its body.
    if (maker.overflows(request)) return this.sendSmaller(packedPart, division);

    for (;;) {
      const admission = await gate.admit({
        characters: maker.cost(request),
        isRetry: this.attempt > 1,
        hasFallback: () => this.router.hasFallback(),
        isWanted: async () => !hasEnded((await store.status(this.entry)) ?? 'cancelled'),
        signal: stopping,
      });
      if (admission === 'unwanted') return 'done';
      if (admission === 'down') return (await this.router.failOver(false)) ? 'done' : 'later';

      const answer = await stagger.send(() => this.request(request));
      if (!(answer instanceof ProviderError)) return this.keep(packedPart, division, request, answer);
      await store.count(this.entry, this.entry.route, { requests: 1 });
      // This is the one place where a failure's kind decides what follows.
      if (answer.kind === 'too_large' && (await this.isWorthCutting(request, packedPart)))
        return this.sendSmaller(packedPart, division);
      if (answer.kind === 'throttled') {
        await gate.pause(answer.retryAfterMs);
        continue;
      }
      const { pieces } = packedPart.part;
      if (answer.kind === 'markup' && request.markup) {
        return this.replace(division, [{ ...packedPart.part, markup: false }, ...continueSearch(this.part)]);
      }
      if (answer.kind === 'text' && (pieces.length > 1 || this.part.isolation)) {
        return this.replace(division, narrowSearch(this.part, pieces));
      }
      if (answer.kind !== 'transient')
        return this.handleFailure(answer, answer.kind === 'text' ? pieces[0] : undefined);
      const failuresInARow = await gate.failed(this.entry.id);
      if (admission === 'probe') return 'later';
      if (this.stored.part.isolation) return this.replace(division, narrowSearch(this.part, pieces));
      const isAlone = this.stored.part.pieces.length === 1;
      return this.handleFailure(answer, isAlone ? pieces[0] : undefined, failuresInARow > MAX_ATTEMPTS);
    }
  }

  private async request(request: TranslationRequest): Promise<TextResult[] | ProviderError> {
    const { provider, metrics, logger } = this.context;
    const finished = metrics.requestStarted(provider.name);
    try {
      const translations = await provider.translate(request);
      finished({ characters: charactersIn(request) });
      return translations;
    } catch (error) {
      const { code } = error as ProviderError;
      finished({ code });
      // The provider's own words may quote the text, so only the job gets them.
      logger.warn(
        { jobId: this.entry.id, part: this.entry.part, attempt: this.attempt, provider: provider.name, code },
        'Request failed',
      );
      return error as ProviderError;
    }
  }

  private async keep(
    packedPart: PackedPart,
    division: Division,
    request: TranslationRequest,
    translations: TextResult[],
  ): Promise<Disposition> {
    const { part } = packedPart;
    const { verified, outcomes, followUps, failures, detections, unseparated } = readReply(
      packedPart,
      translations,
      this.spec,
    );
    const known = verified.filter(({ from }) => from);
    const detected = detections.flatMap(({ sample, language }) =>
      language ? [{ texts: sample.map(({ text }) => text), language }] : [],
    );
    // What is sent again of a sample waits for the other samples, to go in its item's language.
    const held = detections.length > 0;
    await Promise.all([
      // The memory is a saving, not a promise: a Redis too full for it must not cost the job its reply.
      Promise.all([this.memory.remember(part.to, known), this.memory.rememberLanguages(detected)]).catch(
        () => undefined,
      ),
      this.context.gate.succeeded(),
      this.commit(division, {
        outcomes,
        followUps: [...followUps.map((followUp) => ({ part: followUp, held })), ...ready(continueSearch(this.part))],
        remainder: failures.length > 0 ? { ...part, pieces: failures.map(({ piece }) => piece) } : undefined,
        votes: detections.map(({ sample, language }) => voteOf(sample, language)),
        unseparated,
        usage: { requests: 1, sentCharacters: charactersIn(request) },
      }),
    ]);
    // A text that may pass next time comes first, so that it is not given up with one that never will.
    const failure = failures.find(({ error }) => error.kind === 'transient') ?? failures[0];
    return failure ? this.handleFailure(failure.error, failure.piece) : 'done';
  }

  /** Size is not why a short text was refused, and cutting it would end in single letters. */
  private async isWorthCutting({ texts }: TranslationRequest, { part }: PackedPart): Promise<boolean> {
    if (part.pieces.length > 1) return true;
    const { maxItemLength, maxTotalLength } = this.context.provider.limits;
    const short = (await this.router.hasFallback()) ? SENTENCE_LENGTH : FEW_WORDS_LENGTH;
    return texts[0]!.length > Math.min(short, maxItemLength.max / 2, maxTotalLength.max / 2);
  }

  private sendSmaller(packedPart: PackedPart, division: Division): Promise<Disposition> {
    return this.replace(division, [smaller(packedPart), ...continueSearch(this.part)]);
  }

  private async replace(division: Division, parts: Part[]): Promise<Disposition> {
    await this.commit(division, { followUps: ready(parts) });
    return 'done';
  }

  private async commit(division: Division, change: Partial<Change>): Promise<void> {
    const { store, dispatcher, stopping } = this.context;
    const whole: Change = {
      of: { part: this.entry.part, revision: this.stored.revision },
      route: this.entry.route,
      to: this.stored.part.to,
      followUps: [],
      ...change,
      outcomes: [...division.outcomes, ...(change.outcomes ?? [])],
      votes: [...division.votes, ...(change.votes ?? [])],
      usage: { ...change.usage, memoryCharacters: division.memoryCharacters },
    };
    // The reply is paid for, so it is held until Redis takes it.
    const next = await pRetry(() => store.commit(this.entry, whole), {
      retries: Infinity,
      minTimeout: 250,
      maxTimeout: 2000,
      shouldRetry: ({ error }) => isRedisUnavailable(error) && !stopping.aborted,
    });
    await dispatcher.dispatch(this.entry, next, this.spec);
  }

  /** `culprit` is the text that failed, if one did. `providerIsSpent`: the job's other parts would fare no better. */
  private handleFailure(
    error: ProviderError,
    culprit?: Piece,
    providerIsSpent = error.kind === 'quota',
  ): Promise<Disposition> | 'retry' {
    if (error.kind === 'transient' && this.attempt < MAX_ATTEMPTS) return 'retry';
    return this.giveUp(error.code, error.message, error.kind !== 'permanent', providerIsSpent, culprit);
  }

  private async giveUp(
    code: string,
    reason: string,
    mayFailOver: boolean,
    wholeJob = false,
    culprit?: Piece,
  ): Promise<Disposition> {
    if (mayFailOver && (await this.router.failOver(wholeJob))) return 'done';
    const { part } = this.entry;
    const provider = this.context.provider.name;
    const attempts = this.attempt;
    const place = culprit && (await this.placeOf(culprit));
    const subject = place ? `The text at ${describePlace(place)}` : `Part ${part}`;
    const message = `${subject} failed at the provider "${provider}" after ${attempts} ${attempts === 1 ? 'attempt' : 'attempts'}: ${reason}`;
    await this.context.dispatcher.end(this.entry, {
      status: 'failed',
      error: { code, message, provider, part, attempts, ...place, reason },
    });
    return 'failed';
  }

  private async placeOf(piece: Piece): Promise<TextPlace | undefined> {
    const { tenant, id } = this.entry;
    const place = await this.context.dispatcher.locate({ tenant, id, piece, to: this.part.to }, this.spec);
    return this.spec.array ? { item: piece.item, ...place } : place;
  }
}

type TextPlace = Pick<JobError, 'item' | 'line' | 'column'>;

function describePlace({ item, line }: TextPlace): string {
  return [item !== undefined && `item ${item}`, line !== undefined && `line ${line}`].filter(Boolean).join(', ');
}

function ready(parts: Part[]): NewPart[] {
  return parts.map((part) => ({ part, held: false }));
}
