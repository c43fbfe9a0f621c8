import { type CollectionRef, hashOf, isStale } from '../../collections/cell.js';
import { PAGE } from '../../collections/snapshot.js';
import { GatewayError } from '../../core/errors.js';
import { inPages } from '../../core/pages.js';
import { quoted } from '../../core/quoted.js';
import { Comparer, hasSource, isCopyOf, isSameLanguage, sourceFingerprint } from '../../locale-files/compare.js';
import { inFile } from '../../locale-files/open-file.js';
import { OUTDATED, type Past, wasImported } from '../../locale-files/origins.js';
import type { ReadFile } from '../../locale-files/read-files.js';
import { textsOf } from '../../messages/check.js';
import { fileError } from '../../messages/files/locale-file.js';
import type { Message } from '../../messages/message.js';
import { decode, encode, ownLocale } from '../catalog.js';
import type { Editor } from '../editor.js';
import { fileIdOf, type FileMemory, revisionsOf, type Saying } from './file-memory.js';
import { ImportReport } from './import-report.js';
import { type Item, itemsOf } from './items.js';

/** Applies to a catalog what has changed in its files. */
export class Importer {
  readonly report = new ImportReport();
  /** For the catalog to remember once the write has been made. */
  readonly sayings: Saying[] = [];
  /** The ids that the files define, as against merely translate. */
  private readonly defined = new Set<string>();
  /** Those of them that are in the source locale's files. */
  private readonly inSource = new Set<string>();
  /** Which file gave each locale's phrase its text. */
  private readonly givers = new Map<string, { text: string; name?: string }>();
  private file!: ReadFile;
  private comparer!: Comparer;

  constructor(
    private readonly ref: CollectionRef,
    private readonly editor: Editor,
    private readonly memory: FileMemory,
    private readonly options: { force?: boolean; prune?: boolean },
  ) {}

  /** The source locale's files come first. */
  async apply(files: readonly ReadFile[]): Promise<void> {
    const counts = new Map<string, number>();
    for (const { locale } of files) counts.set(locale, (counts.get(locale) ?? 0) + 1);
    for (const file of files) {
      try {
        const locale = ownLocale(this.editor.settings, file.locale);
        [this.file, this.comparer] = [file, new Comparer(file.kind, locale)];
        if (counts.get(locale)! > 1) await this.claim(file);
        await this.editor.load(file.entries.map(([id]) => id));
        await (locale === this.editor.settings.sourceLocale ? this.defineAll() : this.translateAll());
      } catch (error) {
        throw inFile(file.name, error);
      }
    }
  }

  /** Deletes those of `ids` that the files do not define. */
  prune(ids: Iterable<string>): void {
    if (this.defined.size === 0) {
      const message = '"prune" would delete every phrase. Include the source locale\'s file.';
      throw new GatewayError('invalid_request', message, { field: 'prune' });
    }
    for (const id of ids) if (!this.defined.has(id)) this.editor.removeSource(id);
  }

  /** Files of one locale are namespaces, whose keys may clash. */
  private async claim({ entries, locale, name, kind }: ReadFile): Promise<void> {
    for (const [id, { message, line, key }] of kind === 'po' ? [] : entries) {
      await this.editor.breathe();
      if (!message) continue;
      const earlier = this.givers.get(`${locale} ${id}`);
      if (earlier && earlier.text !== encode(message))
        throw fileError(
          line,
          `${quoted(key)} has another text in ${earlier.name}. Give each namespace its own catalog`,
        );
      this.givers.set(`${locale} ${id}`, { text: encode(message), name });
    }
  }

  private async defineAll(): Promise<void> {
    const { editor, file, report } = this;
    for await (const item of itemsOf(file, editor, this.memory)) {
      const { id, entry } = item;
      const { message, context } = entry;
      this.defined.add(id);
      this.inSource.add(id);
      // Extractors leave an empty text for whatever is still to be written.
      if (!message || entry.isPartial) {
        if (file.kind !== 'po') report.skip(file, entry, 'empty');
        continue;
      }
      const says = (source: Message & { context?: string }): boolean =>
        (context === undefined || context === source.context) &&
        (encode(message) === encode({ ...source, context: undefined }) ||
          (file.kind === 'po'
            ? hasSource(source, message)
            : message.text === source.text && this.comparer.saysSame(id, message, source)));
      const present = editor.source(id);
      if (this.isUnchanged(item)) continue;
      if (present && says(present)) this.remember(item);
      else if (await this.isSuperseded(item, says)) this.skipForGood(item, 'superseded');
      else if (
        report.attempt(file, id, entry, () =>
          editor.setSource(id, { ...message, context: context ?? present?.context }),
        )
      )
        this.remember(item);
    }
  }

