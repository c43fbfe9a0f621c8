import type { EntryChange, KeyedEntry } from '../formats/keyed-file.js';
import { type FileKind, quoted } from '../messages/files/locale-file.js';
import type { Message } from '../messages/message.js';
import { keyTextOf } from '../messages/phrase-id.js';
import { Comparer, entryFingerprint, hasSource, isCopyOf, isSameLanguage, sourceFingerprint } from './compare.js';
import { type OriginRecord, OUTDATED, type Past, type Provenance, provenanceOf, wasImported } from './origins.js';
import type { FileProblem } from './problems.js';
import type { ExportedPhrase, Wanted } from './wanted.js';

export interface PlanInput {
  kind: FileKind;
  locale: string;
  sourceLocale: string;
  phrases: ReadonlyMap<string, ExportedPhrase>;
  wanted: ReadonlyMap<string, Wanted>;
  entries: ReadonlyMap<string, KeyedEntry>;
  records: ReadonlyMap<string, OriginRecord>;
  past: ReadonlyMap<string, Past> | undefined;
  /** The file has just been made from its model, so no text in it is its own. */
  isNew: boolean;
  /** It has source texts only. */
  isTemplate: boolean;
  force: boolean;
}

/** Decides which entries of a file an export changes. It replaces only a text that the catalog has seen. */
export class ExportPlan {
  readonly changes = new Map<string, EntryChange | null>();
  readonly problems: FileProblem[] = [];
  /** The phrases whose past would settle whether their entry may be replaced. */
  readonly doubts: string[] = [];
  /** The entries that say what the catalog does already. */
  private readonly agreed = new Set<string>();
  private readonly completed = new Set<string>();
  private readonly comparer: Comparer;
  private readonly isSource: boolean;
  /** Most of the file repeats the source, so it was copied from that, and its copies are no translations. */
  private readonly isMostlyCopied: boolean;

  constructor(private readonly input: PlanInput) {
    const { kind, locale, sourceLocale, phrases, entries } = input;
    this.comparer = new Comparer(kind, locale);
    this.isSource = locale === sourceLocale;
    const copies = [...entries].flatMap(([id, { message }]) =>
      message && phrases.has(id) ? Number(isCopyOf(this.sourceOf(id), message)) : [],
    );
    this.isMostlyCopied = !isSameLanguage(locale, sourceLocale) && copies.filter(Boolean).length * 2 > copies.length;
    for (const id of [...phrases.keys()].sort()) this.planPhrase(id, entries.get(id));
    for (const [id, entry] of entries) if (!phrases.has(id)) this.planOrphan(id, entry);
  }

  /** The records for the file as it has been written. It also notes the changes that found no place in it. */
  recordsFor(written: ReadonlyMap<string, KeyedEntry>): Map<string, OriginRecord> {
    const { entries, records, wanted, phrases, isNew } = this.input;
    const made = new Map<string, OriginRecord>();
    for (const id of new Set([...phrases.keys(), ...written.keys()])) {
      const [before, after, want, old] = [entries.get(id), written.get(id), wanted.get(id), records.get(id)];
      const text = after?.message && entryFingerprint(after, this.isSource);
      const isChanged = text !== undefined && text !== (before && entryFingerprint(before, this.isSource));
      const isWritten = this.changes.get(id)?.message !== undefined && !this.completed.has(id);
      const isPlaced = isWritten && text !== undefined && ((isChanged && !isNew) || this.agrees(id, after!, want!));
      if (isWritten && !isPlaced && want!.origin !== 'fallback')
        this.note(id, before, 'no_place', 'is left out: the file has no place for it as the catalog has it');
      if (!text && old && this.isSource && phrases.has(id)) made.set(id, old);
      if (!text) continue;
      const source = phrases.has(id) && !want?.isStale ? sourceFingerprint(this.sourceOf(id)) : OUTDATED;
      // The same words from a machine do not make a person's text any less theirs.
      const staysPersons = old?.text === text && old.origin === 'person' && !isWritten;
      if (isPlaced || this.agreed.has(id))
        made.set(id, { origin: staysPersons ? 'person' : want!.origin, text, source });
      else if (phrases.has(id) && (isNew || !before) && isCopyOf(this.sourceOf(id), after.message!))
        made.set(id, { origin: 'fallback', text, source });
      else if (old) made.set(id, old);
    }
    return made;
  }

  private planPhrase(id: string, entry: KeyedEntry | undefined): void {
    const { wanted, isNew, force } = this.input;
    const want = wanted.get(id);
    if (want?.origin === 'person' && want.isStale)
      this.note(id, entry, 'stale', 'was translated before its source changed, and needs review');
    if (this.isSource && !entry && !isNew && !force && this.wasTakenOut(id))
      return this.note(
        id,
        entry,
        'edited',
        'was taken out of the file, and stays out. Import it with "prune" to delete the phrase',
      );
    // Such a msgid is a key, whose text a template has no place for.
    if (this.isSource && entry && !entry.message && this.input.isTemplate) return;
    if (isNew || !entry?.message) {
      if (want?.origin === 'fallback') this.note(id, entry, 'fallback', 'is not translated, and has a fallback');
      if (!want) this.note(id, entry, 'untranslated', 'is not translated');
      const isInModel = isNew && this.isSource && entry?.message && this.agrees(id, entry, want!);
      if (isInModel) this.agreed.add(id);
      else if (want ?? isNew) this.write(id, want);
      return;
    }
    if (!want) return;
    const provenance = this.provenanceOf(id, entry);
    const isUnfinished =
      (entry.isDraft ?? false) || (!this.isSource && this.comparer.isPartial(entry, this.sourceOf(id)));
    if (!isUnfinished && this.agrees(id, entry, want)) return this.planAgreed(id, entry, want, provenance);
    // A catalog that is new has yet to catch up with the file.
    const isCurrent = provenance.record?.source === sourceFingerprint(this.sourceOf(id));
    if (want.origin === 'fallback' && provenance.origin === 'machine' && isCurrent) return;

    if (force || ((want.origin === 'person' || !isUnfinished) && this.mayReplace(id, entry, provenance)))
      this.write(id, want);
    else if (entry.isDraft) this.note(id, entry, 'draft', 'is a draft, and stays as it is');
    else if (isUnfinished && want.origin !== 'fallback') this.complete(id, entry, want);
    else this.note(id, entry, 'edited', 'has a text that the catalog has not taken in, and stays as it is');
  }

