import type { Redis } from 'ioredis';
import { type CollectionRef, SOURCE } from '../../collections/cell.js';
import { noSuchCollection } from '../../collections/snapshot.js';
import { GatewayError } from '../../core/errors.js';
import { parseLanguage } from '../../core/languages.js';
import { paced } from '../../core/paced.js';
import { type ExportedFile, type ExportRequest, exportWithPast } from '../../locale-files/export-file.js';
import { idsElsewhere, namespaceOf } from '../../locale-files/namespaces.js';
import { checkFormat, inFile, kindOfFile } from '../../locale-files/open-file.js';
import type { Past } from '../../locale-files/origins.js';
import type { GivenFile } from '../../locale-files/read-files.js';
import type { ExportedPhrase } from '../../locale-files/wanted.js';
import { type FileKind, kindOf } from '../../messages/files/locale-file.js';
import { isSmall } from '../../runtime/threads/thread-calls.js';
import type { Threads } from '../../runtime/threads/threads.js';
import { decode, ownLocale } from '../catalog.js';
import type { Catalogs } from '../catalogs.js';
import { localesFor, phraseIn } from '../changes.js';
import type { Editor } from '../editor.js';
import type { Replica } from '../replica.js';
import type { Replicas } from '../replicas.js';
import { FileMemory } from './file-memory.js';
import { Importer } from './importer.js';
import type { ExportIntoQuery, ExportQuery, ImportQuery, ImportResult } from './schemas.js';
import { TASKS } from './tasks.js';

const TASKS_MODULE = new URL('./tasks.js', import.meta.url);
/** Writing a phrase takes about as long as reading this many characters of prose. */
const WORK_OF_PHRASE = 200;
/** YAML is read the slowest, and every format builds a tree. */
const WORK_OF_BYTE = 2;

export interface ImportOptions extends Omit<ImportQuery, 'locale'> {
  /** The settings come from elsewhere, so the import may not add to them. */
  fixedSettings: boolean;
}

type Tasks = typeof TASKS;

export function openFiles(catalogs: Catalogs, replicas: Replicas, redis: Redis, threads: Threads): CatalogFiles {
  return new CatalogFiles(catalogs, replicas, new FileMemory(redis), threads);
}

/** Moves a catalog to and from locale files. */
export class CatalogFiles {
  constructor(
    private readonly catalogs: Pick<Catalogs, 'edit' | 'applySettings'>,
    private readonly replicas: Replicas,
    private readonly memory: FileMemory,
    private readonly threads: Pick<Threads, 'run'>,
  ) {}

  /** The catalog, its new locales and the files' texts all come in one version. */
  async import(ref: CollectionRef, given: GivenFile[], options: ImportOptions): Promise<ImportResult> {
    const { from, to = [], provider, glossaries, format, prune, strict, force, fixedSettings } = options;
    const { version, tallies, result } = await this.catalogs.edit(
      ref,
      { create: true, note: 'import' },
      async (editor) => {
        const { settings } = editor.changeset;
        const sourceLocale = from === undefined ? settings?.sourceLocale : parseLanguage(from, 'from');
        if (fixedSettings && !settings) throw noSuchCollection(ref);
        if (sourceLocale === undefined) {
          const message = `${noSuchCollection(ref).message} To make it, name its source locale with "from".`;
          throw new GatewayError('not_found', message, { field: 'from' });
        }
        const phrases = await shapesOf(editor);
        const request = {
          files: given,
          format,
          sourceLocale: fixedSettings ? settings!.sourceLocale : sourceLocale,
          syntax: settings?.syntax,
          phrases,
        };
        const size = given.reduce((sum, { bytes, origins = '' }) => sum + bytes.length + origins.length, 0);
        const { syntax, files } = await this.run(ref, 'readFiles', request, WORK_OF_BYTE * size);
        if (!fixedSettings) {
          const targetLocales = [...(settings?.targetLocales ?? []), ...to, ...files.map(({ locale }) => locale)];
          this.catalogs.applySettings(ref, editor, {
            ...settings,
            sourceLocale,
            targetLocales,
            provider: provider ?? settings?.provider,
            glossaries,
            syntax,
          });
        }
        const importer = new Importer(ref, editor, this.memory, { force, prune });
        await importer.apply(files);
        if (strict) importer.report.refuseIfInvalid();
        if (prune) importer.prune(phrases.keys());
        return { importer, files, sourceLocale: request.sourceLocale };
      },
    );

    const { importer, files, sourceLocale } = result;
    await this.memory.remember(ref, importer.sayings, version);
    // Of several files, the largest shows the most.
    const models = files
      .filter(({ locale }) => locale === sourceLocale)
      .sort((one, other) => one.entries.length - other.entries.length);
    for (const [kind, index] of new Map(models.map(({ kind, index }) => [kind, index]))) {
      if (given[index]!.charset === undefined || /^utf-?8$/i.test(given[index]!.charset))
        await this.memory.keepModel(ref, kind, given[index]!.bytes);
    }
    await this.memory.keepNamespaces(
      ref,
      new Map(models.map(({ name, entries }) => [namespaceOf(name, sourceLocale), entries.map(([id]) => id)])),
    );
    const changes = Object.entries(tallies).map(
      ([locale, tally]) => [locale === SOURCE ? sourceLocale : locale, tally] as const,
    );
    return { version, changes: Object.fromEntries(changes), ...importer.report.result };
  }

