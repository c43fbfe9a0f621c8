import type { Glossary, GlossaryInput, GlossarySummary } from '../glossaries/schemas.js';
import { jsonBody, pathStep, type CallOptions, type Transport } from './transport.js';

export interface GlossaryWriteOptions extends CallOptions {
  /**
   * The `revision` that you read, or null for a glossary that must not exist yet. If someone else has written meanwhile,
   * the call fails with `glossary_changed`.
   */
  replaces?: string | null;
}

export interface GlossaryFileOptions extends GlossaryWriteOptions {
  /** CSV: the source language. Default: that of the first column. */
  from?: string;
  /** CSV: the target language, for two columns that do not name their languages. */
  to?: string;
  /** For a file that is not UTF-8, such as `windows-1252`. */
  charset?: string;
}

export class Glossaries {
  constructor(private readonly transport: Transport) {}

  async list({ signal }: CallOptions = {}): Promise<GlossarySummary[]> {
    return (await this.transport.json<{ glossaries: GlossarySummary[] }>('v1/glossaries', { signal })).glossaries;
  }

  async get(name: string, { signal }: CallOptions = {}): Promise<Glossary> {
    return this.transport.json(pathOf(name), { signal });
  }

  /** Makes the glossary, or replaces all of its terms. */
  async put(name: string, glossary: GlossaryInput, options: GlossaryWriteOptions = {}): Promise<GlossarySummary> {
    return this.transport.json(pathOf(name), {
      method: 'PUT',
      ...jsonBody(glossary, conditionOf(options)),
      signal: options.signal,
    });
  }

  /** As `put`, from a CSV or JSON file. */
  async import(
    name: string,
    file: Blob | Uint8Array | string,
    options: GlossaryFileOptions = {},
  ): Promise<GlossarySummary> {
    const { from, to, charset, signal } = options;
    const headers = { 'content-type': 'text/csv', ...conditionOf(options) };
    const query = { from, to, charset };
    return this.transport.json(pathOf(name), { method: 'PUT', headers, query, body: new Blob([file]), signal });
  }

  /** A CSV file for a spreadsheet. `from` chooses among the source languages of a glossary that has several. */
  async export(name: string, { from, signal }: { from?: string } & CallOptions = {}): Promise<Blob> {
    return (await this.transport.send(pathOf(name), { query: { format: 'csv', from }, signal })).body;
  }

  async delete(name: string, options: GlossaryWriteOptions = {}): Promise<void> {
    await this.transport.send(pathOf(name), {
      method: 'DELETE',
      headers: conditionOf(options),
      signal: options.signal,
    });
  }
}

function pathOf(name: string): string {
  return `v1/glossaries/${pathStep(name)}`;
}

function conditionOf({ replaces }: GlossaryWriteOptions): Record<string, string> {
  if (replaces === undefined) return {};
  return replaces === null ? { 'if-none-match': '*' } : { 'if-match': `"${replaces}"` };
}
