import { SOURCE, type CollectionRef } from '../collections/cell.js';
import type { CollectionStore, WriteOptions, Written } from '../collections/collection-store.js';
import type { Filler } from '../collections/filler/filler.js';
import { noSuchCollection } from '../collections/snapshot.js';
import { GatewayError } from '../core/errors.js';
import { parseLanguage } from '../core/languages.js';
import { quoted } from '../core/quoted.js';
import type { ProviderRegistry } from '../engines/registry.js';
import { CATALOG_NAME } from '../messages/catalog-name.js';
import { entriesOf, type Message } from '../messages/message.js';
import { defaultId, keyTextOf } from '../messages/phrase-id.js';
import type { CatalogGlossaries } from './catalog-glossaries.js';
import { encode, noSuchPhrase, ownLocale, placeOf, type Settings } from './catalog.js';
import { Editor } from './editor.js';
import { ifUnchanged } from './if-unchanged.js';
import { addMissingKeys } from './missing-keys.js';
import { readRecords, viewPhrase } from './phrase-record.js';
import type { Refill } from './refills.js';
import type { Replicas } from './replicas.js';
import { restoreSource, restoreTranslation } from './restore.js';
import {
  type MessageInput,
  type PhraseInput,
  type PhraseView,
  type RestoreInput,
  type SettingsInput,
} from './schemas.js';

const TRANSLATE_WAIT_MS = 60_000;

/**
 * Everything that changes a catalog. When a call returns, this process's reads show it.
 * A call that is given `seen`, a version, is refused if what it replaces has changed since then.
 */
export class Catalogs {
  constructor(
    private readonly store: CollectionStore,
    private readonly filler: Filler,
    private readonly replicas: Replicas,
    private readonly glossaries: CatalogGlossaries,
    private readonly providers: Pick<ProviderRegistry, 'choose'>,
  ) {}

  /** Makes the catalog if there is none. */
  async configure(ref: CollectionRef, input: SettingsInput): Promise<void> {
    await this.edit(ref, { create: true, note: 'settings' }, (editor) => this.applySettings(ref, editor, input));
  }

  async delete(ref: CollectionRef): Promise<void> {
    if (!(await this.store.delete(ref))) throw noSuchCollection(ref);
    await this.replicas.refresh(ref);
  }

  /** Adds or replaces, in one version. A retry changes nothing, and is given the version of the first try. */
  async putPhrases(
    ref: CollectionRef,
    inputs: readonly PhraseInput[],
    seen?: number,
  ): Promise<{ ids: string[]; version: number }> {
    const { changed, version, result } = await this.edit(ref, { note: 'phrases' }, async (editor) => {
      const ids: string[] = [];
      const values = new Map<string, string>();
      for (const input of inputs) {
        await editor.breathe();
        const source = { ...messageOf(input), context: input.context ?? undefined };
        const id = input.id ?? defaultId(keyTextOf(source), source.context);
        if ((values.get(id) ?? encode(source)) !== encode(source)) {
          throw new GatewayError('invalid_request', `Two different phrases have the id ${quoted(id)}.`, {
            field: 'id',
          });
        }
        values.set(id, encode(source));
        ids.push(id);
        await ifUnchanged(editor.changeset, { id, locale: SOURCE, version: seen }, () => editor.setSource(id, source));
      }
      return ids;
    });
    if (changed) return { ids: result, version };
    const snapshot = await this.store.open(ref, version);
    const cells = await snapshot.cells(result.map((id) => ({ ...placeOf(id), locale: SOURCE })));
    const lastWritten = cells.reduce((newest, cell) => Math.max(newest, cell!.version), 0);
    return { ids: result, version: cells.length > 0 ? lastWritten : version };
  }

  async addMissing(ref: CollectionRef, texts: [key: string, text: string][]): Promise<number> {
    return (await this.edit(ref, { note: 'missing' }, (editor) => addMissingKeys(editor, texts))).version;
  }

  deletePhrase(ref: CollectionRef, id: string, seen?: number): Promise<number> {
    return this.editPhrase(ref, id, (editor) =>
      ifUnchanged(editor.changeset, { id, locale: SOURCE, version: seen }, () => editor.removeSource(id)),
    );
  }

  /** A person's text, which no machine replaces. The same text again confirms a stale one. */
  async putTranslation(
    ref: CollectionRef,
    id: string,
    given: string,
    input: MessageInput,
    seen?: number,
  ): Promise<PhraseView> {
    const version = await this.editPhrase(ref, id, (editor) => {
      const locale = targetOf(editor, given);
      return ifUnchanged(editor.changeset, { id, locale, version: seen }, async () => {
        editor.setTranslation(id, locale, await editor.withPresentForms(id, locale, messageOf(input)));
      });
    });
    return this.view(ref, id, parseLanguage(given, 'locale'), version);
  }

  /** Leaves the phrase to the machine again. */
  deleteTranslation(ref: CollectionRef, id: string, given: string, seen?: number): Promise<number> {
    return this.editPhrase(ref, id, (editor) => {
      const { changeset } = editor;
      const locale = targetOf(editor, given);
      return ifUnchanged(changeset, { id, locale, version: seen }, () =>
        changeset.removeTranslation({ ...placeOf(id), locale }),
      );
    });
  }

