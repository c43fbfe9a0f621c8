import type {
  ExportIntoQuery,
  ExportIntoResult,
  ExportQuery,
  ImportQuery,
  ImportResult,
  PastList,
} from '../../catalogs/files/schemas.js';
import type {
  CatalogStatus,
  Changes,
  LookupInput,
  MessageInput,
  PhraseFilter,
  PhraseHistory,
  PhraseInput,
  PhraseList,
  PhraseLookup,
  PhraseView,
  RestoreInput,
  SettingsInput,
} from '../../catalogs/schemas.js';
import { jsonBody, pathStep, Transport, type Call, type CallOptions, type ClientOptions } from '../transport.js';
import { pause } from '../waiting.js';
import { Feed } from './feed.js';
import { LocalCopy, type LocalCopyOptions } from './local-copy.js';

const FIRST_POLL_MS = 100;
const LONGEST_POLL_MS = 2000;

export interface CatalogWaitOptions extends CallOptions {
  /** Default: all the targets. */
  locales?: readonly string[];
  onProgress?: (status: CatalogStatus) => void;
}

export interface PhraseWriteOptions extends CallOptions {
  /**
   * The `version` that you read, or 0 for a phrase that must be new. If the text or its source has changed since,
   * the call fails with `version_conflict`.
   */
  ifVersion?: number;
}

export interface FileToImport {
  /** Errors name it. */
  name: string;
  /** Default: what the file or its name says. */
  locale?: string;
  content: Blob | string;
  /** The text of its origins file, which says whose each text is. */
  origins?: string;
}

/** One phrase catalog of a gateway. */
export class Catalog {
  private readonly transport: Transport;
  private readonly path: string;

  constructor(
    private readonly options: ClientOptions,
    readonly name: string,
  ) {
    this.transport = new Transport(options);
    this.path = `v1/catalogs/${pathStep(name)}`;
  }

  /** Makes the catalog, or changes its locales or provider. */
  configure(settings: SettingsInput, { signal }: CallOptions = {}): Promise<CatalogStatus> {
    return this.write('PUT', this.path, settings, { signal });
  }

  /** Its settings, coverage and failures. */
  status({ signal }: CallOptions = {}): Promise<CatalogStatus> {
    return this.transport.json(this.path, { signal });
  }

  /** Resolves once no translation is on its way. The status says which have failed. */
  async wait({ locales, onProgress, signal }: CatalogWaitOptions = {}): Promise<CatalogStatus> {
    for (let pollMs = FIRST_POLL_MS; ; pollMs = Math.min(LONGEST_POLL_MS, pollMs * 1.2)) {
      const status = await this.status({ signal });
      onProgress?.(status);
      const isFilled = (locale: string): boolean => {
        const { current = Infinity, machine = 0, pending = 0 } = status.coverage[locale] ?? {};
        // A machine's current text may be about to be replaced, because a glossary or a correction has changed.
        return current >= status.phrases && (machine === 0 || (pending === 0 && !status.correcting));
      };
      if (!status.translating || locales?.every(isFilled)) return status;
      await pause(pollMs, signal);
    }
  }

  /** Tries the failed translations again now. */
  retry({ signal }: CallOptions = {}): Promise<CatalogStatus> {
    return this.transport.json(`${this.path}/retry`, { method: 'POST', signal });
  }

  async delete({ signal }: CallOptions = {}): Promise<void> {
    await this.transport.send(this.path, { method: 'DELETE', signal });
  }

  /** Replaces the phrase if its id exists. */
  addPhrase(phrase: PhraseInput | string, { signal }: CallOptions = {}): Promise<{ id: string; version: number }> {
    return this.write('POST', `${this.path}/phrases`, typeof phrase === 'string' ? { text: phrase } : phrase, {
      signal,
    });
  }

  /** In one version, or not at all. */
  addPhrases(phrases: PhraseInput[], { signal }: CallOptions = {}): Promise<{ ids: string[]; version: number }> {
    return this.write('POST', `${this.path}/phrases`, { phrases }, { signal });
  }

  /** Replaces a phrase's source text, forms and context, or adds the phrase. */
  setPhrase(
    id: string,
    phrase: Omit<PhraseInput, 'id'> | string,
    options: PhraseWriteOptions = {},
  ): Promise<{ id: string; version: number }> {
    const body = typeof phrase === 'string' ? { text: phrase } : phrase;
    return this.write('PUT', this.phrasePath(id), body, conditional(options));
  }

  getPhrase(
    id: string,
    { signal, ...query }: { locale?: string; version?: number } & CallOptions = {},
  ): Promise<PhraseView> {
    return this.transport.json(this.phrasePath(id), { query, signal });
  }

  listPhrases({ signal, ...query }: PhraseFilter & CallOptions = {}): Promise<PhraseList> {
    return this.transport.json(`${this.path}/phrases`, { query, signal });
  }

  /** Those of the phrases that exist, as `listPhrases` gives them. */
  lookUp(ids: string[], { signal, locale }: Pick<LookupInput, 'locale'> & CallOptions = {}): Promise<PhraseLookup> {
    return this.write('POST', `${this.path}/lookup`, { ids, locale }, { signal });
  }

  history(
    id: string,
    { signal, ...query }: { locale?: string; before?: number; limit?: number } & CallOptions = {},
  ): Promise<PhraseHistory> {
    return this.transport.json(`${this.phrasePath(id)}/history`, { query, signal });
  }

