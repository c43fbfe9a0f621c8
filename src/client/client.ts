import type { CatalogSummary } from '../catalogs/schemas.js';
import type { FormatList, Job, ProviderList } from '../jobs/model/job.js';
import type { KeySummary } from '../keys/schemas.js';
import { Catalog } from './catalogs/catalog.js';
import { Corrections } from './corrections.js';
import { Datasets } from './datasets.js';
import { Glossaries } from './glossaries.js';
import { Jobs, type TranslateOptions } from './jobs.js';
import type { Submission } from './submission.js';
import { Transport, type CallOptions, type ClientOptions } from './transport.js';
import { Usage } from './usage.js';

/** What one language's translation is: a string for a text or a document, else the shape that was sent. */
type Translated<Input> = Input extends { text: string[] }
  ? string[]
  : Input extends { text: infer Text extends object }
    ? Text
    : string;

export type CompletedJob<Translation = string | string[]> = Omit<Job, 'translations'> & {
  status: 'completed';
  /** By canonical language tag, as listed in `to`. */
  translations: Record<string, Translation>;
};

export class TranspliceClient {
  readonly jobs: Jobs;
  readonly datasets: Datasets;
  readonly corrections: Corrections;
  readonly glossaries: Glossaries;
  readonly usage: Usage;
  private readonly transport: Transport;

  constructor(private readonly options: ClientOptions) {
    this.transport = new Transport(options);
    this.jobs = new Jobs(this.transport);
    this.datasets = new Datasets(this.transport);
    this.corrections = new Corrections(this.transport);
    this.glossaries = new Glossaries(this.transport);
    this.usage = new Usage(this.transport);
  }

  /** Translates a text, a record, an array or a document of any size. Throws `JobFailedError` if the job does not complete. */
  translate<Input extends Submission>(
    submission: Input,
    options: Omit<TranslateOptions, 'translations'> = {},
  ): Promise<CompletedJob<Translated<Input>>> {
    return this.jobs.run(submission, options) as Promise<CompletedJob<Translated<Input>>>;
  }

  async catalogs({ signal }: CallOptions = {}): Promise<CatalogSummary[]> {
    return (await this.transport.json<{ catalogs: CatalogSummary[] }>('v1/catalogs', { signal })).catalogs;
  }

  catalog(name: string): Catalog {
    return new Catalog(this.options, name);
  }

  async providers({ signal }: CallOptions = {}): Promise<ProviderList['providers']> {
    return (await this.transport.json<ProviderList>('v1/providers', { signal })).providers;
  }

  async formats({ signal }: CallOptions = {}): Promise<FormatList['formats']> {
    return (await this.transport.json<FormatList>('v1/formats', { signal })).formats;
  }

  /** The API keys that this one may see, by name. The keys themselves are never shown. */
  async keys({ signal }: CallOptions = {}): Promise<KeySummary[]> {
    return (await this.transport.json<{ keys: KeySummary[] }>('v1/keys', { signal })).keys;
  }

  async eraseMemory({ signal }: CallOptions = {}): Promise<void> {
    await this.transport.send('v1/memory', { method: 'DELETE', signal });
  }

  async webhookSecret({ signal }: CallOptions = {}): Promise<string> {
    return (await this.transport.json<{ secret: string }>('v1/webhooks/secret', { signal })).secret;
  }

  /** Resolves with the new secret. */
  async rotateWebhookSecret({ signal }: CallOptions = {}): Promise<string> {
    const call = { method: 'POST', repeatable: false, signal } as const;
    return (await this.transport.json<{ secret: string }>('v1/webhooks/secret/rotate', call)).secret;
  }
}
