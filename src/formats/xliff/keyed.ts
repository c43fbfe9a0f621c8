import { fingerprint } from '../../core/fingerprint.js';
import { canonicalLanguage } from '../../core/languages.js';
import { hasIcuChoice } from '../../messages/syntaxes.js';
import {
  type CatalogView,
  type EntryChange,
  type KeyedEntry,
  type KeyedFile,
  type KeyedFormat,
  predecessors,
  type Update,
} from '../keyed-file.js';
import { xmlEncodingRewrites } from '../kit/declarations.js';
import { type Edit, SourceFile } from '../kit/edits/edited-document.js';
import { attributeOf, type StartTag } from '../kit/tags.js';
import { MessageCodec } from './message-codec.js';
import { BLANK_MARGIN, blankFile, newUnit, OWN_FILE } from './new-parts.js';
import { type Content, type Entry, LANGUAGE_ATTRIBUTES, parseXliff, type Unit, type Xliff } from './parse-xliff.js';
import { withPluralUnits } from './plural-units.js';
import { isSameInBoth, type Progress, progressOf, stateOf } from './progress.js';
import { textOf } from './read-content.js';
import { addTarget, MACHINE_STATE, setAttributes, setContent } from './write-target.js';

const TAG_OR_LINE_END = /<\w(?:"[^"]*"|'[^']*'|[^>"'])*>|\r?\n/g;
const ANGULAR_FILE = /^ng2?\.template$/;

export const keyed: KeyedFormat = {
  open: (text) => withPluralUnits(new KeyedXliff(text)),
  create({ locale, sourceLocale }, model) {
    const xliff = new KeyedXliff(model ?? blankFile(sourceLocale));
    return xliff.file.with(locale === sourceLocale ? [] : xliff.labels(locale));
  },
  declareUtf8(text) {
    const file = new SourceFile(text);
    return file.with(xmlEncodingRewrites(file.text).map(({ start, end }) => ({ start, end, text: 'UTF-8' })));
  },
};

class KeyedXliff implements KeyedFile {
  readonly file: SourceFile;
  readonly locale: string | undefined;
  readonly syntax: 'icu' | 'plain';
  readonly isTemplate: boolean;
  private readonly xliff: Xliff;
  private readonly byId = new Map<string, Entry>();
  /** By the `original` of their file. */
  private readonly firstUnits = new Map<string | undefined, Unit>();
  /** Its label names no other language than its source's, so a target that copies the source is no translation. */
  private readonly isExport: boolean;

  constructor(text: string) {
    this.file = new SourceFile(text);
    this.xliff = parseXliff(this.file);
    const { version, scopes } = this.xliff;
    const all = scopes.flatMap(({ entries }) => entries);
    this.findIds(all);
    const language = (tag: StartTag | undefined, name: string): string | undefined =>
      tag && canonicalLanguage(attributeOf(tag, name) ?? '');
    const from = language(scopes[0]?.tag, LANGUAGE_ATTRIBUTES[version].source);
    const to = language(scopes[0]?.tag, LANGUAGE_ATTRIBUTES[version].target);
    this.isExport = to === undefined || to === from;
    this.isTemplate =
      this.isExport && all.every((entry) => /empty|copy/.test(progressOf(this.file.text, version, entry, true)));
    this.locale = this.isTemplate ? undefined : to;
    const isIcu = ({ unit, source }: Entry): boolean =>
      ANGULAR_FILE.test(unit.original ?? '') || hasIcuChoice(textOf(this.file.text, source.tokens));
    this.syntax = all.some(isIcu) ? 'icu' : 'plain';
  }

  entries(view: CatalogView): Map<string, KeyedEntry> {
    const { file, xliff } = this;
    const entries = new Map<string, KeyedEntry>();
    const progressIn = (entry: Entry): Progress => progressOf(file.text, xliff.version, entry, this.isExport);
    const hasTranslations = [...this.byId.values()].some((entry) => progressIn(entry) === 'translated');
    for (const [key, entry] of this.byId) {
      const codec = this.codec(entry, view);
      const source = { text: codec.source };
      const common = {
        key,
        line: file.placeAt(entry.tag.start).line,
        context: entry.unit.notes.slice(0, 10).join(' ') || undefined,
      };
      const progress = progressIn(entry);
      const mark = this.isMachine(entry) ? ({ origin: 'machine', isSigned: false } as const) : undefined;
      const isFilled =
        progress === 'copy'
          ? mark !== undefined || (hasTranslations && isSameInBoth(file.text, xliff.version, entry))
          : progress !== 'empty';
      const text = isFilled ? codec.read(entry.target!) : '';
      if (view.locale === view.sourceLocale) entries.set(key, { ...common, message: source });
      else
        entries.set(key, {
          ...common,
          source,
          message: text ? { text } : undefined,
          isDraft: progress === 'draft',
          mark,
        });
    }
    return entries;
  }

