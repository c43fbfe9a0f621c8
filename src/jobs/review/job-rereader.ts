import type { Corrections } from '../../corrections/corrections.js';
import { GatewayError } from '../../core/errors.js';
import { UNDETERMINED } from '../../core/languages.js';
import type { MarkedText } from '../../core/marks.js';
import { inPages } from '../../core/pages.js';
import type { AnyDocument } from '../../formats/document.js';
import { textKey } from '../../pipeline/part.js';
import { itemsFor, readItems, type ReadItems } from '../model/read-items.js';
import type { JobRecord } from '../model/record.js';
import type { JobSegment } from '../model/segment.js';
import type { JobRef } from '../model/spec.js';
import { binaryOutputOf, textOutputOf } from '../assembly/output.js';
import { ALREADY_IN_TARGET, TargetTranslation } from '../assembly/target-translation.js';
import { hold, type HeldResult, type JobResults } from '../state/job-results.js';
import type { JobSources } from '../state/job-sources.js';
import type { JobStore } from '../state/job-store.js';
import { readOutcomes, type JobTexts } from '../state/job-texts.js';
import { applyLaterCorrections } from './later-corrections.js';
import { tableOf, type SegmentTable } from './segment-table.js';

type JobTarget = JobRef & { to: string };
type Translated = Pick<JobSegment, 'from' | 'source' | 'target' | 'origin' | 'warnings' | 'partlyCorrected'>;

interface Reread {
  record: JobRecord;
  items: ReadItems & { isBinary: boolean };
  translate: (item: number, document: AnyDocument, index: number) => Translated;
}

const SEGMENTS_PER_STEP = 2000;

/**
 * Goes through a job as assembly did, from its source and its outcomes. So a job that nobody reviews pays for no list
 * of its segments, and one that has not completed shows what it has so far.
 */
export class JobRereader {
  constructor(
    private readonly store: JobStore,
    private readonly texts: JobTexts,
    private readonly sources: JobSources,
    private readonly results: JobResults,
    private readonly corrections: Corrections,
  ) {}

  async tabulate(target: JobTarget): Promise<SegmentTable> {
    const { record, items, translate } = await this.reread(target);
    function* segments(): Generator<JobSegment> {
      let number = 0;
      for (const [item, first] of items.firsts.entries()) {
        const document = items.documents.get(first)!;
        for (const index of document.segments.keys()) {
          const place = { item: record.spec.array ? item : undefined, ...document.placeOf(index) };
          yield { id: String(++number), ...translate(first, document, index), ...place, ...document.contextOf(index) };
        }
      }
    }
    return tableOf(segments());
  }

  /** A completed job's result with the corrections of this moment, unless they change nothing. */
  async correct(target: JobTarget): Promise<HeldResult | undefined> {
    const { record, items, translate } = await this.reread(target);
    const { tenant, to } = target;
    const corrections = this.corrections.forJob(tenant);
    const translations = new Map([...items.documents.keys()].map((item) => [item, [] as MarkedText[]]));
    function* segments(): Generator<Translated & { item: number; was: MarkedText | null }> {
      for (const [item, document] of items.documents) {
        for (const index of document.segments.keys()) {
          const translated = translate(item, document, index);
          yield { ...translated, item, was: translated.target };
        }
      }
    }
    let isChanged = false;
    for (const some of inPages(segments(), SEGMENTS_PER_STEP)) {
      await applyLaterCorrections(some, corrections, record.spec, to);
      for (const { item, target: translation, was } of some) {
        if (translation === null) throw fromEarlierRelease();
        translations.get(item)!.push(translation);
        isChanged ||= translation !== was;
      }
    }
    if (!isChanged) return undefined;
    if (!items.isBinary) return hold(textOutputOf(items, translations, to, record.spec));
    // The job's own result has had its warnings, and a second file has no place for any.
    return hold(binaryOutputOf(items, translations, to), record.upload);
  }

  private async reread({ to, ...job }: JobTarget): Promise<Reread> {
    const record = await this.store.find(job);
    if (!record) throw new GatewayError('not_found', 'The job was erased while it was being read.');
    const { spec, completion } = record;
    const kept = completion?.results[to]!.outcomes;
    if (completion && !kept) throw fromEarlierRelease();
    const source = await this.sources.read(job, record);
    const items = itemsFor(await readItems(source, spec), to);
    const languages =
      spec.from === undefined && !completion ? await this.texts.languages(job, [...items.documents.keys()]) : undefined;
    const chunks = kept ? this.results.keptOutcomes(job, kept) : this.texts.outcomeChunks(job, record, to);
    const outcomes = await readOutcomes(chunks).catch(async (error: unknown) => {
      // A job that completes meanwhile moves its outcomes.
      if (kept || (await this.store.status(job)) !== 'completed') throw error;
    });
    if (!outcomes) return this.reread({ ...job, to });

    const detected = completion?.detectedLanguages;
    const languageOf = (item: number): string | undefined =>
      spec.from ?? (detected?.[item] || languages?.get(item) || undefined);
    const translation = new TargetTranslation(outcomes, source, spec, to, languageOf);
    const { missing } = translation.resolver;
    // The resolver names a missing piece only the first time that it joins a segment.
    const unfinished = new Set<string>();
    const translate: Reread['translate'] = (item, document, index) => {
      const segment = document.segments[index]!;
      const language = languageOf(item) ?? UNDETERMINED;
      const from = language === UNDETERMINED ? null : language;
      const { text, origin, warnings, partlyCorrected } = translation.of(item, document, index, segment);
      if (missing.splice(0).length > 0) unfinished.add(`${from} ${textKey(segment)}`);
      if (unfinished.size > 0 && unfinished.has(`${from} ${textKey(segment)}`))
        return { from, source: segment, target: null, origin: null, warnings: [] };
      const isLeft = origin !== 'person' && spec.from === undefined && translation.leaves(item);
      return {
        from,
        source: segment,
        target: text,
        origin,
        warnings: isLeft ? [ALREADY_IN_TARGET] : warnings,
        partlyCorrected,
      };
    };
    return { record, items: { ...items, isBinary: source.file !== undefined }, translate };
  }
}

function fromEarlierRelease(): GatewayError {
  const message =
    'This job was completed by an earlier release, which did not keep its segments. Submit it again to review it: the memory answers what it still has.';
  return new GatewayError('file_missing', message);
}
