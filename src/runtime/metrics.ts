import { Counter, Gauge, Histogram, type Registry } from 'prom-client';
import { TenantMetrics } from './tenant-metrics.js';

export interface LineState {
  provider: string;
  waiting: number;
  active: number;
  delayed: number;
  oldestSeconds: number;
  paused: boolean;
}

export interface Backlog {
  jobs: { queued: number; running: number };
  lines: LineState[];
  webhooks: number;
}

/** Counters are each process's own; gauges describe the whole gateway. Only those of `tenants` name one. */
export class JobMetrics {
  readonly tenants = new TenantMetrics();
  private readonly accepted: Counter;
  private readonly ended: Counter<'status'>;
  private readonly latency: Histogram<'provider'>;
  private readonly errors: Counter<'provider' | 'code'>;
  private readonly characters: Counter<'provider'>;
  private readonly webhookAttempts: Counter<'outcome'>;
  private readonly unfinished: Gauge<'status'>;
  private readonly depth: Gauge<'provider' | 'state'>;
  private readonly age: Gauge<'provider'>;
  private readonly paused: Gauge<'provider'>;
  private readonly webhooksPending: Gauge;

  constructor(registry: Registry) {
    const metric = <Label extends string>(
      name: string,
      help: string,
      ...labelNames: Label[]
    ): MetricOptions<Label> => ({
      name: `transplice_${name}`,
      help,
      labelNames,
      registers: [registry],
    });
    this.accepted = new Counter(metric('jobs_accepted_total', 'Jobs accepted.'));
    this.ended = new Counter(metric('jobs_ended_total', 'Jobs ended.', 'status'));
    this.latency = new Histogram({
      ...metric('provider_request_seconds', 'Time taken by requests to a provider.', 'provider'),
      buckets: [0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60],
    });
    this.errors = new Counter(metric('provider_errors_total', 'Failed requests to a provider.', 'provider', 'code'));
    this.characters = new Counter(
      metric('provider_characters_total', 'Characters that a provider translated.', 'provider'),
    );
    this.webhookAttempts = new Counter(metric('webhook_attempts_total', 'Webhook calls made.', 'outcome'));
    this.unfinished = new Gauge(metric('jobs_unfinished', 'Jobs that have not ended.', 'status'));
    this.depth = new Gauge(
      metric(
        'queue_depth',
        'Parts waiting for a provider, and its requests that are active or wait for a retry.',
        'provider',
        'state',
      ),
    );
    this.age = new Gauge(
      metric('queue_oldest_age_seconds', 'The longest that a job has now waited for a turn at a provider.', 'provider'),
    );
    this.paused = new Gauge(metric('provider_paused', '1 while a provider is throttled or down.', 'provider'));
    this.webhooksPending = new Gauge(metric('webhooks_pending', 'Webhooks not yet delivered or given up.'));
    // A series that only appears with its first failure would hide that failure from rate().
    for (const status of ['completed', 'failed', 'cancelled']) this.ended.inc({ status }, 0);
    for (const outcome of ['delivered', 'retrying', 'failed']) this.webhookAttempts.inc({ outcome }, 0);
  }

  jobAccepted(tenant: string): void {
    this.tenants.countJob(tenant, 'accepted');
    this.accepted.inc();
  }

  jobEnded(tenant: string, status: string): void {
    this.tenants.countJob(tenant, status);
    this.ended.inc({ status });
  }

  requestStarted(provider: string): (outcome: { characters: number } | { code: string }) => void {
    const stop = this.latency.startTimer({ provider });
    return (outcome) => {
      stop();
      if ('code' in outcome) this.errors.inc({ provider, code: outcome.code });
      else this.characters.inc({ provider }, outcome.characters);
    };
  }

  webhookAttempted(outcome: string): void {
    this.webhookAttempts.inc({ outcome });
  }

  show({ jobs, lines, webhooks }: Backlog): void {
    for (const [status, count] of Object.entries(jobs)) this.unfinished.set({ status }, count);
    for (const { provider, oldestSeconds, paused, ...states } of lines) {
      for (const [state, count] of Object.entries(states)) this.depth.set({ provider, state }, count);
      this.age.set({ provider }, oldestSeconds);
      this.paused.set({ provider }, Number(paused));
    }
    this.webhooksPending.set(webhooks);
  }
}

interface MetricOptions<Label extends string> {
  name: string;
  help: string;
  labelNames: Label[];
  registers: Registry[];
}
