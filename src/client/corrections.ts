import type {
  Correction,
  CorrectionImport,
  CorrectionInput,
  CorrectionList,
  CorrectionRevision,
} from '../corrections/correction.js';
import { jsonBody, pathStep, type CallOptions, type Transport } from './transport.js';

export type CorrectionLanguages = { from?: string; to?: string };
export type CorrectionFilter = CorrectionLanguages & { q?: string; limit?: number; cursor?: string };

export interface CorrectionImportOptions extends CallOptions, CorrectionLanguages {
  /** For the units that name none. */
  author?: string;
  /** Also replace corrections that are newer than the file's. */
  overwrite?: boolean;
}

export interface CorrectionRemoval extends CallOptions {
  /** The version that it must have. */
  replaces?: number;
  author?: string;
  /** Its history goes too. */
  erase?: boolean;
}

/** People's translations, which outrank every provider and the memory. */
export class Corrections {
  constructor(private readonly transport: Transport) {}

  save(correction: CorrectionInput, options?: CallOptions): Promise<Correction>;
  save(corrections: CorrectionInput[], options?: CallOptions): Promise<Correction[]>;
  save(input: CorrectionInput | CorrectionInput[], { signal }: CallOptions = {}): Promise<Correction | Correction[]> {
    return this.transport.json('v1/corrections', { method: 'POST', ...jsonBody(input), signal });
  }

  /** One page, the last changed first. Pass its `cursor` for the next. */
  list(filter: CorrectionFilter = {}, { signal }: CallOptions = {}): Promise<CorrectionList> {
    return this.transport.json('v1/corrections', { query: filter, signal });
  }

  /** The latest first. */
  async history(id: string, { signal }: CallOptions = {}): Promise<CorrectionRevision[]> {
    const path = `v1/corrections/${pathStep(id)}/history`;
    return (await this.transport.json<{ revisions: CorrectionRevision[] }>(path, { signal })).revisions;
  }

  async delete(id: string, { signal, ...query }: CorrectionRemoval = {}): Promise<void> {
    await this.transport.send(`v1/corrections/${pathStep(id)}`, { method: 'DELETE', query, signal });
  }

  /** Takes a TMX file, or an XLIFF file that a translator has reviewed. */
  import(file: Blob | string, { signal, ...query }: CorrectionImportOptions = {}): Promise<CorrectionImport> {
    // A string is sent as UTF-8, whatever its XML declaration says.
    const headers = { 'content-type': typeof file === 'string' ? 'application/xml; charset=utf-8' : 'application/xml' };
    return this.transport.json('v1/corrections/import', { method: 'POST', query, headers, body: file, signal });
  }

  /** As a TMX file. */
  async export({ signal, ...query }: CorrectionLanguages & CallOptions = {}): Promise<Blob> {
    return (await this.transport.send('v1/corrections/export', { query, signal })).body;
  }

  /** As `export`, in chunks as they arrive. */
  streamExport({ signal, ...query }: CorrectionLanguages & CallOptions = {}): AsyncIterable<Uint8Array> {
    return this.transport.stream('v1/corrections/export', { query, signal, resumable: false });
  }
}
