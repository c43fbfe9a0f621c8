import { SOURCE, type CollectionRef, type Entry } from '../collections/cell.js';
import type { CollectionStore } from '../collections/collection-store.js';
import type { Filler } from '../collections/filler/filler.js';
import type { FillKind } from '../collections/filler/kind.js';
import { noSuchCollection } from '../collections/snapshot.js';
import { GatewayError } from '../core/errors.js';
import { canonicalLanguage, parseLanguage } from '../core/languages.js';
import { quoted } from '../core/quoted.js';
import type * as api from './dataset.js';
import type { Folder } from './ddf/folder.js';
import { DEFAULT_COLUMNS } from './ddf/text-columns.js';
import { exportFolder } from './export/export-folder.js';
import { importFolder, neededFiles, type Upload } from './import/import-folder.js';
import { describeTallies } from './read-dataset.js';
import { describePlace, ROWS, type DatasetSnapshot } from './units.js';

const KIND = 'dataset';

/** A dataset is filled only when someone asks, since its text may be long and its languages many. */
export const datasetKind: FillKind<api.DatasetSettings> = {
  name: KIND,
  route: ({ language }) => ({ from: language ?? '' }),
  // A CSV file is read with LF, and the text must come back from an export as it went in.
  expand: ({ field, value }) => ({
    items: [value],
    key: field,
    rebuild: ([text]) => text!.replace(/\r\n?/g, '\n').replaceAll('\0', ''),
  }),
};

export function datasetRef(tenant: string, name: string): CollectionRef {
  if (/^\w[\w.-]{0,127}$/.test(name)) return { tenant, kind: KIND, name };
  const message = `A dataset's name has up to 128 letters, digits, ".", "-" and "_", and starts with a letter or digit.`;
  throw new GatewayError('invalid_request', message, { field: 'name' });
}

/** Everything that a caller can do with datasets. */
export class Datasets {
  constructor(
    private readonly store: CollectionStore,
    private readonly filler: Filler,
  ) {}

  open(ref: CollectionRef, version?: number): Promise<DatasetSnapshot> {
    return this.store.open(ref, version);
  }

  async list(tenant: string): Promise<api.DatasetList> {
    const names = await this.store.names(tenant, KIND);
    const heads = await Promise.all(names.map((name) => this.store.find({ tenant, kind: KIND, name })));
    return { datasets: heads.flatMap((head) => (head ? [{ name: head.ref.name, version: head.version }] : [])) };
  }

  async neededFiles(ref: CollectionRef, upload: Upload): Promise<string[]> {
    return neededFiles(upload, upload.actions && (await this.open(ref)));
  }

  async import(ref: CollectionRef, upload: Upload): Promise<api.ImportReport> {
    const { version, changed, tallies, result } = await this.store.write<
      api.DatasetSettings,
      Awaited<ReturnType<typeof importFolder>>
    >(ref, (changeset) => importFolder(changeset, upload), {
      create: !upload.actions,
      note: upload.actions ? 'actions' : 'import',
    });
    return { version, changed, ...describeTallies(tallies), ...result };
  }

  async export(ref: CollectionRef, folder: Folder, version?: number): Promise<api.DatasetExport> {
    return exportFolder(await this.open(ref, version), await this.open(ref), folder);
  }

  async versions(ref: CollectionRef, limit: number, before?: number): Promise<api.DatasetVersions> {
    const newest = await this.open(ref);
    const found = await newest.versions({ limit, before });
    const last = found.at(-1)?.version ?? 1;
    return {
      versions: found.map(({ version, createdAt, note, tallies }) => ({
        version,
        createdAt,
        note,
        ...describeTallies(tallies),
      })),
      nextCursor: last > newest.head.oldest ? String(last) : null,
    };
  }

  async translate(
    ref: CollectionRef,
    { to, provider, glossaries, columns, dryRun }: api.DatasetTranslateRequest,
  ): Promise<api.DatasetTranslateAnswer> {
    const snapshot = await this.open(ref);
    const language = chooseLanguage(snapshot, to);
    if (columns) await checkColumns(snapshot, columns);
    const only = ({ field }: Entry): boolean => (columns ?? DEFAULT_COLUMNS).includes(field);
    const request = { locale: language, provider, glossaries, only };
    if (dryRun) return { language, ...(await this.filler.estimate(ref, request)) };
    return { language, cells: await this.filler.request(ref, request) };
  }

  async progress(ref: CollectionRef, to: string): Promise<api.DatasetProgress> {
    const locale = chooseLanguage(await this.open(ref), to);
    const { pending = 0, failed = 0 } = (await this.filler.status(ref)).locales[locale] ?? {};
    const failures = failed > 0 ? await this.filler.failures(ref, { locale }) : [];
    return {
      pending,
      failed,
      failures: failures.map((cell) => ({ ...describePlace(cell), code: cell.code, message: cell.message })),
    };
  }

  async stop(ref: CollectionRef, to: string): Promise<void> {
    await this.filler.stop(ref, chooseLanguage(await this.open(ref), to));
  }

  async delete(ref: CollectionRef): Promise<void> {
    if (!(await this.store.delete(ref))) throw noSuchCollection(ref);
  }
}

/** Readers match a language's id exactly, so the package's own spelling, such as `nl-nl`, comes first. */
function chooseLanguage({ settings, locales }: DatasetSnapshot, to: string): string {
  const wanted = parseLanguage(to, 'to');
  const from = canonicalLanguage(settings.language ?? '');
  if (from === undefined) {
    const message =
      'The dataset does not say what language it is in. Put "language": {"id": "en"}, or another, in datapackage.json and import it again.';
    throw new GatewayError('source_language_required', message);
  }
  if (from === wanted) {
    throw new GatewayError('invalid_request', `The base files are in "${from}" already. Name another language.`, {
      field: 'to',
    });
  }
  const known = [...settings.translations.map(({ id }) => id), ...locales];
  return known.includes(to) ? to : (known.find((id) => canonicalLanguage(id) === wanted) ?? wanted);
}

async function checkColumns(snapshot: DatasetSnapshot, columns: string[]): Promise<void> {
  const withText = new Set<string>();
  for await (const cells of snapshot.scan(SOURCE, ROWS)) {
    for (const { field, translatable } of cells) if (translatable) withText.add(field);
    if (columns.every((column) => withText.has(column))) return;
  }
  const column = columns.find((name) => !withText.has(name))!;
  const cure = `Ids, URLs, codes and JSON are never translated. These columns hold text: ${[...withText].sort().join(', ')}.`;
  throw new GatewayError('invalid_request', `No column ${quoted(column)} holds text. ${cure}`, { field: 'columns' });
}