  private async translateAll(): Promise<void> {
    const { editor, file, report } = this;
    const news: Item[] = [];
    /** How many more texts repeat the source or the catalog than are the file's own. */
    let repeats = 0;
    // A file that was made from the source's keeps the entries that have left that, until it is merged with it again.
    const followsSource =
      this.options.prune && file.entries.filter(([id]) => this.inSource.has(id)).length * 2 >= file.entries.length;
    for await (const item of itemsOf(file, editor, this.memory)) {
      const { id, entry, cell } = item;
      if (followsSource && !this.inSource.has(id)) {
        if (entry.message) report.skip(file, entry, 'unknown_phrase');
        continue;
      }
      if (entry.source) this.defineFromTranslation(item);
      else if (file.kind === 'po') this.defined.add(id);
      const source = editor.source(id);
      const { message, provenance } = entry;
      if (!message) {
        if (file.kind !== 'po' && file.kind !== 'xliff') report.skip(file, entry, 'empty');
        else if (entry.source && !this.isUnchanged(item)) this.remember(item);
      } else if (!source) {
        if (!entry.source) report.skip(file, entry, 'unknown_phrase');
      } else if (entry.isDraft) this.skipForGood(item, 'draft');
      else if (this.comparer.isPartial(id, entry, source)) this.skipForGood(item, 'partial');
      else if (provenance.origin !== 'fallback') {
        const isSame = cell !== undefined && this.comparer.saysSame(id, message, decode(cell.value));
        repeats += isCopyOf(source, message) || (isSame && cell.origin === 'machine') ? 1 : -1;
        if (isSame && this.isApproved(item)) this.translate(item);
        else if (this.isUnchanged(item)) continue;
        else if (isSame) this.remember(item);
        else news.push(item);
      }
    }
    const hasFallbacks = repeats > 0 && !isSameLanguage(file.locale, editor.settings.sourceLocale);
    const gaveFallbacks = await this.memory.gaveFallbacks(this.ref, file.locale);
    for (const page of inPages(news, PAGE)) {
      const says =
        ({ id, entry }: Item) =>
        (revision: Message) =>
          this.comparer.saysSame(id, entry.message!, revision);
      const superseded = await Promise.all(page.map((item) => this.isSuperseded(item, says(item))));
      for (const [index, item] of page.entries()) {
        await editor.breathe();
        if (superseded[index]) this.skipForGood(item, 'superseded');
        else if (this.isFallback(item, hasFallbacks, gaveFallbacks)) this.skipForGood(item, 'fallback');
        else this.translate(item);
      }
    }
  }

  /** A translated PO or XLIFF file holds its sources too, and may be the only file there is. */
  private defineFromTranslation({ id, entry, own }: Item): void {
    const { editor } = this;
    const present = editor.source(id);
    // Its source may as well be older than the catalog's, unless it is the file that changed it.
    const isRewritten =
      !this.defined.has(id) &&
      !entry.isExported &&
      own.some(({ source }) => source !== undefined && source !== sourceFingerprint(entry.source!));
    this.defined.add(id);
    if (present && (hasSource(present, entry.source!) || !isRewritten)) return;
    this.report.attempt(this.file, id, entry, () =>
      editor.setSource(id, { ...entry.source, context: entry.context ?? present?.context }),
    );
  }

