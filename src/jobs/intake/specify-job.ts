import type { ByteSource } from '../../core/byte-source.js';
import { GatewayError } from '../../core/errors.js';
import { matchLanguage, parseLanguage } from '../../core/languages.js';
import { countCharacters } from '../../core/limits.js';
import { proseOf } from '../../core/marks.js';
import type { ProviderRegistry } from '../../engines/registry.js';
import { formatById } from '../../formats/registry.js';
import { statedLanguageOf } from '../../formats/stated-language.js';
import { holdsFor } from '../../glossaries/pairs.js';
import type { StyleSettings } from '../../pipeline/briefs/style.js';
import { readItems, type ReadItems } from '../model/read-items.js';
import { documentOptionsOf, type JobRequest, type SettledRequest } from '../model/request.js';
import type { JobSettings, JobSource, JobSpec } from '../model/spec.js';
import { atLeastHeavy, estimateWork, WITH_BRIEFS_FACTOR } from '../model/work-estimate.js';
import { briefSettings, checkNotes } from './brief-settings.js';
import { chooseProviders } from './choose-providers.js';
import { checkAppliedGlossaries, checkGivenGlossaries } from './glossary-limits.js';

/** Source characters times target languages. */
const MAX_JOB_CHARACTERS = 1_000_000_000;
/** Items times target languages: even an empty item is written for each. */
const MAX_JOB_ITEMS = 50_000_000;
/** In a binary file, as much as the largest body of text. */
const MAX_FILE_CHARACTERS = 100 * 2 ** 20;

export interface SpecifiedJob {
  spec: JobSpec;
  source: JobSource;
  items: ReadItems;
}

/** Checks a request against the gateway's providers and settings, fills in every default, and reads its items. */
export async function specifyJob(
  request: SettledRequest,
  registry: ProviderRegistry,
  settings: JobSettings,
  binaryFile?: ByteSource,
  style: StyleSettings = {},
): Promise<SpecifiedJob> {
  const to = [...new Set([request.to].flat().map((tag) => parseLanguage(tag, 'to')))];
  const items = [request.text].flat();
  const named = request.from ?? statedLanguageOf(formatById(request.format ?? 'text'), items, to) ?? 'auto';
  const from = named === 'auto' ? undefined : parseLanguage(named, 'from');
  const providers = await chooseProviders(request, from, to, registry);

  const briefs = briefSettings(providers, to, registry, style);
  checkNotes(request, items.length);
  const sourceCharacters = items.reduce((sum, item) => sum + countCharacters(item), 0);
  checkSize(sourceCharacters, 'characters', MAX_JOB_CHARACTERS, to);
  checkSize(items.length, 'items', MAX_JOB_ITEMS, to);
  const spec: JobSpec = {
    from,
    to,
    format: request.format ?? 'text',
    filename: request.filename,
    extension: request.extension,
    array: Array.isArray(request.text),
    record: request.record,
    ...providers,
    ...briefs,
    hasNotes: request.notes && true,
    options: { formality: request.formality, context: request.context, glossaryId: request.glossaryId },
    memory: request.memory !== false,
    refreshedAt: request.memory === 'refresh' ? Date.now() : undefined,
    maxCharacters: request.maxCharacters,
    label: request.label,
    metadata: request.metadata ?? {},
    webhookUrl: request.webhookUrl,
    deadlineMs: Math.ceil((request.deadlineSeconds ?? settings.deadlineSeconds) * 1000),
    retentionMs: Math.ceil(Math.min(request.retentionSeconds ?? Infinity, settings.retentionSeconds) * 1000),
    sourceCharacters,
    work: estimateWork(request) * (briefs.briefed ? WITH_BRIEFS_FACTOR : 1),
  };
  const source = {
    items: binaryFile ? [] : items,
    file: binaryFile,
    reading: documentOptionsOf(request),
    itemFormats: request.itemFormats,
    notes: spec.briefed && request.notes,
    glossary: glossariesByTarget(request.glossary ?? {}, to),
  };
  const read = await readItems(source, spec);
  return { spec: binaryFile ? { ...spec, ...measureFile(request, read, to) } : spec, source, items: read };
}

/** A binary file goes by its text, which is known only once it has been read. */
function measureFile(
  request: JobRequest,
  { documents }: ReadItems,
  to: string[],
): Pick<JobSpec, 'sourceCharacters' | 'work'> {
  const { segments } = documents.get(0)!;
  const sourceCharacters = segments.reduce((sum, segment) => sum + countCharacters(proseOf(segment)), 0);
  if (sourceCharacters > MAX_FILE_CHARACTERS) {
    const message = `The file holds more than ${MAX_FILE_CHARACTERS} characters of text. Divide it into smaller files.`;
    throw new GatewayError('body_too_large', message, { field: 'body' });
  }
  checkSize(sourceCharacters, 'characters', MAX_JOB_CHARACTERS, to);
  return { sourceCharacters, work: atLeastHeavy(estimateWork({ ...request, text: [...segments] })) };
}

function checkSize(count: number, unit: string, most: number, targets: string[]): void {
  if (count * targets.length <= most) return;
  const message = `The text times its ${targets.length} languages is more than ${most} ${unit}. Send a job for each language.`;
  throw new GatewayError('body_too_large', message, { field: 'to' });
}

function glossariesByTarget(glossary: JobSource['glossary'], targets: string[]): JobSource['glossary'] {
  checkGivenGlossaries(glossary);
  const given = new Map(Object.entries(glossary).map(([tag, terms]) => [parseLanguage(tag, 'glossary'), terms]));
  if (given.size === 0) return {};
  // One glossary may serve many jobs, so it can name languages that this job lacks. Terms for "es" hold for "es-MX".
  const applying = targets.flatMap((to) => {
    const covering = [...given.keys()].filter((each) => holdsFor(each, to));
    const tag = matchLanguage(to, covering);
    return tag === undefined ? [] : [[to, given.get(tag)!] as const];
  });
  const byTarget = Object.fromEntries(applying);
  checkAppliedGlossaries(byTarget);
  return byTarget;
}
