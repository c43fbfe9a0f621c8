import { hashOf, type Cell, type Entry, type Place } from '../../collections/cell.js';
import type { Changeset } from '../../collections/changeset.js';
import { paced } from '../../core/paced.js';
import type { DatasetSettings, Resource } from '../dataset.js';
import { membershipsOf, readBoolean, writeBoolean, type Row } from '../ddf/rows.js';
import { isNumeric, isProse } from '../ddf/text-columns.js';
import { markOf, type MachineMarks } from '../machine-marks.js';
import { unitOf, type StoredRow } from '../units.js';
import type { BaseFile, BaseFiles, Target } from './base-files.js';

const NO_TEXTS: ReadonlyMap<string, string> = new Map();

/** Edits the stored rows to match the folder's. People's text follows the folder; a machine's stays. */
export class RowEditor {
  /** Stored rows that the folder no longer has in their place, by key: a renamed file's rows are found here. */
  private readonly departed = new Map<string, StoredRow>();

  constructor(
    private readonly changeset: Changeset<DatasetSettings>,
    private readonly stored: ReadonlyMap<string, StoredRow>,
    private readonly base: BaseFiles,
    private readonly marks: ReadonlyMap<string, MachineMarks>,
  ) {}

  /** Gives the resources, each with the columns that are stored. */
  async run(): Promise<Resource[]> {
    const staying = new Set<string>();
    for (const { rows } of this.base.files) for await (const row of paced(rows)) staying.add(unitOfTarget(row));
    for await (const row of paced(this.stored.values())) {
      if (staying.has(row.unit)) continue;
      this.departed.set(JSON.stringify(row.key), row);
      for (const entry of row.entries.values()) this.changeset.removeSource(entry);
    }
    const resources: Resource[] = [];
    for (const file of this.base.files) resources.push(await this.editFile(file));
    return resources;
  }

  private async editFile({ resource, rows }: BaseFile): Promise<Resource> {
    const translated = new Set<string>();
    for await (const { translations } of paced(rows))
      for (const column of translations?.keys() ?? []) translated.add(column);
    for await (const row of paced(rows)) {
      const unit = unitOfTarget(row);
      const old = this.stored.get(unit);
      const past = old ?? this.departed.get(JSON.stringify(row.key));
      const values = this.valuesToStore(row, translated);
      for (const entry of old?.entries.values() ?? []) if (!values.has(entry.field)) this.changeset.removeSource(entry);
      for (const [field, value] of values) {
        const place = { unit, field };
        const source = old?.entries.get(field)?.source;
        const translatable = row.cells.has(field) && isProse(field, this.base.types.get(field), value);
        if (source?.value !== value || source.translatable !== translatable) {
          this.changeset.setSource(place, value, { translatable });
        }
        const texts = row.translations?.get(field) ?? NO_TEXTS;
        const before = past?.entries.get(field);
        if (texts.size > 0 || before?.translations.size) await this.editTranslations(place, row, value, texts, before);
      }
    }
    const isKept = (column: string): boolean =>
      resource.kind !== 'datapoints' || resource.key.includes(column) || translated.has(column) || this.isText(column);
    return { ...resource, columns: [...new Set([...resource.columns.filter(isKept), ...[...translated].sort()])] };
  }

  private valuesToStore(
    { kind, key, sets, cells, translations }: Target,
    translated: Set<string>,
  ): Map<string, string> {
    // With its key stored, a concept or an entity exists even if its other cells are empty.
    const values = new Map(kind === 'datapoints' ? [] : key);
    for (const [column, member] of sets) if (member !== null) values.set(column, writeBoolean(member));
    for (const [column, value] of cells) {
      if (kind === 'datapoints' && !this.isText(column) && (!translated.has(column) || isNumeric(value))) continue;
      const truth = this.base.types.get(column) === 'boolean' ? readBoolean(value) : undefined;
      values.set(column, truth === undefined ? value : writeBoolean(truth));
    }
    for (const column of translations?.keys() ?? [])
      if (!values.has(column)) values.set(column, cells.get(column) ?? '');
    return values;
  }

  /** `before` is the entry as stored, perhaps in another file. */
  private async editTranslations(
    place: Place,
    { key }: Row,
    source: string,
    texts: ReadonlyMap<string, string>,
    before: Entry | undefined,
  ): Promise<void> {
    const moved = before?.unit !== place.unit;
    const keep = ({ locale, value, origin, doubts, sourceHash }: Cell): void => {
      if (moved) this.changeset.setTranslation({ ...place, locale }, value, { origin, doubts, madeFrom: sourceHash });
    };
    for (const old of before?.translations.values() ?? []) {
      if (texts.has(old.locale)) continue;
      if (old.origin === 'machine' && source !== '') keep(old);
      else if (!moved) this.changeset.removeTranslation(old);
    }
    for (const [locale, text] of texts) {
      const address = { ...place, locale };
      const old = before?.translations.get(locale);
      const madeFrom = old?.value === text ? undefined : this.marks.get(locale)?.get(markOf(key, place.field, text));
      if (old?.value === text) keep(old);
      else if (old?.origin === 'machine' && (await this.isOlderExport(old, text, madeFrom, source))) keep(old);
      else this.changeset.setTranslation(address, text, madeFrom === undefined ? {} : { origin: 'machine', madeFrom });
    }
  }

  /** Whether the folder has machine text that the stored text has superseded. */
  private async isOlderExport(
    stored: Cell,
    text: string,
    madeFrom: string | undefined,
    source: string,
  ): Promise<boolean> {
    if (madeFrom !== undefined) return madeFrom !== hashOf(source) || madeFrom === stored.sourceHash;
    const history = await this.changeset.base!.history(stored);
    return history.some(({ cell }) => cell?.origin === 'machine' && cell.value === text);
  }

  private isText(column: string): boolean {
    return this.base.types.get(column) === 'string';
  }
}

function unitOfTarget(row: Target): string {
  return unitOf(row.path, row.key, row.shared ? membershipsOf(row) : undefined);
}
