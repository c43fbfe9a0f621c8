import type * as api from '../datasets/dataset.js';
import { jsonBody, pathStep, type CallOptions, type Transport } from './transport.js';
import { pause } from './waiting.js';

/** Files of a data package, by their paths in it. */
export type PackageFiles = ReadonlyMap<string, Blob | string>;

export interface DatasetImportOptions extends CallOptions {
  /** A translation actions file, which is read instead of `lang/`. */
  actions?: { name: string; content: Blob | string };
}

export interface VersionOptions extends CallOptions {
  version?: number;
}

export interface PageOptions extends VersionOptions {
  limit?: number;
  cursor?: string;
}

const PROGRESS_POLL_MS = 300;

export class Datasets {
  constructor(private readonly transport: Transport) {}

  async list({ signal }: CallOptions = {}): Promise<api.DatasetList['datasets']> {
    return (await this.transport.json<api.DatasetList>('v1/datasets', { signal })).datasets;
  }

  async get(name: string, { signal, ...query }: VersionOptions = {}): Promise<api.Dataset> {
    return this.transport.json(pathOf(name), { query, signal });
  }

  /** The base files that `import` needs. Send `datapackage.json`, the concepts, and the translation files, which may be empty. */
  async neededFiles(
    name: string,
    files: PackageFiles,
    { actions, signal }: DatasetImportOptions = {},
  ): Promise<string[]> {
    const call = { method: 'POST', body: formOf(files, actions), signal } as const;
    return (await this.transport.json<{ files: string[] }>(`${pathOf(name)}/needed-files`, call)).files;
  }

  async import(
    name: string,
    files: PackageFiles,
    { actions, signal }: DatasetImportOptions = {},
  ): Promise<api.ImportReport> {
    // Actions lead from one version to the next, and do not fit a second time.
    const call = { method: 'POST', body: formOf(files, actions), repeatable: !actions, signal } as const;
    return this.transport.json(`${pathOf(name)}/import`, call);
  }

  /** Given a folder's `datapackage.json` and `lang/` files, gives the files to write into it. */
  async export(
    name: string,
    files: PackageFiles = new Map(),
    { signal, ...query }: VersionOptions = {},
  ): Promise<api.DatasetExport> {
    const body = files.size > 0 ? formOf(files) : undefined;
    return this.transport.json(`${pathOf(name)}/export`, { method: 'POST', body, query, signal });
  }

  async rows(
    name: string,
    resource: string,
    { signal, ...query }: PageOptions & { language?: string } = {},
  ): Promise<api.RowPage> {
    return this.transport.json(`${pathOf(name)}/rows`, { query: { resource, ...query }, signal });
  }

  async cells(
    name: string,
    language: string,
    { signal, ...query }: PageOptions & { stale?: boolean; doubtful?: boolean } = {},
  ): Promise<api.CellPage> {
    return this.transport.json(`${pathOf(name)}/cells`, { query: { language, ...query }, signal });
  }

  async versions(name: string, { signal, ...query }: Omit<PageOptions, 'version'> = {}): Promise<api.DatasetVersions> {
    return this.transport.json(`${pathOf(name)}/versions`, { query, signal });
  }

  /** Resolves once the work is accepted; `wait` follows it. */
  async translate(
    name: string,
    request: api.DatasetTranslateRequest,
    { signal }: CallOptions = {},
  ): Promise<api.DatasetTranslateAnswer> {
    return this.transport.json(`${pathOf(name)}/translate`, { method: 'POST', ...jsonBody(request), signal });
  }

  /** Resolves when each cell has been translated or has failed. */
  async wait(
    name: string,
    to: string,
    { onProgress, signal }: CallOptions & { onProgress?: (progress: api.DatasetProgress) => void } = {},
  ): Promise<api.DatasetProgress> {
    for (; ; await pause(PROGRESS_POLL_MS, signal)) {
      const progress = await this.transport.json<api.DatasetProgress>(`${pathOf(name)}/translate`, {
        query: { to },
        signal,
      });
      onProgress?.(progress);
      if (progress.pending === 0) return progress;
    }
  }

  async stop(name: string, to: string, { signal }: CallOptions = {}): Promise<void> {
    await this.transport.send(`${pathOf(name)}/translate`, { method: 'DELETE', query: { to }, signal });
  }

  async delete(name: string, { signal }: CallOptions = {}): Promise<void> {
    await this.transport.send(pathOf(name), { method: 'DELETE', signal });
  }
}

function pathOf(name: string): string {
  return `v1/datasets/${pathStep(name)}`;
}

function formOf(files: PackageFiles, actions?: DatasetImportOptions['actions']): FormData {
  const form = new FormData();
  for (const [path, content] of files) form.append(path, new Blob([content]), 'file');
  if (actions) form.append('actions', new Blob([actions.content]), actions.name);
  return form;
}
