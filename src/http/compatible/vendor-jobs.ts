import type { Request } from 'express';
import { GatewayError } from '../../core/errors.js';
import type { ProviderRegistry } from '../../engines/registry.js';
import type { Glossaries } from '../../glossaries/glossaries.js';
import { hasEnded, type JobRecord, type JobRef, type Jobs, type RequestDeduplication } from '../../jobs/index.js';
import { isSmall } from '../../runtime/threads/thread-calls.js';
import type { Threads } from '../../runtime/threads/threads.js';
import type { Bodies } from '../bodies.js';
import { FileUploads } from '../file-uploads.js';
import type { Call } from '../route.js';
import { submitterOf } from '../submissions.js';
import { CONVERTERS, type ConvertedBy, type Converter } from './convert.js';
import { convertDeeplDocument, isBinaryDocument } from './deepl/requests.js';
import { setJobHeaders } from './job-headers.js';
import { JobFailure } from './refusals.js';
import type { ProviderFacts, Routing, VendorRequest } from './vendor-request.js';

const CONVERT_MODULE = new URL('./convert.js', import.meta.url);

type AnyCall = Call<unknown, unknown>;

export interface Submitted {
  job: JobRef;
  fingerprint: string;
}

/** What the vendors' formats share: the way from a request to a job, and the wait for its end. */
export class VendorJobs {
  readonly providers: ProviderFacts[];

  constructor(
    private readonly jobs: Jobs,
    private readonly deduplication: RequestDeduplication,
    private readonly bodies: Bodies,
    private readonly threads: Threads,
    private readonly registry: ProviderRegistry,
    private readonly glossaries: Pick<Glossaries, 'list'>,
  ) {
    this.providers = registry.all.map(({ name, type, options, fallback }) => ({
      name,
      type,
      options,
      fallback,
      // The default may change while the gateway runs.
      get isDefault() {
        return name === registry.default?.name;
      },
    }));
  }

  submit<Name extends Converter>(call: AnyCall, name: Name): Promise<Submitted & Omit<ConvertedBy<Name>, 'content'>> {
    const { tenant, request, response } = call;
    return this.bodies.with(request, response, async (bytes) => {
      const { content, ...converted } = await this.convert(tenant, name, {
        ...rawRequest(request, bytes),
        providers: name === 'intento' ? this.providers : await this.withTargets(),
        routes: this.registry.routes,
        glossaries: await this.glossariesIfNamed(tenant, [request.url, bytes]),
      });
      const job = await this.deduplication.submit({ ...submitterOf(call), content }, converted.fingerprint);
      response.locals.jobId = job.id;
      return { ...converted, job };
    });
  }

  /** Its file is stored as it arrives. */
  submitDeeplDocument(call: AnyCall): Promise<Submitted> {
    const query = queryOf(call.request);
    return new FileUploads(this.bodies, this.jobs.uploads).withForm(
      call,
      (file, fields) => isBinaryDocument(file, fields, query),
      async (form) => {
        const glossaries = await this.glossariesIfNamed(call.tenant, [query, ...form.fields.map(({ name }) => name)]);
        const routing = { providers: await this.withTargets(), routes: this.registry.routes, glossaries };
        const { content, fingerprint } = convertDeeplDocument(form, query, routing);
        const job = await this.deduplication.submit({ ...submitterOf(call), content }, fingerprint);
        call.response.locals.jobId = job.id;
        return { fingerprint, job };
      },
    );
  }

  /** A look at the unread request spares all others the trip to Redis. */
  private async glossariesIfNamed(tenant: string, parts: (string | Buffer)[]): Promise<Routing['glossaries']> {
    return parts.some((part) => part.includes('glossary_id')) ? this.glossaries.list(tenant) : undefined;
  }

  private withTargets(): Promise<ProviderFacts[]> {
    return Promise.all(
      this.providers.map(async (facts) => {
        if (!facts.options.includes('formality')) return facts;
        const provider = this.registry.choose(facts.name);
        const [languages, withoutFormality] = await Promise.all([provider.languages(), provider.withoutFormality()]);
        return { ...facts, targets: languages && { all: languages.targets, withoutFormality } };
      }),
    );
  }

  /** Waits for as long as the caller does. The job outlives a caller who gives up, for their resend to find. */
  async completed({ signal, response }: AnyCall, { job, fingerprint }: Submitted): Promise<JobRecord> {
    const abandoned = signal();
    const record = await this.jobs.wait(job, Infinity, abandoned);
    if (!hasEnded(record.status)) {
      const message = 'This process is stopping. The job goes on: send the same request again for its result.';
      throw new GatewayError('overloaded', message, { retryAfterSeconds: 1 });
    }
    setJobHeaders(response, record);
    if (record.status !== 'completed') throw new JobFailure(record);
    if (!abandoned.aborted) await this.deduplication.release(job, fingerprint);
    return record;
  }

  private async convert<Name extends Converter>(
    tenant: string,
    name: Name,
    request: VendorRequest,
  ): Promise<ConvertedBy<Name>> {
    if (isSmall(request.bytes.length)) return (await CONVERTERS[name](request)) as ConvertedBy<Name>;
    const { bytes } = request;
    return this.threads.run({ tenant, module: CONVERT_MODULE, input: { name, request }, work: bytes.length, bytes });
  }
}

export function rawRequest(request: Request, bytes: Uint8Array): Omit<VendorRequest, keyof Routing> {
  return { bytes, contentType: request.headers['content-type'] ?? '', query: queryOf(request) };
}

function queryOf({ url }: Request): string {
  return /\?.*/.exec(url)?.[0] ?? '';
}