  /** Writes an earlier version's text again. Without `locale` that is the source, which also brings back a deleted phrase. */
  restore(id: string, { version, locale, ...options }: RestoreInput & PhraseWriteOptions): Promise<PhraseView> {
    return this.write('POST', `${this.phrasePath(id)}/restore`, { version, locale }, conditional(options));
  }

  deletePhrase(id: string, options: PhraseWriteOptions = {}): Promise<{ version: number }> {
    return this.transport.json(this.phrasePath(id), { method: 'DELETE', ...conditional(options) });
  }

  /** Translates one phrase now. A person's text is returned as it is. */
  translate(
    id: string,
    { signal, ...request }: { to: string; from?: string; provider?: string } & CallOptions,
  ): Promise<PhraseView> {
    // The gateway has already retried a provider that fails.
    return this.write('POST', `${this.phrasePath(id)}/translate`, request, { signal, repeatable: false });
  }

  /** Writes a person's translation, which no machine replaces. */
  setTranslation(
    id: string,
    locale: string,
    message: MessageInput | string,
    options: PhraseWriteOptions = {},
  ): Promise<PhraseView> {
    const body = typeof message === 'string' ? { text: message } : message;
    return this.write('PUT', `${this.phrasePath(id)}/translations/${pathStep(locale)}`, body, conditional(options));
  }

  /** Leaves the phrase to the provider again. */
  deleteTranslation(id: string, locale: string, options: PhraseWriteOptions = {}): Promise<{ version: number }> {
    return this.transport.json(`${this.phrasePath(id)}/translations/${pathStep(locale)}`, {
      method: 'DELETE',
      ...conditional(options),
    });
  }

  bundle(locale: string, { signal }: CallOptions = {}): Promise<Record<string, string>> {
    return this.transport.json(`${this.path}/bundles/${pathStep(locale)}`, { signal });
  }

  changes({
    since,
    locales,
    signal,
  }: { since?: string; locales?: readonly string[] } & CallOptions = {}): Promise<Changes> {
    return this.transport.json(`${this.path}/changes`, { query: { since, locale: locales?.join() }, signal });
  }

  /** Takes in what has changed in the files, as one version. */
  import(
    files: FileToImport[],
    { signal, to, glossaries, ...query }: Omit<ImportQuery, 'locale'> & CallOptions = {},
  ): Promise<ImportResult> {
    return this.transport.json(`${this.path}/import`, {
      method: 'POST',
      query: { ...query, to: to?.join(), glossaries: glossaries?.join() },
      body: formOf(files),
      signal,
    });
  }

  async export({ signal, ...query }: ExportQuery & CallOptions = {}): Promise<string> {
    return (await this.transport.send(`${this.path}/export`, { query, signal })).body.text();
  }

  /** Updates a file, changing only the entries that differ from the catalog's. */
  async exportInto(
    file: FileToImport,
    { signal, ...query }: ExportIntoQuery & CallOptions = {},
  ): Promise<Omit<ExportIntoResult, 'content'> & { content: Uint8Array<ArrayBuffer> }> {
    const call = { method: 'POST', query, body: formOf([file]), signal } as const;
    const { content, ...rest } = await this.transport.json<ExportIntoResult>(`${this.path}/export`, call);
    return { ...rest, content: Uint8Array.from(atob(content), (byte) => byte.charCodeAt(0)) };
  }

  /** The source locale's file of a format, as it was last imported. */
  async sourceFile({ signal, ...query }: Pick<ExportQuery, 'format'> & CallOptions = {}): Promise<Blob> {
    return (await this.transport.send(`${this.path}/source-file`, { query, signal })).body;
  }

  /** The texts that up to 500 phrases have had in a locale. */
  past(locale: string, ids: readonly string[], { signal }: CallOptions = {}): Promise<PastList> {
    return this.write('POST', `${this.path}/past`, { locale, ids }, { signal });
  }

  /** A copy in memory that follows the catalog until it is closed. */
  localCopy(options: LocalCopyOptions = {}): Promise<LocalCopy> {
    return LocalCopy.open(options, this.feed());
  }

  /**
   * Calls `onVersion` with the present version and each later one, and with undefined if the catalog is deleted.
   * It holds one connection, which it makes again as needed until `signal` aborts.
   */
  watch(onVersion: (version: number | undefined) => void, { signal }: Required<CallOptions>): Promise<void> {
    return this.feed().listen((cursor) => onVersion(cursor === undefined ? undefined : parseInt(cursor)), signal);
  }

  private feed(): Feed {
    // A feed has its own schedule for trying again.
    const once = { ...this.options, retries: 0, maxRetryMs: 0, onRetry: undefined };
    return new Feed(new Catalog(once, this.name), once, `${this.path}/events`);
  }

  private phrasePath(id: string): string {
    return `${this.path}/phrases/${pathStep(id)}`;
  }

  private write<Value>(method: Call['method'], path: string, body: unknown, call: Call): Promise<Value> {
    return this.transport.json(path, { ...call, method, ...jsonBody(body, call.headers) });
  }
}

function conditional({ ifVersion, signal }: PhraseWriteOptions): Call {
  return { signal, headers: ifVersion === undefined ? {} : { 'if-match': `"${ifVersion}"` } };
}

function formOf(files: readonly FileToImport[]): FormData {
  const form = new FormData();
  for (const { name, locale = 'file', content, origins } of files) {
    form.append(locale, new Blob([content]), name);
    if (origins !== undefined) form.append('origins', new Blob([origins]), name);
  }
  return form;
}