  /** Writes the text of an earlier version again, as a new one. Without a locale, that is the source. */
  async restore(ref: CollectionRef, id: string, wanted: RestoreInput, seen?: number): Promise<PhraseView> {
    const { version, result: locale } = await this.edit(ref, { note: 'restore' }, async (editor) => {
      const { changeset, settings } = editor;
      const locale = ownLocale(settings, wanted.locale ?? settings.sourceLocale);
      const isSource = locale === settings.sourceLocale;
      await editor.load([id]);
      if (!isSource && !editor.source(id)) throw noSuchPhrase(id);
      await ifUnchanged(changeset, { id, locale: isSource ? SOURCE : locale, version: seen }, () =>
        isSource ? restoreSource(editor, id, wanted.version) : restoreTranslation(editor, id, locale, wanted.version),
      );
      return locale;
    });
    return this.view(ref, id, locale, version);
  }

  async translateNow(
    ref: CollectionRef,
    id: string,
    request: { from?: string; to: string; provider?: string },
    signal: AbortSignal,
  ): Promise<PhraseView> {
    const { store, filler, replicas } = this;
    const locale = parseLanguage(request.to, 'to');
    const from = request.from === undefined ? undefined : parseLanguage(request.from, 'from');
    if (locale !== (await store.open<Settings>(ref)).settings.sourceLocale) {
      const options = { locale, from, provider: request.provider, waitMs: TRANSLATE_WAIT_MS, signal };
      const [failure] = await filler.fillNow(ref, [placeOf(id)], options);
      if (failure) {
        throw new GatewayError(
          failure.code === 'invalid_request' ? failure.code : 'translation_failed',
          failure.message,
        );
      }
      await replicas.refresh(ref);
    }
    return this.view(ref, id, locale);
  }

  /** Within an `edit`. */
  applySettings(ref: CollectionRef, { changeset }: Editor, input: SettingsInput): void {
    if (!CATALOG_NAME.test(ref.name)) {
      throw new GatewayError('invalid_request', 'A catalog\'s name is up to 64 letters, digits, ".", "-" and "_".', {
        field: 'name',
      });
    }
    const sourceLocale = parseLanguage(input.sourceLocale, 'sourceLocale');
    const targets = new Set(input.targetLocales.map((locale) => parseLanguage(locale, 'targetLocales')));
    const targetLocales = [...targets].filter((locale) => locale !== sourceLocale);
    const provider = input.provider ?? undefined;
    if (provider !== undefined) this.providers.choose(provider);
    const glossaries = input.glossaries ?? changeset.settings?.glossaries;
    const settings: Settings = {
      sourceLocale,
      targetLocales,
      provider,
      glossaries: glossaries?.length ? glossaries : undefined,
      syntax: input.syntax ?? changeset.settings?.syntax ?? 'plain',
    };
    for (const field of ['sourceLocale', 'syntax'] as const) {
      if (!changeset.base?.head.sources || changeset.settings![field] === settings[field]) continue;
      const message = `The catalog's phrases were written with the ${field} "${changeset.settings![field]}". For another, make a new catalog.`;
      throw new GatewayError('catalog_conflict', message, { field });
    }
    changeset.settings = settings;
  }

  private async view(ref: CollectionRef, id: string, locale: string, version?: number): Promise<PhraseView> {
    const snapshot = await this.store.open<Settings>(ref, version);
    const [record] = await readRecords(snapshot, [id], [locale]);
    if (!record) throw noSuchPhrase(id);
    return viewPhrase(record, [locale, snapshot.settings.sourceLocale], snapshot.settings);
  }

  private async editPhrase(
    ref: CollectionRef,
    id: string,
    change: (editor: Editor) => void | Promise<void>,
  ): Promise<number> {
    const { version } = await this.edit(ref, { note: 'phrase' }, async (editor) => {
      await editor.load([id]);
      if (!editor.source(id)) throw noSuchPhrase(id);
      await change(editor);
    });
    return version;
  }

  /** One write, which makes one version or none. */
  async edit<Result>(
    ref: CollectionRef,
    options: WriteOptions,
    change: (editor: Editor) => Result | Promise<Result>,
  ): Promise<Written<Result>> {
    const { store, replicas } = this;
    let refills: Refill[] = [];
    const written = await store.write<Settings, Result>(
      ref,
      async (changeset) => {
        const before = changeset.settings;
        const editor = new Editor(changeset);
        const result = await change(editor);
        await editor.checkKeys();
        refills = await this.glossaries.prepareSettings(ref, before, editor.settings);
        return result;
      },
      options,
    );
    await replicas.refresh(ref);
    await this.glossaries.refills.run(refills);
    return written;
  }
}

function targetOf({ settings }: Editor, given: string): string {
  const locale = ownLocale(settings, given);
  if (locale !== settings.sourceLocale) return locale;
  throw new GatewayError('invalid_request', `"${locale}" is the source locale. Change the phrase itself instead.`, {
    field: 'locale',
  });
}

/** Where only one of `singular` and `plural` is given, `text` is the other. */
function messageOf({ text, singular, plural, forms: given = {} }: MessageInput): Message {
  const pair = (singular ?? plural) === undefined ? {} : { one: singular ?? text, other: plural ?? text };
  const forms = entriesOf({ ...pair, ...given });
  if (forms.length > 0) return { text, forms: Object.fromEntries(forms) };
  if (text !== undefined) return { text };
  throw new GatewayError('invalid_request', '"text" is missing: expected string.', { field: 'text' });
}
