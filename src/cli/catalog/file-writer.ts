import { rm } from 'node:fs/promises';
import { ApiError, type Catalog } from '../../client/index.js';
import { writeAtomically } from '../../client/write-atomically.js';
import { parseLanguage } from '../../core/languages.js';
import { inPages } from '../../core/pages.js';
import { type ExportedFile, type ExportRequest, exportWithPast, viewOf } from '../../locale-files/export-file.js';
import { idsElsewhere, idsInSource } from '../../locale-files/namespaces.js';
import { checkFormat, inFile, kindOfFile } from '../../locale-files/open-file.js';
import { parseOrigins, type Past } from '../../locale-files/origins.js';
import { localeOfFile } from '../../locale-files/read-files.js';
import type { ExportedPhrase } from '../../locale-files/wanted.js';
import type { CatalogShape } from '../../messages/bundle.js';
import { type FileFormat, type FileKind, kindOf } from '../../messages/files/locale-file.js';
import type { GatewayFlags } from '../connect.js';
import { UsageError } from '../errors.js';
import { realLocation } from '../files.js';
import { findModel, nameOf, namespacesBeside, originsPathOf, pathsIn, readIfThere } from './file-paths.js';
import { checkLocales } from './own-locales.js';

const IDS_PER_CALL = 200;
/** The problems of an entry whose text is in the file alone. */
const OWN_TEXT_CODES = ['edited', 'draft', 'invalid_message'];

export interface ExportFlags extends GatewayFlags {
  format?: FileFormat;
  locale?: string[];
  out?: string;
  into?: string[];
  like?: string;
  nested?: boolean;
  fallback?: boolean;
  force?: boolean;
  wait?: boolean;
  timeout?: number;
  once?: boolean;
}

/** A catalog at one version. */
export interface Content {
  catalog: CatalogShape;
  phrases: ReadonlyMap<string, ExportedPhrase>;
}

export interface Target {
  /** Absent for standard output. */
  path?: string;
  kind: FileKind;
  locale: string;
}

/** Brings locale files up to date with a catalog. */
export class FileWriter {
  private readonly storedModels = new Map<FileKind, Promise<Uint8Array | undefined>>();

  constructor(
    private readonly source: Catalog,
    private readonly flags: ExportFlags,
    private readonly signal: AbortSignal,
  ) {}

  /** The source locale's first, since the others are modelled on it. */
  async targets(catalog: CatalogShape): Promise<Target[]> {
    const { into, out, format, fallback } = this.flags;
    const { sourceLocale } = catalog;
    checkFormat(format, catalog.syntax);
    const own = [sourceLocale, ...catalog.targetLocales];
    const asked = this.flags.locale?.map((locale) => parseLanguage(locale, '--locale'));
    const kind = kindOf(format);
    let targets: Target[];
    if (into) targets = await Promise.all(into.map((path) => this.targetAt(path, asked?.[0], sourceLocale)));
    else if (out === undefined) targets = [{ kind, locale: asked![0]! }];
    else
      targets = [...(await pathsIn(out, asked ?? own, sourceLocale, format))].map(([locale, path]) => ({
        path,
        kind,
        locale,
      }));
    // With fallbacks there is a file for any locale.
    if (!fallback)
      checkLocales(
        catalog,
        targets.map(({ locale }) => locale),
      );
    return targets.sort((one, other) => Number(other.locale === sourceLocale) - Number(one.locale === sourceLocale));
  }

  /** A file that is already right is not touched, so that no watcher reloads it. */
  async write({ path, kind, locale }: Target, content: Content): Promise<ExportedFile & { isWritten: boolean }> {
    const { fallback, force, into } = this.flags;
    const [bytes, origins] =
      path === undefined ? [] : await Promise.all([readIfThere(path), readIfThere(originsPathOf(path))]);
    const { catalog, phrases } = content;
    const { modelPath, ...model } = await this.modelFor(path, kind, catalog.sourceLocale);
    const sourcePath = modelPath ?? (locale === catalog.sourceLocale ? path : undefined);
    const elsewhere = into && sourcePath ? await findElsewhere(sourcePath, kind, content) : undefined;
    const request = {
      catalog,
      phrases,
      ...model,
      elsewhere,
      kind,
      locale,
      bytes,
      origins: origins?.toString(),
      fallback,
      force,
    };
    const file = await exportWithPast(request, (ids) => this.pastOf(locale, ids)).catch((error: unknown) => {
      throw inFile(path, error);
    });
    if (path === undefined) return { ...file, isWritten: false };
    const isWritten = !bytes?.equals(file.bytes);
    // Someone has saved the file meanwhile.
    if (isWritten && bytes && !(await readIfThere(path))?.equals(bytes))
      return this.write({ path, kind, locale }, content);
    if (isWritten) await writeAtomically(await realLocation(path), file.bytes);
    // Git may have given it other line ends.
    if (origins?.toString().replaceAll('\r\n', '\n') !== file.origins)
      await writeAtomically(await realLocation(originsPathOf(path)), file.origins);
    return { ...file, isWritten };
  }

