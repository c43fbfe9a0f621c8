import { GatewayError, StorageError } from '../../core/errors.js';
import { proseOf, type MarkedText } from '../../core/marks.js';
import { inPages } from '../../core/pages.js';
import type { ProviderRegistry } from '../../engines/registry.js';
import type { DocumentWarning, Place } from '../../formats/document.js';
import { JobMemory } from '../../memory/job-memory.js';
import type { TranslationMemory } from '../../memory/translation-memory.js';
import { Glossary } from '../../pipeline/glossary.js';
import type { Piece } from '../../pipeline/packing/pack.js';
import { pieceKey } from '../../pipeline/part.js';
import { ImpliedLanguages } from '../model/applied-corrections.js';
import { hasEnded, type JobWarning } from '../model/job.js';
import type { LastRead, ReadJob } from '../model/last-read.js';
import { ItemDoubts } from '../model/item-doubts.js';
import { providerWarnings } from '../model/provider-warnings.js';
import { itemsFor, readItems } from '../model/read-items.js';
import type { Completion, JobRecord } from '../model/record.js';
import { providersFor, type JobRef, type JobSpec } from '../model/spec.js';
import { Warnings } from '../model/warnings.js';
import { unmeasuredTicket } from '../scheduling/ticket.js';
import type { Chunk } from '../state/job-blobs.js';
import type { JobResults } from '../state/job-results.js';
import type { JobSources } from '../state/job-sources.js';
import type { Assembly, JobStore, NewPart, Next } from '../state/job-store.js';
import { readOutcomes, type JobTexts } from '../state/job-texts.js';
import { fitsSnapshot, type Snapshot } from '../state/snapshot.js';
import { binaryOutputOf, textOutputOf } from './output.js';
import { checkAnswers } from './check-answers.js';
import { ALREADY_IN_TARGET, TargetTranslation } from './target-translation.js';

/** A part is divided into requests on the main thread, which a whole job's pieces would hold up. */
const PIECES_PER_PART = 2000;

/** Undefined if the job has ended meanwhile; `next` if it turned out to need more parts. */
export type Assembled = Assembly | { next: Next } | undefined;

/** Splices a job's translations into its source, and stores the output. */
export class Assembler {
  constructor(
    private readonly store: JobStore,
    private readonly texts: JobTexts,
    private readonly sources: JobSources,
    private readonly results: JobResults,
    private readonly providers: ProviderRegistry,
    private readonly memory: TranslationMemory,
    private readonly lastRead: LastRead,
  ) {}

  async assemble({ spec, snapshot, ...job }: JobRef & { spec: JobSpec; snapshot?: Snapshot }): Promise<Assembled> {
    const kept = this.lastRead.take(job.id);
    if (fitsSnapshot(spec)) snapshot ??= await this.store.snapshot(job);
    const record = snapshot?.record ?? (await this.store.find(job));
    if (!record || hasEnded(record.status)) return undefined;
    const texts = snapshot ? this.texts.in(snapshot) : this.texts;
    const { source, items } = kept ?? (await this.read(job, record, snapshot?.sourceChunk));
    const languages = spec.from === undefined ? await texts.languages(job, [...items.documents.keys()]) : undefined;
    const languageOf = (item: number): string | undefined => spec.from ?? (languages!.get(item) || undefined);
    const found = new Warnings();
    // Only such a job can be a collection's.
    const doubts = spec.array && spec.label !== undefined && spec.to.length === 1 ? new ItemDoubts() : undefined;
    const implied = new ImpliedLanguages();
    const results: Completion['results'] = {};
    const output: Chunk[] = [];

    for (const to of spec.to) {
      const translation = new TargetTranslation(
        await readOutcomes(texts.outcomeChunks(job, record, to)),
        source,
        spec,
        to,
        languageOf,
      );
      const { resolver } = translation;
      const translations = new Map<number, readonly MarkedText[]>();
      const own = itemsFor(items, to);
      for (const [item, document] of own.documents) {
        const where = { item: spec.array ? item : undefined, to };
        const translate = (segment: MarkedText, index: number): MarkedText => {
          const { text, warnings, correctedFrom } = translation.of(item, document, index, segment);
          for (const { code, message } of warnings) {
            found.add(code, () => ({ message, ...where, ...document.placeOf(index) }));
            doubts?.add(item, code);
          }
          if (correctedFrom !== undefined && languages) implied.add(item, correctedFrom);
          return text;
        };
        translations.set(item, document.segments.map(translate));
        if (spec.from === undefined && translation.leaves(item))
          found.add(ALREADY_IN_TARGET.code, () => ({ ...ALREADY_IN_TARGET, ...where }));
      }
      if (resolver.missing.length > 0) {
        const change = { providerIndex: 0, to, parts: partsOf(resolver.missing, spec, to), outcomes: [], usage: {} };
        return { next: await this.store.commit(job, change) };
      }
      const change = await checkAnswers(resolver.answered.values(), spec, to, () => this.memoriesOf(job, spec, to));
      if (change) return { next: await this.store.commit(job, change) };
      const warn = (warning: DocumentWarning): void => found.add(warning.code, () => ({ ...warning, to }));
      const [result, outcomes] = await Promise.all([
        source.file
          ? this.results.putBinary(job, to, binaryOutputOf(own, translations, to, warn), record.upload!, output)
          : this.results.putText(job, to, textOutputOf(own, translations, to, spec), output),
        this.results.keepOutcomes(job, to, texts.outcomeChunks(job, record, to), output),
      ]);
      results[to] = { ...result, outcomes };
      const known = resolver.toRemember.filter(({ item }) => languageOf(item) !== undefined);
      await this.memoryOf(job, record, to)
        ?.remember(
          to,
          known.map((entry) => ({ ...entry, from: languageOf(entry.item)! })),
        )
        .catch(unlessRedisIsFull);
    }

    const detected = [...(languages ?? [])].filter(([, language]) => language);
    await this.memoryOf(job, record, spec.to[0]!)
      ?.rememberLanguages(
        detected.map(([item, language]) => ({ texts: items.documents.get(item)!.segments, language })),
      )
      .catch(unlessRedisIsFull);
    const warnings = [...record.warnings, ...(await this.fallbackWarnings(record)), ...found.list()];
    const detectedLanguages = languages && items.firsts.map((item) => languageOf(item) ?? implied.of(item) ?? null);
    return {
      completion: { warnings, detectedLanguages, doubts: doubts?.byItem(items.firsts), results },
      output,
      endings: record.endings,
    };
  }

