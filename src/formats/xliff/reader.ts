import { canonicalLanguage } from '../../core/languages.js';
import type { DocumentOptions, SegmentContext } from '../document.js';
import type { Reader } from '../format.js';
import { xmlEncodingRewrites } from '../kit/declarations.js';
import {
  bilingualDocument,
  detectLanguage,
  draftWarnings,
  type Filling,
  isLabelFor,
  keptPluralWarnings,
  requireTarget,
} from '../kit/edits/bilingual.js';
import { type Change, type Edit, SourceFile, together, type Translatable } from '../kit/edits/edited-document.js';
import { stringOptions } from '../kit/edits/read-string.js';
import { attributeOf, type StartTag } from '../kit/tags.js';
import { type Entry, LANGUAGE_ATTRIBUTES, parseXliff, type Scope, type Xliff } from './parse-xliff.js';
import { isSameInBoth, markedSegmentsOf, progressOf, wordsOf } from './progress.js';
import { readContent, textOf } from './read-content.js';
import { ICU_PLURAL, readPluralMessage } from './read-plural-message.js';
import { addTarget, markAsMachine, setAttributes, setContent } from './write-target.js';

export const read: Reader = (source, options) => {
  const file = new SourceFile(source);
  const { version, scopes } = parseXliff(file);
  const readers = scopes.map((scope) => new ScopeReader(file, version, scope, stringOptions(options)));
  // The result is always UTF-8.
  const declaration = xmlEncodingRewrites(file.text).map(({ start, end }) => ({ start, end, text: 'UTF-8' }));
  const encoding: Change = { offset: 0, segments: [], write: () => declaration };
  const drafts = readers.flatMap((reader) => reader.drafts);
  const keptPlurals = readers.flatMap((reader) => reader.keptPlurals);
  return bilingualDocument(file, options, {
    fillingsFor: (target) => [encoding, ...readers.flatMap((reader) => reader.fillingsFor(target))],
    warnings: [...draftWarnings(file, drafts, 'a state that asks for one'), ...keptPluralWarnings(file, keptPlurals)],
  });
};

class ScopeReader {
  /** Their offsets. */
  readonly drafts: number[] = [];
  readonly keptPlurals: number[] = [];
  private readonly translated: Entry[] = [];
  private readonly fillings: Filling[] = [];
  private readonly label: string | undefined;

  constructor(
    private readonly file: SourceFile,
    private readonly version: Xliff['version'],
    private readonly scope: Scope,
    private readonly options: DocumentOptions,
  ) {
    const attributes = LANGUAGE_ATTRIBUTES[version];
    const from = languageIn(scope.tag, attributes.source);
    this.label = languageIn(scope.tag, attributes.target);
    const isExport = this.label === undefined || from === this.label;
    const { entries } = scope;
    const progress = entries.map((entry) => progressOf(file.text, version, entry, isExport));
    const hasTranslations = progress.includes('translated');

    for (const [index, entry] of entries.entries()) {
      const own = progress[index];
      if (!entry.translate && !entry.source.tokens.some(({ kind }) => kind === 'text')) {
        // Whatever its state, a copy of what is never translated suits every language.
        const plain = progressOf(file.text, version, entry, true);
        if (plain === 'draft' || plain === 'translated') this.translated.push(entry);
        continue;
      }
      if (own === 'draft') this.drafts.push(entry.source.tag.start);
      if (own === 'draft' || own === 'translated') {
        this.translated.push(entry);
        this.fillMarkedSegments(entry);
      } else if (own === 'empty' || !hasTranslations || !isSameInBoth(file.text, version, entry)) {
        this.fill(entry);
      }
    }
  }

  fillingsFor(target: string | undefined): Filling[] {
    const { file, scope, translated } = this;
    const attribute = LANGUAGE_ATTRIBUTES[this.version].target;
    if (target !== undefined && translated.length > 0) {
      const label = this.label ?? languageIn(translated[0]!.target!.tag, 'xml:lang');
      requireTarget(target, {
        language: label ?? detectLanguage(translated.map((entry) => wordsOf(file.text, entry.target!.tokens))),
        isLabelled: label !== undefined,
        labelling: `${attribute}="${target}" on its "${scope.tag.name}"`,
        template: 'an export that has no translations',
      });
    }
    const write: Change['write'] = (_, to) =>
      isLabelFor(this.label, to) ? [] : setAttributes(file, scope.tag, { [attribute]: to });
    return [{ offset: scope.tag.start, segments: [], write }, ...this.fillings];
  }

  private fill(entry: Entry): void {
    const { file, version, options } = this;
    const { source, target } = entry;
    const readPlainly = (): Translatable<string> =>
      readContent(file.text, source.tokens, source.preservesSpace, options);
    const change = (content: Translatable<string>): Change =>
      this.change(entry, content, (xml, to) => {
        if (!target) return [addTarget(file, version, entry, xml)];
        const language = attributeOf(target.tag, 'xml:lang');
        const isStale = language !== undefined && !isLabelFor(canonicalLanguage(language), to);
        const label = isStale ? setAttributes(file, target.tag, { 'xml:lang': to }) : [];
        return [...label, setContent(target.tag, target.close, xml)];
      });

    if (ICU_PLURAL.test(textOf(file.text, source.tokens))) {
      const readFor = (to: string): Translatable<string> | undefined =>
        readPluralMessage(file.text, source.tokens, { version, to, options });
      if (!readFor(options.from ?? 'en')) this.keptPlurals.push(source.tag.start);
      this.fillings.push((to) => change(readFor(to) ?? readPlainly()));
      return;
    }
    const content = readPlainly();
    // With no words to translate, a target is still needed, but one that is there is as good.
    if (content.segments.length > 0 || (source.tokens.length > 0 && !target?.tokens.length))
      this.fillings.push(change(content));
  }

  /** In XLIFF 1, a target may have some of its segments translated and others empty. */
  private fillMarkedSegments(entry: Entry): void {
    const { file, options } = this;
    if (!entry.source.tag.name.endsWith('seg-source')) return;
    const sources = markedSegmentsOf(entry.source.tokens);
    const parts = [...markedSegmentsOf(entry.target!.tokens)].flatMap(([id, { open, close, tokens }]) => {
      const source = sources.get(id);
      if (!source || textOf(file.text, tokens).trim()) return [];
      const content = readContent(file.text, source.tokens, entry.source.preservesSpace, options);
      return content.segments.length > 0 ? [together([content], ([xml]) => setContent(open.tag!, close, xml!))] : [];
    });
    const filled = together(parts, (edits) => edits);
    if (parts.length > 0) this.fillings.push(this.change(entry, filled, (edits) => edits));
  }

  private change<Result>(
    entry: Entry,
    content: Translatable<Result>,
    edit: (result: Result, target: string) => Edit[],
  ): Change {
    return {
      offset: entry.source.tag.end,
      context: contextOf(entry),
      segments: content.segments,
      write: (translations, target) => [
        ...markAsMachine(this.file, this.version, entry),
        ...edit(content.write(translations, target), target),
      ],
    };
  }
}

function languageIn(tag: StartTag, attribute: string): string | undefined {
  return canonicalLanguage(attributeOf(tag, attribute) ?? '');
}

function contextOf({ unit: { key, notes } }: Entry): SegmentContext {
  // A unit may have a great many of both notes and segments.
  return { ...(key && { key }), ...(notes.length > 0 && { note: notes.slice(0, 10).join(' ') }) };
}