  update(view: CatalogView, update: Update): string {
    const model = update.model === undefined ? undefined : new KeyedXliff(update.model);
    const usable = model?.xliff.version === this.xliff.version ? model : undefined;
    const moved = this.unitEdits(view, update, usable);
    const grown = moved.length > 0 ? new KeyedXliff(this.file.with(moved)) : this;
    const edits = [...grown.byId].flatMap(([id, entry]) => {
      const change = update.changes.get(id);
      return change ? grown.fill(entry, view, change) : [];
    });
    const needsLabel = edits.length > 0 && view.locale !== view.sourceLocale && grown.isExport;
    return grown.file.with([...(needsLabel ? grown.labels(view.locale) : []), ...edits]);
  }

  labels(locale: string): Edit[] {
    const { version, scopes } = this.xliff;
    return scopes.flatMap(({ tag }) =>
      setAttributes(this.file, tag, { [LANGUAGE_ATTRIBUTES[version].target]: locale }),
    );
  }

  /** Ids are unique only within a `file`, and a unit may have several segments. */
  private findIds(entries: readonly Entry[]): void {
    const units = new Map<Unit, { id: string; segments: number }>();
    const taken = new Map<string, number>();
    for (const entry of entries) {
      const { original = '' } = entry.unit;
      const key = entry.unit.key || fingerprint(textOf(this.file.text, entry.source.tokens));
      if (!units.has(entry.unit)) {
        const id = taken.has(key) ? `${original}/${key}` : key;
        const count = (taken.get(id) ?? 0) + 1;
        taken.set(id, count);
        units.set(entry.unit, { id: count > 1 ? `${id}/${count}` : id, segments: 0 });
      }
      if (!this.firstUnits.has(entry.unit.original)) this.firstUnits.set(entry.unit.original, entry.unit);
      const unit = units.get(entry.unit)!;
      const id = ++unit.segments > 1 ? `${unit.id}#${unit.segments}` : unit.id;
      if (
        entry.source.tokens.some(({ kind }) => kind === 'text' || kind === 'cdata') ||
        (entry.translate && entry.source.tokens.length > 0)
      )
        this.byId.set(id, entry);
    }
  }

  private codec({ source, unit }: Entry, { syntax }: CatalogView): MessageCodec {
    return new MessageCodec(
      this.file.text,
      this.xliff.version,
      source,
      syntax === 'icu' && ANGULAR_FILE.test(unit.original ?? ''),
    );
  }

  private isMachine({ tag, target }: Entry): boolean {
    const { version } = this.xliff;
    const holder = version === 2 ? tag : target?.tag;
    if (!holder || attributeOf(tag, 'approved') === 'yes') return false;
    return Object.entries(MACHINE_STATE[version]).every(([name, value]) => attributeOf(holder, name) === value);
  }

  /** Removes units, adds them without a target, and renews their source where it is outdated. */
  private unitEdits(view: CatalogView, { changes }: Update, model: KeyedXliff | undefined): Edit[] {
    const { file, byId } = this;
    const edits: Edit[] = [];
    const staying = new Set([...byId].flatMap(([id, { unit }]) => (changes.get(id) === null ? [] : [unit])));
    for (const unit of new Set([...byId.values()].map(({ unit }) => unit))) {
      if (!staying.has(unit)) edits.push({ start: file.startOfSpaceBefore(unit.start), end: unit.end, text: '' });
    }
    for (const [id, entry] of byId) {
      const [wanted, modelled] = [changes.get(id)?.source.text, model?.byId.get(id)];
      if (wanted === undefined) continue;
      const codec = this.codec(entry, view);
      if (wanted === codec.source) continue;
      const { tag, close } = entry.source;
      if (modelled && wanted === model!.codec(modelled, view).source)
        edits.push(setContent(tag, close, textOf(model!.file.text, modelled.source.tokens)));
      // In an app's own file, the source may as well be newer than the catalog's.
      else if (entry.unit.original === OWN_FILE)
        edits.push(setContent(tag, close, this.spell(codec, entry.source, wanted)));
    }

    const added: Edit[] = [];
    const lacking = new Set([...changes].flatMap(([id, change]) => (change && !byId.has(id) ? [id] : [])));
    const copied = new Set<Unit>();
    for (const [id, before] of predecessors(model?.byId.keys() ?? [], byId)) {
      const { unit } = model!.byId.get(id)!;
      if (!lacking.delete(id) || copied.has(unit)) continue;
      copied.add(unit);
      added.push(...this.addUnit(model!.file.text.slice(unit.start, unit.end), unit.original, byId.get(before!)?.unit));
    }
    const last = [...byId.values()].at(-1)?.unit;
    const margin = last
      ? file.text
          .slice(file.startOfSpaceBefore(last.start), last.start)
          .split(/[\r\n]/)
          .at(-1)!
      : BLANK_MARGIN;
    for (const id of lacking) {
      const { source, context } = changes.get(id)!;
      const xml = newUnit(this.xliff.version, { id, text: source.text!, context }, margin);
      added.push(...this.addUnit(xml, last?.original, last));
    }
    return [...added, ...edits];
  }