  private planAgreed(id: string, entry: KeyedEntry, want: Wanted, { origin, state }: Provenance): void {
    const isMarkWrong = entry.mark !== undefined && entry.mark.origin !== 'person' && entry.mark.origin !== want.origin;
    // Another text nests one of its forms, which the locale itself has no use for.
    const lacksForm =
      this.input.kind === 'json' &&
      Object.keys(want.message.forms ?? {}).some(
        (category) => this.comparer.isForeign(id, category) && !(category in entry.message!.forms!),
      );
    if (want.origin === 'fallback' && (origin !== 'fallback' || state !== 'exported')) return;
    if (entry.needsRepair) this.write(id, { ...want, origin: origin === 'person' ? origin : want.origin });
    else if (isMarkWrong || lacksForm) this.write(id, want);
    else this.agreed.add(id);
    if (want.origin === 'fallback') this.note(id, entry, 'fallback', 'is not translated, and has a fallback');
  }

  private planOrphan(id: string, entry: KeyedEntry): void {
    if (this.input.isNew) {
      if (entry.message ?? entry.source) this.changes.set(id, null);
    } else if (entry.message ? this.mayReplace(id, entry, this.provenanceOf(id, entry)) : entry.isExported) {
      this.changes.set(id, null);
      this.note(id, entry, 'removed', 'is no longer a phrase of the catalog, and is removed');
    }
  }

  private mayReplace(id: string, { message }: KeyedEntry, provenance: Provenance): boolean {
    const { state, origin } = provenance;
    if (state === 'exported' && origin !== 'person') return true;
    if (
      state === 'unknown' &&
      this.isMostlyCopied &&
      this.input.phrases.has(id) &&
      isCopyOf(this.sourceOf(id), message!)
    )
      return true;
    const past = this.input.past?.get(id);
    if (!past) {
      this.doubts.push(id);
      return false;
    }
    if (past.isHidden) return state === 'exported';
    if (wasImported(past, provenance)) return true;
    const revisions = past.revisions.filter(
      ({ isRecent }) => state === 'exported' || (state === 'unknown' && isRecent),
    );
    return revisions.some((revision) => this.comparer.saysSame(id, message!, revision));
  }

  /** Whether the source locale's file had a phrase that it now lacks. */
  private wasTakenOut(id: string): boolean {
    if (this.input.records.has(id)) return true;
    const past = this.input.past?.get(id);
    if (!past) this.doubts.push(id);
    return past !== undefined && past.imported.length > 0 && !past.revisions.some(({ isRecent }) => isRecent);
  }

  /** The forms that a person wrote stay, so the whole is theirs. */
  private complete(id: string, entry: KeyedEntry, { message }: Wanted): void {
    const { text = message.text, forms } = entry.message!;
    this.write(id, {
      message: { text, forms: message.forms && { ...message.forms, ...forms } },
      origin: 'person',
      isStale: false,
    });
    this.completed.add(id);
    this.note(id, entry, 'partial', 'was partly translated, and only its empty forms are filled');
  }

  private agrees(id: string, { message, source, isExported }: KeyedEntry, want: Wanted): boolean {
    const { kind } = this.input;
    if (this.isSource && kind === 'po' && hasSource(want.message, message!)) return true;
    // A msgid is the program's key, unless an export wrote it beside an id.
    const followsSource = source && (kind === 'xliff' || isExported);
    return (
      this.comparer.saysSame(id, message!, want.message) && (!followsSource || hasSource(this.sourceOf(id), source))
    );
  }

  private write(id: string, want: Wanted | undefined): void {
    const { context } = this.input.phrases.get(id)!;
    this.changes.set(id, {
      source: this.sourceOf(id),
      context,
      message: want?.message,
      origin: want?.origin ?? 'person',
      isStale: want?.isStale,
    });
  }

  private provenanceOf(id: string, entry: KeyedEntry): Provenance {
    return provenanceOf(entry, entryFingerprint(entry, this.isSource), this.input.records.get(id), this.input.kind);
  }

  private sourceOf(id: string): Message {
    return this.input.phrases.get(id)!.messages[this.input.sourceLocale]!;
  }

  private note(id: string, entry: KeyedEntry | undefined, code: FileProblem['code'], what: string): void {
    const { locale, isNew, kind } = this.input;
    const key = entry?.key ?? (kind === 'po' ? keyTextOf(this.sourceOf(id)) : id);
    this.problems.push({
      line: isNew ? undefined : entry?.line,
      key,
      locale,
      code,
      message: `${quoted(key)} ${what}.`,
    });
  }
}