  /** Unless it has been edited since it was `written`, or kept a text of its own then. */
  async remove(path: string, written: ExportedFile): Promise<void> {
    const hasOwnTexts =
      written.problems.some(({ code }) => OWN_TEXT_CODES.includes(code)) ||
      [...parseOrigins(written.origins).values()].some(({ origin }) => origin === 'mixed');
    if (hasOwnTexts || !(await readIfThere(path))?.equals(written.bytes)) return;
    await Promise.all([rm(path), rm(originsPathOf(path), { force: true })]);
  }

  private async targetAt(path: string, asked: string | undefined, sourceLocale: string): Promise<Target> {
    const bytes = (await readIfThere(path)) ?? Buffer.from(' ');
    try {
      const kind = kindOfFile(path, bytes, this.flags.format);
      return { path, kind, locale: asked ?? (await localeOfFile({ name: nameOf(path), bytes, kind, sourceLocale })) };
    } catch (error) {
      throw inFile(path, error);
    }
  }

  private async modelFor(
    path: string | undefined,
    kind: FileKind,
    sourceLocale: string,
  ): Promise<Pick<ExportRequest, 'model' | 'nested'> & { modelPath?: string }> {
    const { like, nested, into } = this.flags;
    const found =
      like === undefined
        ? path && (await findModel(path, kind, sourceLocale))
        : { path: like, bytes: await readIfThere(like) };
    if (found && found.bytes) return { model: found.bytes, modelPath: found.path, nested };
    if (like !== undefined) throw new UsageError(`There is no file ${like}.`);
    if (!this.storedModels.has(kind)) this.storedModels.set(kind, this.storedModel(kind));
    // A program that reads a folder of JSON gets flat files unless it asks for others.
    return { model: await this.storedModels.get(kind), nested: into ? nested : (nested ?? false) };
  }

  private async storedModel(kind: FileKind): Promise<Uint8Array | undefined> {
    try {
      const file = await this.source.sourceFile({ format: kind === 'json' ? undefined : kind, signal: this.signal });
      return new Uint8Array(await file.arrayBuffer());
    } catch (error) {
      if (error instanceof ApiError && (error.code === 'not_found' || error.code === 'forbidden')) return undefined;
      this.storedModels.delete(kind);
      throw error;
    }
  }

  private async pastOf(locale: string, ids: string[]): Promise<Map<string, Past>> {
    const found = new Map<string, Past>();
    try {
      for (const page of inPages(ids, IDS_PER_CALL)) {
        const { phrases } = await this.source.past(locale, page, { signal: this.signal });
        for (const { id, ...past } of phrases) found.set(id, past);
      }
    } catch (error) {
      if (!(error instanceof ApiError && error.code === 'forbidden')) throw error;
      for (const id of ids) found.set(id, { imported: [], revisions: [], isHidden: true });
    }
    return found;
  }
}

/** The phrases that a source file lacks, and that the other namespaces beside it have. */
async function findElsewhere(
  sourcePath: string,
  kind: FileKind,
  { catalog, phrases }: Content,
): Promise<Set<string> | undefined> {
  const others = await namespacesBeside(sourcePath);
  if (others.length === 0) return undefined;
  const view = viewOf(catalog, phrases, catalog.sourceLocale);
  const idsIn = async (name: string): Promise<string[]> =>
    idsInSource({ name, bytes: await readIfThere(name), kind }, view);
  const own = await idsIn(sourcePath);
  // With a catalog for each file, the others need not be read.
  if (own.filter((id) => phrases.has(id)).length === phrases.size) return undefined;
  const theirs: string[][] = [];
  for (const other of others) theirs.push(await idsIn(other));
  return idsElsewhere(own, theirs);
}

/** Throws unless the flags name one place to write to. */
export function checkDestination({ out, into, locale }: ExportFlags, allowsOutput: boolean): void {
  if (out !== undefined && into) throw new UsageError('Give --out or --into, not both.');
  if (into && locale && (locale.length > 1 || into.length > 1))
    throw new UsageError(
      'With --into, --locale says what one file is in. Leave it out to go by each file and its path.',
    );
  if (out !== undefined || into || (allowsOutput && locale?.length === 1)) return;
  const output = allowsOutput ? 'Name one --locale for standard output, ' : 'Give ';
  throw new UsageError(`${output}--out DIR for a file each, or --into FILE.`);
}
