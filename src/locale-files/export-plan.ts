import { quoted } from '../core/quoted.js';
import type { EntryChange, KeyedEntry, TextOrigin } from '../formats/keyed-file.js';
import { acceptTranslation } from '../messages/accept.js';
import { type FileKind } from '../messages/files/locale-file.js';
import { type Message, MessageError, pluralTypeOf, type Syntax } from '../messages/message.js';
import { keyTextOf } from '../messages/phrase-id.js';
import { Comparer, entryFingerprint, hasSource, isCopyOf, isSameLanguage, sourceFingerprint } from './compare.js';
import {
  isDisposable,
  type OriginRecord,
  OUTDATED,
  type Past,
  type Provenance,
  provenanceOf,
  wasImported,
} from './origins.js';
import type { FileProblem } from './problems.js';
import type { ExportedPhrase, Wanted } from './wanted.js';

const STALE = 'was translated before its source changed, and needs review';

export interface PlanInput {
  kind: FileKind;
  locale: string;
  sourceLocale: string;
  syntax: Syntax;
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
  /** The entries whose text stays, but would keep the file from compiling. */
  readonly drafts = new Set<string>();
  readonly problems: FileProblem[] = [];
  /** The phrases whose past would settle whether their entry may be replaced. */
  readonly doubts: string[] = [];
  /** The entries that say what the catalog does already, each with whose text that is. */
  private readonly agreed = new Map<string, TextOrigin>();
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
      const change = this.changes.get(id);
      const isWritten = change?.message !== undefined;
      const isPlaced = isWritten && text !== undefined && ((isChanged && !isNew) || this.agrees(id, after!, want!));
      if (isWritten && !isPlaced && want!.origin !== 'fallback')
        this.note(id, before, 'no_place', 'is left out: the file has no place for it as the catalog has it');
      if (!text && old && this.isSource && phrases.has(id)) made.set(id, old);
      if (!text) continue;
      const source = phrases.has(id) && !want?.isStale ? sourceFingerprint(this.sourceOf(id)) : OUTDATED;
      // The same words from a machine do not make a person's text any less theirs.
      const staysPersons = old?.text === text && old.origin === 'person' && !isWritten;
      const origin = isPlaced ? change.origin : this.agreed.get(id);
      if (origin) made.set(id, { origin: staysPersons ? 'person' : origin, text, source });
      else if (phrases.has(id) && (isNew || !before) && isCopyOf(this.sourceOf(id), after.message!))
        made.set(id, { origin: 'fallback', text, source });
      else if (old) made.set(id, old);
    }
    return made;
  }

  private planPhrase(id: string, entry: KeyedEntry | undefined): void {
    const { wanted, isNew, force } = this.input;
    const want = wanted.get(id);
    if (want?.origin === 'person' && want.isStale) this.note(id, entry, 'stale', STALE);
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
      if (isInModel) this.agreed.set(id, want!.origin);
      else if (want ?? isNew) this.write(id, want);
      return;
    }
    if (want) this.planFilled(id, entry, want);
    else this.noteIfRefused(id, entry);
  }

  /** For an entry that has a text, as its phrase does. */
  private planFilled(id: string, entry: KeyedEntry, want: Wanted): void {
    const provenance = this.provenanceOf(id, entry);
    const { origin, record } = provenance;
    const isPartial = !this.isSource && this.comparer.isPartial(id, entry, this.sourceOf(id));
    const isUnfinished = (entry.isDraft ?? false) || isPartial;
    // To a catalog, a text that no person has seen whole is a machine's.
    const staysMixed = origin === 'mixed' && want.origin !== 'person';
    const agrees = this.agrees(id, entry, want);
    if (agrees && !isUnfinished)
      return this.planAgreed(
        id,
        entry,
        staysMixed && want.origin === 'machine' ? { ...want, origin } : want,
        provenance,
      );
    // A catalog that is new has yet to catch up with the file.
    const isCurrent = record?.source === sourceFingerprint(this.sourceOf(id));
    if (want.origin === 'fallback' && origin === 'machine' && isCurrent) return;

    // A reviewer makes a draft of an entry that has a record. `msgmerge` makes one by copying another entry's text.
    const isReviewed = entry.isDraft === true && (record !== undefined || agrees);
    const holdsWork = staysMixed || (isUnfinished && (isReviewed || !isDisposable(provenance)));
    if (this.input.force || ((want.origin === 'person' || !holdsWork) && this.mayReplace(id, entry, provenance)))
      this.write(id, want);
    else if (entry.isDraft) this.note(id, entry, 'draft', 'is a draft, and stays as it is');
    else if (isPartial && want.origin !== 'fallback') this.complete(id, entry, want);
    else if (this.noteIfRefused(id, entry)) return;
    else if (!staysMixed)
      this.note(id, entry, 'edited', 'has a text that the catalog has not taken in, and stays as it is');
    else if (record && !isCurrent) this.note(id, entry, 'stale', STALE);
  }

  private planAgreed(id: string, entry: KeyedEntry, want: Wanted, { origin, state }: Provenance): void {
    const isMarkWrong = entry.mark !== undefined && entry.mark.origin !== 'person' && entry.mark.origin !== want.origin;
    // Another text nests one of its forms, which the locale itself has no use for.
    const lacksForm =
      this.input.kind === 'json' &&
      Object.keys(want.message.forms ?? {}).some(
        (category) => this.comparer.isForeign(id, category) && !(category in entry.message!.forms!),
      );
    // A machine's record beside an entry without a comment would tell the next import that a reviewer had approved it.
    const wasNeverMarked = this.input.kind === 'po' && state === 'unknown' && !entry.mark;
    if (want.origin === 'fallback' && (origin !== 'fallback' || state !== 'exported')) return;
    if (entry.needsRepair) this.write(id, { ...want, origin: origin === 'person' ? origin : want.origin });
    else if (isMarkWrong || lacksForm) this.write(id, want);
    else this.agreed.set(id, wasNeverMarked ? 'person' : want.origin);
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
    const { state } = provenance;
    if (isDisposable(provenance)) return true;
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
    // The phrase may have come from another copy of a file that exports write, so its own records decide.
    if (this.input.records.size > 0) return this.input.records.has(id);
    const past = this.input.past?.get(id);
    if (!past) this.doubts.push(id);
    return past !== undefined && past.imported.length > 0 && !past.revisions.some(({ isRecent }) => isRecent);
  }

  /** The forms that a person wrote stay. */
  private complete(id: string, entry: KeyedEntry, want: Wanted): void {
    const { text, forms } = entry.message!;
    // Where forms are nested under the phrase's key, its one text can stay only as one of them.
    const own = forms ?? (this.input.kind === 'yaml' ? { other: text } : {});
    const message = { text: text ?? want.message.text, forms: want.message.forms && { ...want.message.forms, ...own } };
    if (forms && this.noteIfRefused(id, entry, message)) return;
    this.write(id, { message, origin: want.origin === 'person' ? 'person' : 'mixed', isStale: false });
    this.note(id, entry, 'partial', 'was partly translated, and only its empty forms are filled');
  }

  /** Names a text that no import would take. It is somebody's work, so it stays. */
  private noteIfRefused(id: string, entry: KeyedEntry, whole?: Message): boolean {
    const { syntax, sourceLocale: from, locale: to } = this.input;
    const source = this.sourceOf(id);
    if (this.isSource || entry.isDraft || (!whole && this.comparer.isPartial(id, entry, source))) return false;
    try {
      acceptTranslation(
        source,
        whole ?? entry.message!,
        { syntax, from, to, pluralType: pluralTypeOf(id) },
        entry.isLiteral,
      );
      return false;
    } catch (error) {
      if (!(error instanceof MessageError)) throw error;
      if (entry.failsCheck) this.drafts.add(id);
      const outcome = entry.failsCheck ? 'is marked fuzzy' : 'stays as it is';
      this.note(id, entry, 'invalid_message', `${outcome}, and needs correcting: ${error.message}`);
      return true;
    }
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