  private translate(item: Item): void {
    const { editor, file, report } = this;
    const { id, entry, cell, sourceCell, own } = item;
    const { state, record } = entry.provenance;
    const source = editor.source(id)!;
    const isOutdated =
      (entry.source !== undefined && !hasSource(source, entry.source)) ||
      (state === 'exported' &&
        record?.text === entry.provenance.fingerprint &&
        record.source !== sourceFingerprint(source));
    // A mark that is not signed stays where a person has edited the text by hand.
    const isRewritten =
      state === 'unknown' &&
      cell !== undefined &&
      (file.kind === 'xliff' || own.some(({ version }) => cell.version <= version));
    const origin = entry.provenance.origin === 'person' || isRewritten ? 'person' : 'machine';
    const isCorrected = cell?.origin === 'person' && !this.options.force;
    if (isCorrected && entry.provenance.origin === 'mixed') return this.skipForGood(item, 'superseded');
    if (origin === 'machine' && isOutdated) return;
    if (isCorrected && (origin === 'machine' || (state === 'exported' && cell.version > (own[0]?.version ?? 0))))
      return report.skip(file, entry, 'superseded');
    const isSourceKept = sourceCell !== undefined && sourceCell.value === encode(source);
    if (isOutdated && isSourceKept && ((entry.isExported ?? false) || (isCorrected && !isStale(cell, sourceCell))))
      return report.skip(file, entry, 'source_changed');
    const options = {
      origin,
      isLiteral: entry.isLiteral,
      madeFrom: isOutdated ? hashOf(OUTDATED) : undefined,
    } as const;
    if (report.attempt(file, id, entry, () => editor.setTranslation(id, file.locale, entry.message!, options)))
      this.remember(item);
  }

  /** For a copy of the source in a file that does not say what its texts are. One word, such as "Email", may well be right. */
  private isFallback({ id, entry, cell, own }: Item, hasFallbacks: boolean, gaveFallbacks: boolean): boolean {
    const { message, provenance } = entry;
    if (this.options.force || provenance.state !== 'unknown' || !isCopyOf(this.editor.source(id)!, message!))
      return false;
    if (cell?.origin === 'person') return own.length === 0 || hasFallbacks;
    if (this.file.kind === 'xliff') return false;
    return (
      (gaveFallbacks && own.length === 0) ||
      (hasFallbacks && (!cell || textsOf(message!).some((text) => text.includes(' '))))
    );
  }

  /** A reviewer approves a machine's text by taking its mark off, and changing none of its words. */
  private isApproved(item: Item): boolean {
    const { origin, record } = item.entry.provenance;
    if (item.cell?.origin !== 'machine' || origin !== 'person') return false;
    const { kind } = this.file;
    if (record) return (kind === 'po' || kind === 'xliff') && record.origin !== 'person';
    // Nothing shows that a PO entry ever had a comment, whereas XLIFF has a state in the mark's place.
    return kind === 'xliff' && !this.isUnchanged(item);
  }

  private isUnchanged({ entry, own, sourceCell }: Item): boolean {
    const isSourceSame = !entry.source || own.some(({ source }) => source === sourceFingerprint(entry.source!));
    return (
      !this.options.force &&
      sourceCell !== undefined &&
      isSourceSame &&
      wasImported({ imported: own }, entry.provenance)
    );
  }

  /** Whether the entry has a text that an earlier export may have given it. */
  private async isSuperseded(
    { id, entry, sourceCell, own }: Item,
    says: (revision: Past['revisions'][number]) => boolean,
  ): Promise<boolean> {
    if (this.options.force || !sourceCell || entry.provenance.state === 'edited') return false;
    const [base, { locale }] = [this.editor.changeset.base!, this.file];
    const revisions = await revisionsOf(base, id, locale, own[0]?.version);
    if (revisions.some((revision) => revision.isRecent && says(revision))) return true;
    return entry.provenance.state === 'unknown' && this.memory.wasMachineText(base, locale, id, entry.message!);
  }

  /** The catalog has now seen the text, so an export may replace it. */
  private skipForGood(item: Item, code: 'superseded' | 'fallback' | 'draft' | 'partial'): void {
    this.report.skip(this.file, item.entry, code);
    this.remember(item);
  }

  private remember({ id, entry, said }: Item): void {
    const { fingerprint: text, record } = entry.provenance;
    const { locale, name } = this.file;
    const source = entry.source && sourceFingerprint(entry.source);
    this.sayings.push({ id, locale, file: fileIdOf(name), text, record: record?.text, source, earlier: said });
  }
}
