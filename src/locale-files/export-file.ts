import { GatewayError } from '../core/errors.js';
import type { CatalogView, KeyedFormat } from '../formats/keyed-file.js';
import type { CatalogShape } from '../messages/bundle.js';
import type { FileKind } from '../messages/files/locale-file.js';
import { isSameLanguage } from './compare.js';
import { ExportPlan } from './export-plan.js';
import { checkFormat, decodeFile, encodeLike, inFile, loadFormat } from './open-file.js';
import { parseOrigins, type Past, writeOrigins } from './origins.js';
import type { FileProblem } from './problems.js';
import { type ExportedPhrase, wantedTexts } from './wanted.js';

export interface ExportRequest {
  kind: FileKind;
  locale: string;
  catalog: CatalogShape;
  phrases: ReadonlyMap<string, ExportedPhrase>;
  /** The file to update, and the text of its origins file. Without it, or if it is blank, a new file is made. */
  bytes?: Uint8Array;
  origins?: string;
  /** The source locale's file. */
  model?: Uint8Array;
  /** The ids of phrases that belong in other files of the locale, and so are not added to this one. */
  elsewhere?: ReadonlySet<string>;
  /** JSON: whether dotted ids are nested objects. If it is given, a new file follows only a model that agrees. */
  nested?: boolean;
  /** Fill the gaps from the fallback chain. Such a file is for a program, not for a translator. */
  fallback?: boolean;
  /** Also replace the texts that the catalog has never seen. */
  force?: boolean;
  past?: ReadonlyMap<string, Past>;
}

export interface ExportedFile {
  bytes: Uint8Array;
  origins: string;
  /** How many entries were written or removed. */
  changed: number;
  problems: FileProblem[];
}

/** The ids whose past must be given for the export to go on. */
export interface Doubts {
  doubts: string[];
}

/** Runs `attempt`, which is `exportFile` here or on a thread, and again with the past if it asks for that. */
export async function exportWithPast(
  request: ExportRequest,
  pastOf: (ids: string[]) => Promise<ReadonlyMap<string, Past>>,
  attempt = exportFile,
): Promise<ExportedFile> {
  const first = await attempt(request);
  return 'doubts' in first
    ? ((await attempt({ ...request, past: await pastOf(first.doubts) })) as ExportedFile)
    : first;
}

export async function exportFile(request: ExportRequest): Promise<ExportedFile | Doubts> {
  const { kind, locale, catalog, phrases, bytes, past, nested, fallback = false, force = false } = request;
  const { sourceLocale, syntax } = catalog;
  const { elsewhere } = request;
  if (kind === 'arb') checkFormat('arb', syntax);
  const format = await loadFormat(kind);
  const view = viewOf(catalog, phrases, locale);
  const present = bytes ? decodeFile(bytes, kind) : '';
  const isNew = !/\S/.test(present);
  const model = modelFor(request, format, view, isNew);
  const text = isNew ? format.create(view, model) : present;
  const file = format.open(text, locale);
  if (file.locale !== undefined && !isSameLanguage(file.locale, locale)) {
    const message = `The file says that it is in "${file.locale}", so it cannot take the texts of "${locale}".`;
    throw new GatewayError('wrong_target_language', message, { field: 'locale' });
  }

  const entries = file.entries(view);
  const records = parseOrigins(isNew ? '' : request.origins);
  const wanted = wantedTexts(phrases, catalog, locale, fallback && kind !== 'xliff');
  const belongs = (id: string): boolean => !elsewhere?.has(id) || (!isNew && entries.has(id));
  const plan = new ExportPlan({
    kind,
    locale,
    sourceLocale,
    syntax,
    phrases: elsewhere?.size ? new Map([...phrases].filter(([id]) => belongs(id))) : phrases,
    wanted,
    entries,
    records,
    past,
    isNew,
    isTemplate: file.isTemplate ?? false,
    force,
  });
  if (!past && plan.doubts.length > 0) return { doubts: plan.doubts };
  const { changes, drafts, problems } = plan;
  const planned = changes.size + drafts.size;
  const updated = planned > 0 ? file.update(view, { changes, drafts, model, nested }) : text;
  // Reading it back proves that the file is still valid, and shows what it now says.
  const written = updated === text ? entries : format.open(updated, locale).entries(view);
  const origins = writeOrigins(plan.recordsFor(written));
  const placed = updated === text ? 0 : planned - problems.filter(({ code }) => code === 'no_place').length;
  const changed = isNew ? [...written.values()].filter(({ message }) => message).length : placed;
  if (isNew || updated === text) return { bytes: isNew ? Buffer.from(updated) : bytes!, origins, changed, problems };

  const encoded = encodeLike(bytes!, kind, updated);
  if (!encoded) {
    const message = "The file's encoding lacks letters of the new texts, so it is now in UTF-8.";
    problems.push({ key: '', locale, code: 'encoding', message });
  }
  return { bytes: encoded ?? Buffer.from(format.declareUtf8!(updated)), origins, changed, problems };
}

export function viewOf(
  { sourceLocale, syntax }: CatalogShape,
  phrases: ExportRequest['phrases'],
  locale: string,
): CatalogView {
  const shapes = new Map([...phrases].map(([id, { messages }]) => [id, messages[sourceLocale]!.forms !== undefined]));
  return { locale, sourceLocale, syntax, phrases: shapes };
}

function modelFor(
  { model, kind, nested }: ExportRequest,
  format: KeyedFormat,
  view: CatalogView,
  isNew: boolean,
): string | undefined {
  const text = model && decodeFile(model, kind);
  if (!text?.trim()) return undefined;
  try {
    const layout = format.open(text, view.sourceLocale).layout?.(view);
    if (kind === 'json' && isNew && nested !== undefined && layout !== (nested ? 'nested' : 'flat')) return undefined;
  } catch (error) {
    throw inFile("The source locale's file", error);
  }
  // A new file is in UTF-8, whatever its model is in.
  return kind === 'xliff' ? format.declareUtf8!(text) : text;
}