  /** A new file. */
  async export(ref: CollectionRef, { locale, format, nested = false, fallback }: ExportQuery): Promise<ExportedFile> {
    const replica = await this.current(ref);
    checkFormat(format, replica.settings.syntax);
    const own = ownLocale(replica.settings, locale ?? replica.settings.sourceLocale);
    const file = await this.write(replica, { kind: kindOf(format), locale: own, nested, fallback });
    if (file.problems.some(({ code }) => code === 'fallback') && format !== 'po')
      await this.memory.noteFallbacks(ref, own);
    return file;
  }

  async exportInto(
    ref: CollectionRef,
    file: GivenFile,
    { format, locale, ...options }: ExportIntoQuery,
  ): Promise<ExportedFile> {
    const replica = await this.current(ref);
    const { settings } = replica;
    const { name, bytes, origins } = file;
    checkFormat(format, settings.syntax);
    try {
      const kind = kindOfFile(name, bytes, format);
      const given =
        file.locale ??
        locale ??
        (await this.run(ref, 'localeOfFile', { name, bytes, kind, ...settings }, WORK_OF_BYTE * bytes.length));
      const own = ownLocale(settings, given);
      const namespaces = await this.memory.namespaces(ref);
      const ids = namespaces.get(namespaceOf(name, own));
      const elsewhere = ids && idsElsewhere(ids, [...namespaces.values()]);
      return await this.write(replica, { ...options, kind, locale: own, bytes, origins, elsewhere });
    } catch (error) {
      throw inFile(name, error);
    }
  }

  async past(ref: CollectionRef, locale: string, ids: readonly string[]): Promise<Map<string, Past>> {
    return this.memory.past((await this.current(ref)).snapshot, parseLanguage(locale, 'locale'), ids);
  }

  async model(ref: CollectionRef, kind: FileKind): Promise<Buffer> {
    const model = await this.memory.model(ref, kind);
    if (!model) throw new GatewayError('not_found', 'No file of that format has been imported in the source locale.');
    return model;
  }

  private async current(ref: CollectionRef): Promise<Replica> {
    await this.replicas.refresh(ref);
    return this.replicas.get(ref);
  }

  private async write(replica: Replica, file: Omit<ExportRequest, 'catalog' | 'phrases'>): Promise<ExportedFile> {
    const { snapshot, settings } = replica;
    const { ref } = snapshot;
    const locales = localesFor(settings, [file.locale]);
    const phrases = new Map<string, ExportedPhrase>();
    for await (const [id, record] of paced(replica.lend())) phrases.set(id, phraseIn(locales, record));
    const model = await this.memory.model(ref, file.kind);
    const work = WORK_OF_PHRASE * phrases.size + WORK_OF_BYTE * ((file.bytes?.length ?? 0) + (model?.length ?? 0));
    return exportWithPast(
      { ...file, catalog: settings, phrases, model },
      (ids) => this.memory.past(snapshot, file.locale, ids),
      (request) => this.run(ref, 'exportFile', request, work),
    );
  }

  private run<Name extends keyof Tasks>(
    { tenant }: CollectionRef,
    name: Name,
    input: Parameters<Tasks[Name]>[0],
    work: number,
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    if (isSmall(work)) return TASKS[name](input as never) as Promise<Awaited<ReturnType<Tasks[Name]>>>;
    return this.threads.run({ tenant, module: TASKS_MODULE, input: { name, input }, work });
  }
}

/** The ids of the catalog's phrases, each with whether it has plural forms. */
async function shapesOf({ changeset }: Editor): Promise<Map<string, boolean>> {
  const shapes = new Map<string, boolean>();
  for await (const cells of changeset.base?.scan(SOURCE) ?? []) {
    for (const { unit, value } of cells) shapes.set(unit, decode(value).forms !== undefined);
  }
  return shapes;
}