  /** Where a piece first stands in the source, for an error's message. */
  async locate({ piece, to, ...job }: JobRef & { piece: Piece; to: string }): Promise<Place | undefined> {
    const record = await this.store.find(job);
    if (!record || hasEnded(record.status)) return undefined;
    const source = await this.sources.read(job, record).catch((error: unknown) => {
      // The job must fail for its own reason.
      if (!(error instanceof GatewayError)) throw error;
    });
    if (!source) return undefined;
    const alone = { ...source, items: source.items.slice(piece.item, piece.item + 1), itemFormats: undefined };
    const items = await readItems(alone, {
      ...record.spec,
      format: source.itemFormats?.[piece.item] ?? record.spec.format,
    });
    const document = itemsFor(items, to).documents.get(0)!;
    const glossary = new Glossary(source.glossary[to] ?? {});
    const sent = document.segments.map((segment) => (piece.about ? segment : glossary.apply(segment).text));
    const prose = proseOf(piece.text);
    const whole = sent.indexOf(piece.text);
    const index = whole >= 0 ? whole : sent.findIndex((text) => proseOf(text).includes(prose));
    return index < 0 ? undefined : document.placeOf(index);
  }

  private async read(job: JobRef, record: JobRecord, firstChunk?: Buffer | null): Promise<ReadJob> {
    const source = await this.sources.read(job, record, firstChunk);
    return { source, items: await readItems(source, record.spec) };
  }

  private memoriesOf({ tenant }: JobRef, spec: JobSpec, to: string): JobMemory[] {
    const providers = providersFor(spec, to).flatMap((name) => this.providers.find(name) ?? []);
    return providers.map((provider) => new JobMemory(this.memory, tenant, spec, provider));
  }

  /** What is joined from the work of several providers is no one provider's answer, and is not remembered whole. */
  private memoryOf(job: JobRef, record: JobRecord, to: string): JobMemory | undefined {
    const provider = this.providers.find(providersFor(record.spec, to)[0]!);
    return provider && usedFallbacks(record, to).length === 0
      ? new JobMemory(this.memory, job.tenant, record.spec, provider)
      : undefined;
  }

  private async fallbackWarnings(record: JobRecord): Promise<JobWarning[]> {
    const { spec } = record;
    const warnings: JobWarning[] = [];
    for (const name of spec.providers) {
      const targets = spec.to.filter((to) => usedFallbacks(record, to).includes(name));
      const provider = targets.length > 0 && this.providers.find(name);
      if (provider) warnings.push(...(await providerWarnings(provider, spec, targets)));
    }
    // A provider may be one target's fallback and another's first.
    return warnings.filter(({ message }) => !record.warnings.some((planned) => planned.message === message));
  }
}

/** The memory is only a saving, and a job that ends is what makes room. */
function unlessRedisIsFull(error: unknown): void {
  if (!(error instanceof StorageError && error.kind === 'full')) throw error;
}

function partsOf(missing: Piece[], spec: JobSpec, to: string): NewPart[] {
  const distinct = new Map(missing.map((piece) => [pieceKey(piece, spec), piece]));
  return Array.from(inPages(distinct.values(), PIECES_PER_PART), (pieces) => {
    const part = { pieces, from: spec.from, to, markup: true };
    return { part, ticket: unmeasuredTicket(part, providersFor(spec, to)[0]!, spec) };
  });
}

/** Those of a target's fallbacks that translated some of the job. */
function usedFallbacks(record: JobRecord, to: string): string[] {
  const [, ...fallbacks] = providersFor(record.spec, to);
  return fallbacks.filter((name) => {
    const { sentCharacters, memoryCharacters } = record.usageOf(record.spec.providers.indexOf(name));
    return sentCharacters + memoryCharacters > 0;
  });
}
