import type { TranslationRequest } from '../../../providers/provider.js';
import type { ConfiguredProvider } from '../../engines/configured-provider.js';
import type { Piece } from '../../pipeline/packing/pack.js';
import { charactersIn } from '../../pipeline/packing/request-maker.js';
import { untilStored } from '../../redis/once.js';
import { addRequest } from '../../usage/amounts.js';
import type { Budgets } from '../../usage/budgets.js';
import { budgetExceeded } from '../../usage/shortfall.js';
import type { JobError } from '../model/job.js';
import { isLight } from '../model/work-estimate.js';
import { partName, requestKey, type LeasedPart } from '../scheduling/lines.js';
import type { Change, JobStore } from '../state/job-store.js';
import { fitsSnapshot } from '../state/snapshot.js';
import type { Dispatcher } from './dispatcher.js';
import type { Faults } from './faults.js';

type TextPlace = Pick<JobError, 'item' | 'line' | 'column' | 'section'>;

/** A job as one of its running parts sees it: what the part stores in it, counts against it, and ends it with. */
export class PartJob {
  private readonly providerIndex: number;

  constructor(
    private readonly leased: LeasedPart,
    private readonly store: JobStore,
    private readonly dispatcher: Dispatcher,
    private readonly faults: Faults,
    private readonly budgets: Budgets,
    private readonly stopping: AbortSignal,
  ) {
    this.providerIndex = leased.spec.providers.indexOf(leased.ticket.provider);
  }

  async commit(change: Omit<Change, 'of' | 'providerIndex' | 'to'>): Promise<void> {
    const { job, number, ticket, spec } = this.leased;
    const { providerIndex } = this;
    const wantsSnapshot = isLight(spec.work) && fitsSnapshot(spec);
    const whole = { ...change, of: { part: number, ticket }, providerIndex, to: ticket.to, wantsSnapshot };
    const next = await untilStored(() => this.store.commit(job, whole), this.stopping);
    await this.dispatcher.dispatch(job, next, spec);
  }

  /** Gives whether the request may go. If it would pass `maxCharacters` or the tenant's budget, the job fails, unless it can do without the request. */
  async charge(provider: ConfiguredProvider, request: TranslationRequest, isNeeded: boolean): Promise<boolean> {
    const { job, spec, ticket } = this.leased;
    const limits = this.budgets.limitsOf(job.tenant);
    if (spec.maxCharacters === undefined && !limits) return true;
    const characters = charactersIn(request);
    const [verdict, shortfall] = await this.store.charge(job, {
      part: partName(this.leased),
      characters,
      allowance: spec.maxCharacters,
      budget: limits && {
        limits,
        amounts: addRequest({}, provider, request, characters),
        request: requestKey(provider.name, ticket.request!),
        isNeeded,
      },
    });
    if (!isNeeded) return verdict === 'charged';
    if (verdict === 'over budget') {
      const { code, message } = budgetExceeded(shortfall, "The job's next request");
      await this.fail({ code, message: `${message} A retry then sends only what is missing.` });
    } else if (verdict === 'over allowance') {
      await this.fail({
        code: 'max_characters_exceeded',
        message: `Some text had to be sent again, which would take the job past the ${spec.maxCharacters} characters that "maxCharacters" allows. Submit it again: the memory has what was translated.`,
      });
    }
    return verdict === 'charged';
  }

  /** `culprit` is the text that failed, if one did. */
  async failAtProvider(cause: { code: string; message: string }, attempts: number, culprit?: Piece): Promise<void> {
    const { code, message: reason } = cause;
    const { number: part, ticket } = this.leased;
    const { provider } = ticket;
    const place = culprit && (await this.placeOf(culprit));
    const subject = place ? `The text at ${describePlace(place)}` : `Part ${part}`;
    const tries = `${attempts} ${attempts === 1 ? 'attempt' : 'attempts'}`;
    const message = `${subject} failed at the provider "${provider}" after ${tries}: ${reason}`;
    await this.fail({ code, message, provider, part, attempts, ...place, reason });
  }

  /** Gives whether the step should be tried again. */
  reportFault(error: unknown, attempt: number): Promise<boolean> {
    return this.faults.report(this.leased.job, error, attempt);
  }

  failAsDeadly(deaths: number): Promise<void> {
    return this.faults.failAsDeadly(this.leased.job, deaths);
  }

  private async fail(error: JobError): Promise<void> {
    await this.dispatcher.end(this.leased.job, { status: 'failed', error });
  }

  private async placeOf(piece: Piece): Promise<TextPlace | undefined> {
    const { job, ticket, spec } = this.leased;
    const place = await this.dispatcher.locate({ ...job, piece, to: ticket.to }, spec);
    return spec.array ? { item: piece.item, ...place } : place;
  }
}

function describePlace({ item, section, line }: TextPlace): string {
  return [item !== undefined && `item ${item}`, section, line !== undefined && `line ${line}`]
    .filter(Boolean)
    .join(', ');
}
