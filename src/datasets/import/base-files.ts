import type { Resource } from '../dataset.js';
import type { CsvReader } from '../ddf/csv.js';
import { fault, type Notices } from '../ddf/faults.js';
import { PACKAGE_FILE, type Folder } from '../ddf/folder.js';
import { identityOf, membershipsOf, rowsOf, type Row } from '../ddf/rows.js';
import { addTo } from '../groups.js';

/** Rows that share an identity are compared in pairs, so their number is limited. */
const MAX_NAMESAKES = 100;

/** A base row, and the translations that found it: by column, then by language. */
export interface Target extends Row {
  /** Whether another entity in its file has the same id. */
  shared: boolean;
  translations?: Map<string, Map<string, string>>;
}

export interface BaseFile {
  /** With the columns that the file really has. */
  resource: Resource;
  rows: Set<Target>;
}

/** The base files of one import. */
export class BaseFiles {
  readonly files: BaseFile[] = [];
  /** Each concept's `concept_type`. */
  readonly types = new Map<string, string>();
  private readonly byIdentity = new Map<string, Target[]>();

  constructor(
    private readonly folder: Folder,
    private readonly csv: CsvReader,
    private readonly notices: Notices,
  ) {}

  /**
   * Reads the concepts, which say where text can be, and gives the other resources that may hold some.
   * `translated` has the paths that translations point into.
   */
  async start(resources: readonly Resource[], translated: ReadonlySet<string>): Promise<Resource[]> {
    for (const resource of resources) if (resource.kind === 'concepts') await this.read(resource);
    return resources.filter(({ kind, path, key, columns }) => {
      if (kind !== 'datapoints') return kind === 'entities';
      return translated.has(path) || columns.some((name) => !key.includes(name) && this.types.get(name) === 'string');
    });
  }

  async read(resource: Resource): Promise<void> {
    const file = resource.path;
    const bytes = this.folder.get(file);
    if (!bytes) throw fault({ file }, `This file is missing, though ${PACKAGE_FILE} lists it and it may hold text.`);
    const table = await this.csv.read(file, bytes, resource);
    // Taken at its word, a file emptied by accident would remove all of its rows.
    if (table.columns.length === 0) throw fault({ file }, 'The file is empty. It needs at least its header.');
    const rows = new Set<Target>();
    for await (const row of rowsOf(resource, file, table)) {
      const target = Object.assign(row, { shared: false });
      const identity = identityOf(row);
      const namesakes = this.byIdentity.get(identity) ?? [];
      if (namesakes.length >= MAX_NAMESAKES) throw fault(row, `More than ${MAX_NAMESAKES} rows have this id.`);
      for (const other of namesakes.filter(({ path }) => path === file)) {
        if (membershipsOf(other).join() !== membershipsOf(row).join()) target.shared = other.shared = true;
        else {
          this.notices.add(row, `This row has the key of line ${other.line}, and replaces it.`);
          namesakes.splice(namesakes.indexOf(other), 1);
          rows.delete(other);
        }
      }
      addTo(this.byIdentity, identity, target);
      rows.add(target);
      const type = row.kind === 'concepts' && row.cells.get('concept_type');
      if (type) this.types.set(row.key[0]![1], type.trim().toLowerCase());
    }
    this.files.push({ resource: { ...resource, columns: table.columns }, rows });
  }

  withIdentity(identity: string): Target[] | undefined {
    return this.byIdentity.get(identity);
  }
}
