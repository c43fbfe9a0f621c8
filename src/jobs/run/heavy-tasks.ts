import type { ProviderRegistry } from '../../engines/registry.js';
import type { Routing } from '../../engines/routes.js';
import type { StyleSettings } from '../../pipeline/briefs/style.js';
import { makeWay } from '../../runtime/own-turn.js';
import { isSmall } from '../../runtime/threads/thread-calls.js';
import type { Threads } from '../../runtime/threads/threads.js';
import type { Intake, Submission } from '../intake/intake.js';
import { bytesOfSubmission, isBinaryFile, sizeOfSubmission } from '../intake/read-submission.js';
import type { JobSpec } from '../model/spec.js';
import { isLight, TooHeavy } from '../model/work-estimate.js';
import type { JobRereader } from '../review/job-rereader.js';
import type { Replanner } from '../review/replanner.js';
import type { Scheduler } from '../scheduling/scheduler.js';
import type { Assembler } from '../assembly/assembler.js';

/** Most of a large binary file is pictures, which are not read. Its text is not known until it has been. */
const MAX_BINARY_WORK = 16 * 1024 * 1024;

/** The steps whose time grows with a job's text. */
export type HeavyTasks = Pick<Intake, 'accept' | 'plan'> &
  Pick<Assembler, 'assemble' | 'locate'> &
  Pick<JobRereader, 'tabulate' | 'correct'> &
  Pick<Replanner, 'replan'>;

export type Input<Name extends keyof HeavyTasks> = Parameters<HeavyTasks[Name]>[0];
export type Output<Name extends keyof HeavyTasks> = Awaited<ReturnType<HeavyTasks[Name]>>;

/** These change while the gateway runs, so they are read at the moment of use. */
export interface TenantConfig {
  tenants: Record<string, StyleSettings | undefined>;
  hasSeveralTenants: boolean;
}

/** What a thread is handed. */
export interface HeavyCall {
  name: keyof HeavyTasks;
  input: Input<keyof HeavyTasks>;
  /** The settings that may have changed since the thread started. */
  current: TenantConfig & { routing: Routing };
}

/** Runs a heavy task in place if its job is light, and else on a thread, which has the same tasks. */
export class TaskRunner {
  constructor(
    private readonly tasks: HeavyTasks,
    private readonly threads: Threads,
    private readonly scheduler: Pick<Scheduler, 'wake'>,
    private readonly providers: Pick<ProviderRegistry, 'routing'>,
    private readonly config: TenantConfig,
  ) {}

  /** How much work a submission is shows only once it is read, so a short one is begun in place. */
  async takeIn<Name extends 'accept' | 'plan'>(name: Name, submission: Submission): Promise<Output<Name>> {
    const { tenant, content } = submission;
    let work = sizeOfSubmission(content);
    if (content.kind === 'document' && isBinaryFile(content.options, content.mediaType)) {
      work = Math.min(work, MAX_BINARY_WORK);
    } else if (isSmall(work)) {
      makeWay();
      const wake = (providers: string[]): void => this.scheduler.wake(providers);
      try {
        return (await this.tasks[name]({ ...submission, inPlace: true, wake })) as Output<Name>;
      } catch (error) {
        if (!(error instanceof TooHeavy)) throw error;
        work = error.work;
      }
    }
    const bytes = bytesOfSubmission(content);
    return this.threads.run<Output<Name>>({ tenant, input: this.callOf(name, submission), work, bytes });
  }

  run<Name extends Exclude<keyof HeavyTasks, 'accept' | 'plan'>>(
    name: Name,
    input: Input<Name>,
    spec: JobSpec,
  ): Promise<Output<Name>> {
    const { work } = spec;
    if (isLight(work)) return this.tasks[name](input as never) as Promise<Output<Name>>;
    return this.threads.run<Output<Name>>({
      tenant: input.tenant,
      jobId: input.id,
      input: this.callOf(name, input),
      work,
    });
  }

  /** A thread is best started while the provider is working, so that assembly need not wait for it. */
  expect(spec: JobSpec): void {
    if (!isLight(spec.work)) this.threads.warmUp(spec.work);
  }

  private callOf(name: HeavyCall['name'], input: HeavyCall['input']): HeavyCall {
    const { tenants, hasSeveralTenants } = this.config;
    const own = Object.entries(tenants).filter(([tenant]) => tenant === input.tenant);
    return {
      name,
      input,
      current: { tenants: Object.fromEntries(own), hasSeveralTenants, routing: this.providers.routing },
    };
  }
}
