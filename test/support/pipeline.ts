import { defineLimits } from '../../providers/provider.js';
import { configureProvider } from '../../src/engines/configure-provider.js';
import { planJob } from '../../src/jobs/intake/plan-job.js';
import { itemsFor, readItems } from '../../src/jobs/model/read-items.js';
import type { JobSource, JobSpec } from '../../src/jobs/model/spec.js';
import { JobMemory } from '../../src/memory/job-memory.js';
import type { TranslationMemory, MemoryEntry } from '../../src/memory/translation-memory.js';
import { divide, type Division, type DivisionContext } from '../../src/pipeline/divide.js';
import type { Outcome } from '../../src/pipeline/part.js';
import { readReply } from '../../src/pipeline/replies/read-reply.js';
import { Resolver } from '../../src/pipeline/resolver.js';
import { breaksLimits, shout, VENDOR_LIMITS, type EngineLimits } from './engine.js';

export interface ProviderSetup {
  /** In UTF-16 units. A request that breaks one fails. */
  limits?: EngineLimits;
  /** Whether the provider takes marks as tags, as it does by default. */
  markup?: boolean;
  /** Translates one text of a request. By default it shouts. */
  engine?: (text: string, request: { markup: boolean }) => string;
}

export interface PipelineOptions extends ProviderSetup {
  to?: string;
  /** For an engine that writes what the checks would refuse, to test that a format escapes it. */
  unchecked?: boolean;
  reading?: JobSource['reading'];
}

function providerOf({ limits, markup = true, engine = shout }: ProviderSetup) {
  const requestBody = ({ texts }: { texts: readonly string[] }) => JSON.stringify(texts.map((Text) => ({ Text })));
  return configureProvider(
    { name: 'engine', type: 'engine', settings: {}, fallback: [] },
    {
      limits: defineLimits('utf16', { ...VENDOR_LIMITS, ...limits }),
      markup,
      detects: 'text',
      options: [],
      concurrency: 1,
      requestBody,
      async translate(request) {
        if (breaksLimits(request.texts, Buffer.byteLength(requestBody(request)), limits))
          throw new Error('A request broke a limit.');
        return request.texts.map((text) => ({ text: engine(text, request) }));
      },
    },
    new AbortController().signal,
  );
}

function memoryInMap() {
  const answers = new Map<string, string>();
  return {
    recall: async (
      _tenant: string,
      preamble: string,
      texts: string[],
      read: (answer: string, index: number) => unknown,
    ) =>
      texts.map((text, index) =>
        answers.has(preamble + text) ? read(answers.get(preamble + text)!, index) : undefined,
      ),
    remember: async (_tenant: string, entries: MemoryEntry[]) =>
      entries.forEach(({ question, answer }) => answers.set(question, answer)),
  } as unknown as TranslationMemory;
}

/** What the steps of a job need, with no Redis and no network. The job is from English into Spanish unless it says. */
export function jobContext(setup: ProviderSetup = {}, job: Partial<JobSpec> = {}): DivisionContext {
  const provider = providerOf(setup);
  const spec: JobSpec = {
    from: 'en',
    to: ['es'],
    format: 'text',
    array: false,
    providers: [provider.name],
    options: {},
    memory: true,
    metadata: {},
    deadlineMs: 60_000,
    retentionMs: 60_000,
    sourceCharacters: 0,
    ...job,
  };
  return { spec, provider, memory: new JobMemory(memoryInMap(), 'shop', spec, provider), languages: new Map() };
}

/**
 * Takes an English document through a job's own steps in this process: read, cut, pack, encode, verify, send again
 * what came back damaged, join and assemble. Throws where the job would fail.
 */
export async function runPipeline(text: string, format: JobSpec['format'], options: PipelineOptions = {}) {
  const { to = 'es', reading = {} } = options;
  const context = jobContext(options, { format, to: [to], memory: false, sourceCharacters: text.length });
  const { spec, provider, memory } = context;
  const source = { items: [text], reading, glossary: {} };
  const outcomes = new Map<string, Outcome>();

  async function send(division: Division) {
    for (const outcome of division.outcomes) outcomes.set(outcome.key, outcome);
    for (const part of division.parts) {
      const reply = readReply(part, await provider.translate(part.maker.request(part.packed)), spec, {
        checks: options.unchecked ? [] : undefined,
      });
      if (reply.failures.length > 0) throw reply.failures[0].error;
      for (const outcome of reply.outcomes) outcomes.set(outcome.key, outcome);
      for (const followUp of reply.followUps) await send(await divide(followUp, context));
    }
  }
  const items = await readItems(source, spec);
  for await (const division of (await planJob({ spec, source, items }, () => ({ provider, memory }))).divisions)
    await send(division);

  const document = itemsFor(items, to).documents.get(0)!;
  const resolver = new Resolver(outcomes, spec, () => spec.from);
  const translations = document.segments.map((segment) => resolver.resolve({ item: 0, text: segment }).translation);
  if (resolver.missing.length > 0) throw new Error(`${resolver.missing.length} pieces were never translated.`);
  return [...document.assemble(translations, to)].join('');
}
