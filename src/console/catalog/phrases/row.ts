import { ApiError, type Catalog, type ListedPhrase } from 'transplice/client';

/** A phrase as the list shows it. One that is deleted stays, so that it can be restored. */
export interface Row extends ListedPhrase {
  deleted?: boolean;
  /** The catalog's version when this was read. */
  readAt: number;
}

/** The same phrases as they are now. */
export async function readAgain(
  api: Catalog,
  rows: Row[],
  options: { locale: string | undefined; signal?: AbortSignal },
): Promise<Row[]> {
  if (rows.length === 0) return [];
  const ids = rows.map(({ id }) => id);
  const { phrases, version } = await api.lookUp(ids, options);
  const found = new Map(phrases.map((phrase) => [phrase.id, phrase]));
  return rows.map((row) => ({ ...(found.get(row.id) ?? { ...row, deleted: true }), readAt: version }));
}

/** The `ifVersion` of a write to the translation into `locale` or, without one, to the source. */
export function versionOf(row: Row, locale?: string): number {
  if (row.deleted) return 0;
  return (locale === undefined ? undefined : row.translations[locale]?.version) ?? row.version;
}

export function isConflict(error: unknown): boolean {
  return error instanceof ApiError && error.code === 'version_conflict';
}