  /** After `before` if that is in the right `file`, else first in that file. */
  private addUnit(xml: string, original: string | undefined, before: Unit | undefined): Edit[] {
    const { file, xliff } = this;
    const isBeside = before !== undefined && before.original === original;
    const first = isBeside ? undefined : this.firstUnits.get(original);
    const neighbour = first ?? before;
    const offset = neighbour?.start ?? xliff.bodyEnd;
    if (offset === undefined) return [];
    const start = file.startOfSpaceBefore(offset);
    const space = file.text.slice(start, offset) + (neighbour ? '' : '  ');
    const at = neighbour && !first ? neighbour.end : start;
    return [{ start: at, end: at, text: space + xml.replace(/\r\n?|\n/g, file.lineEnd) }];
  }

  private fill(entry: Entry, view: CatalogView, { source, message, origin, isStale }: EntryChange): Edit[] {
    const { file } = this;
    const { version } = this.xliff;
    const { target } = entry;
    const codec = this.codec(entry, view);
    const replace = (content: Content, text: string): Edit =>
      setContent(content.tag, content.close, this.spell(codec, content, text));
    if (view.locale === view.sourceLocale)
      return codec.source === source.text ? [] : [replace(entry.source, source.text!)];
    // An empty target is how XLIFF falls back.
    if (!message || origin === 'fallback') {
      return target ? [{ start: file.startOfSpaceBefore(target.tag.start), end: target.close[1], text: '' }] : [];
    }
    // A translation must not stand beside a source that it was not made from.
    if (codec.source !== source.text) return [];

    const review = isStale && version === 1 ? 'needs-review-translation' : 'translated';
    const state = origin === 'machine' ? MACHINE_STATE[version] : { state: review };
    const holder = version === 2 ? entry.tag : target?.tag;
    const isSettled =
      origin === 'person' &&
      !isStale &&
      !this.isMachine(entry) &&
      !/new|needs|initial/.test(stateOf(version, entry) ?? '');
    const isStateless = stateOf(version, entry) === undefined && message.text === source.text;
    const marks = holder && (!isSettled || isStateless) ? setAttributes(file, holder, state) : [];
    if (holder && origin === 'person' && this.isMachine(entry)) marks.push(this.withoutQualifier(holder));
    if (!target)
      return [...marks, addTarget(file, version, entry, this.spell(codec, entry.source, message.text!), state)];
    const language = attributeOf(target.tag, 'xml:lang');
    const label =
      language !== undefined && this.isExport ? setAttributes(file, target.tag, { 'xml:lang': view.locale }) : [];
    return [...marks, ...label, replace(target, message.text!)];
  }

  private spell(codec: MessageCodec, { preservesSpace }: Content, text: string): string {
    const xml = codec.write(text);
    const lineBreak = preservesSpace || xml.startsWith('<![') ? this.file.lineEnd : '&#10;';
    return xml.replace(TAG_OR_LINE_END, (found) => (found.startsWith('<') ? found : lineBreak));
  }

  private withoutQualifier(tag: StartTag): Edit {
    const found = /\s+(?:state-qualifier|subState)\s*=\s*(["']).*?\1/.exec(this.file.text.slice(tag.start, tag.end))!;
    return { start: tag.start + found.index, end: tag.start + found.index + found[0].length, text: '' };
  }
}
