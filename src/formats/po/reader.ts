import { GatewayError } from '../../core/errors.js';
import { hasIcuChoice } from '../../messages/syntaxes.js';
import { isTranslatorCredits } from '../../messages/translator-credits.js';
import type { DocumentOptions } from '../document.js';
import type { Reader } from '../format.js';
import {
  bilingualDocument,
  detectLanguage,
  draftWarnings,
  type Filling,
  isLabelFor,
  keptPluralWarnings,
  requireTarget,
} from '../kit/edits/bilingual.js';
import { type Change, SourceFile } from '../kit/edits/edited-document.js';
import { keepsSourceForms, stringOptions } from '../kit/edits/read-string.js';
import { EntryFilling } from './fill-entry.js';
import { clearFuzzyHeader, gettextName, headerField, isHeader, localeOf, setHeaderFields } from './header.js';
import { numbersOfForms, pluralFormsOf } from './plural-forms.js';
import { parsePo, type PoEntry } from './po-syntax.js';

/** What gettext assumes of a file that has no rule. */
const DEFAULT_RULE = 'nplurals=2; plural=(n != 1);';
const NO_TEXTS: readonly string[] = [];

export const read: Reader = (source, options) => {
  const file = new SourceFile(source);
  const catalog = new PoCatalog(file, stringOptions(options));
  const drafts = catalog.entries.filter(({ fuzzy, texts }) => fuzzy && texts.some(Boolean));
  const keptPlurals = catalog.entries.filter(
    ({ msgid, texts }) => texts.includes('') && hasIcuChoice(msgid) && keepsSourceForms(msgid, options),
  );
  const offsetsOf = (entries: PoEntry[]): number[] => entries.map(({ layout }) => layout.msgid);
  return bilingualDocument(file, options, {
    fillingsFor: (target) => catalog.fillingsFor(target),
    warnings: [
      ...draftWarnings(file, offsetsOf(drafts), 'are fuzzy'),
      ...keptPluralWarnings(file, offsetsOf(keptPlurals)),
    ],
  });
};

class PoCatalog {
  readonly entries: PoEntry[];
  private readonly header: PoEntry | undefined;
  private readonly label: string | undefined;
  /** The entries with a text of their own. `msginit` fills an English file with copies of the sources. */
  private readonly translated: PoEntry[];
  private readonly shared = new Map<PoEntry, Change>();

  constructor(
    private readonly file: SourceFile,
    private readonly options: DocumentOptions,
  ) {
    const all = parse(file);
    this.header = all.find(isHeader);
    this.entries = all.filter(({ msgid, context }) => msgid !== '' && !isTranslatorCredits(msgid, context));
    this.label = localeOf(headerField(this.header, 'Language'));
    this.translated = this.entries.filter(({ msgid, plural, texts }) =>
      texts.some((text) => text && text !== msgid && text !== plural),
    );
  }

  fillingsFor(target: string | undefined): Filling[] {
    const { file, options, label, translated } = this;
    const tag = target ?? label ?? 'en';
    if (target !== undefined && translated.length > 0) {
      requireTarget(target, {
        language: label ?? detectLanguage(translated.map(({ texts }) => texts[0]!)),
        isLabelled: label !== undefined,
        labelling: `"Language: ${gettextName(target)}" in its header`,
        template: 'its template, the .pot file',
      });
    }
    const isTemplate = translated.length === 0 && !isLabelFor(label, tag);
    const rule = this.ruleFor(tag, isTemplate);
    const forms = numbersOfForms(rule)!;

    const fillings = this.entries.flatMap((entry): Filling[] => {
      const kept = isTemplate ? NO_TEXTS : entry.texts;
      const count = entry.plural === undefined ? 1 : forms.length;
      const isComplete = kept.length >= count && !kept.slice(0, count).includes('');
      const isDraft = entry.fuzzy === true && kept.some(Boolean);
      if (isComplete || isDraft || kept.slice(count).some(Boolean)) return [];
      if (entry.plural !== undefined || hasIcuChoice(entry.msgid))
        return [(to) => new EntryFilling(file, entry, kept, options, { tag: to, forms })];
      if (!this.shared.has(entry)) this.shared.set(entry, new EntryFilling(file, entry, kept, options));
      return [this.shared.get(entry)!];
    });
    // A blank item is no document, and no error in any other format.
    return this.header || this.entries.length > 0 ? [this.labels(rule, fillings.length > 0), ...fillings] : [];
  }

  private ruleFor(target: string, isTemplate: boolean): string {
    const own = headerField(this.header, 'Plural-Forms');
    if (!isTemplate && own && numbersOfForms(own)) return own;
    const usual = pluralFormsOf(target);
    const finished = this.translated.find(({ plural }) => plural !== undefined);
    if (!finished || finished.texts.length === usual.categories.length) return usual.header;
    if (!own && finished.texts.length === 2) return DEFAULT_RULE;
    const { line, column } = this.file.placeAt(finished.layout.msgid);
    const message = `The plural at line ${line}, column ${column} has ${finished.texts.length} forms, and the header has no valid Plural-Forms that says which numbers they serve. Correct the header.`;
    throw new GatewayError('malformed_document', message, { line, column });
  }

  private labels(rule: string, fills: boolean): Change {
    const { file, header, label, entries, translated } = this;
    const write: Change['write'] = (_, target) => {
      const fields: Record<string, string> = {};
      if (!isLabelFor(label, target)) fields.Language = gettextName(target);
      // The result is always UTF-8.
      if (!/charset=utf-?8/i.test(headerField(header, 'Content-Type') ?? ''))
        fields['Content-Type'] = 'text/plain; charset=UTF-8';
      const own = headerField(header, 'Plural-Forms');
      const needsRule = own !== undefined || (fills && entries.some(({ plural }) => plural !== undefined));
      if (needsRule && own !== rule) fields['Plural-Forms'] = rule;
      const cleared = translated.length === 0 ? clearFuzzyHeader(file, header) : [];
      return [...cleared, ...setHeaderFields(file, header, fields)];
    };
    return { offset: 0, segments: [], write };
  }
}

function parse({ text }: SourceFile): PoEntry[] {
  try {
    return [...parsePo(text)];
  } catch (error) {
    if (!(error instanceof GatewayError)) throw error;
    const { line, column = 1 } = error.details;
    const message = error.message.replace(/^Line \d+/, `This is not valid PO at line ${line}, column ${column}`);
    throw new GatewayError(error.code, message, { line, column });
  }
}
