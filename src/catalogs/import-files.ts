import { GatewayError } from '../core/errors.js';
import { parseLanguage } from '../core/languages.js';
import { formsFor, readBundle, splitFormKey } from '../messages/bundle.js';
import { checkFormat, fileError, quoted, type FileFormat } from '../messages/files/locale-file.js';
import { pluralFormsOf } from '../messages/files/plural-forms.js';
import { readJson } from '../messages/files/read-json.js';
import { readPo, type PoFile, type PoPhrase } from '../messages/files/read-po.js';
import {
  entriesOf,
  generalForm,
  PLURAL_CATEGORIES,
  pluralTypeOf,
  type PluralCategory,
  type Message,
  type Syntax,
} from '../messages/message.js';
import { defaultId, keyTextOf } from '../messages/phrase-id.js';
import { SOURCE } from '../store/cell.js';
import { decode, encode, ownLocale, placeOf, type Source } from './catalog.js';
import type { Editor } from './editor.js';

const MAX_WARNINGS = 100;

export interface LocaleFile {
  /** For messages. */
  name?: string;
  /** Default: a PO file's own. */
  locale?: string;
  content: string;
}

interface OpenFile extends LocaleFile {
  po?: PoFile;
}

/** Reads locale files into one write. */
export class Importer {
  skipped = 0;
  readonly warnings: string[] = [];
  private readonly files: OpenFile[];
  /** The ids that the files define, as against merely translate. */
  private readonly defined = new Set<string>();
  /** Which file gave each locale's key its text. */
  private readonly givers = new Map<string, { text: string; name?: string }>();
  private name: string | undefined;

  /** Without a format, it is told from each file's content. */
  constructor(
    private readonly editor: Editor,
    files: readonly LocaleFile[],
    private readonly format?: FileFormat,
  ) {
    this.files = files.map((file) => {
      try {
        return this.open(file);
      } catch (error) {
        throw inFile(file, error);
      }
    });
  }

  get locales(): string[] {
    return this.files.flatMap(({ locale }) => locale ?? []);
  }

  /** For a new catalog. */
  get syntax(): Syntax {
    if (this.files.every(({ po }) => po)) return 'plain';
    if (this.format) return this.format as Syntax;
    const message = 'A new catalog must know the syntax of these JSON files. Set "format" to i18next or icu.';
    throw new GatewayError('invalid_request', message, { field: 'format' });
  }

  /** With `prune`, phrases that the files do not define are deleted. */
  async run(prune: boolean): Promise<void> {
    const { settings } = this.editor;
    const { sourceLocale } = settings;
    checkFormat(this.format, settings.syntax);
    const isSource = ({ locale = sourceLocale }: OpenFile): number => Number(locale === sourceLocale);
    for (const file of this.files.toSorted((one, other) => isSource(other) - isSource(one))) {
      this.name = file.name;
      try {
        const locale = ownLocale(settings, file.locale ?? sourceLocale);
        await (file.po ? this.importPo(file.po.phrases(locale), locale) : this.importJson(file.content, locale));
      } catch (error) {
        throw inFile(file, error);
      }
    }
    if (prune) await this.prune();
  }

  private open(file: LocaleFile): OpenFile {
    if (!/\S/.test(file.content)) throw fileError(1, 'the file is empty');
    const isPo = this.format ? this.format === 'po' : /^\s*(?:#|msg)/.test(file.content);
    const po = isPo ? readPo(file.content) : undefined;
    const locale = file.locale === undefined ? po?.locale : parseLanguage(file.locale, 'locale');
    // A translation that was taken for the source would replace it.
    if (locale === undefined && (po ? po.isTranslated : this.editor.draft.base?.head.sources)) {
      throw new GatewayError('invalid_request', 'The file does not say which locale it is in. Set "locale".', {
        field: 'locale',
      });
    }
    return { ...file, locale, po };
  }

  private async importJson(content: string, locale: string): Promise<void> {
    const { editor } = this;
    const isSource = locale === editor.settings.sourceLocale;
    const texts = readJson(content);
    await editor.load([...texts.keys()].flatMap((key) => [key, splitFormKey(key)?.id ?? key]));
    const filled = [...texts].flatMap(([key, { text, line }]) => {
      const earlier = this.givers.get(`${locale} ${key}`);
      if (earlier && earlier.text !== text)
        throw fileError(
          line,
          `${quoted(key)} has another text in ${earlier.name}. Give each namespace its own catalog`,
        );
      if (this.files.length > 1) this.givers.set(`${locale} ${key}`, { text, name: this.name });
      // Extractors leave an empty text for whatever is still to be written.
      if (text === '') this.skip(line, `${quoted(key)} is empty`);
      if (text === '' && isSource) this.defined.add(key).add(splitFormKey(key)?.id ?? key);
      return text === '' ? [] : [[key, text] as const];
    });
    const isPlural = (id: string): boolean | undefined =>
      editor.source(id)?.forms ? true : isSource && !editor.source(`${id}_other`) ? undefined : false;
    const messages = readBundle(filled, locale, isPlural);
    const unchanged = await this.unchangedForms(messages, locale, PLURAL_CATEGORIES);
    for (const [id, message] of messages) {
      await editor.breathe();
      const { line, context } = texts.get(message.forms ? `${id}_${entriesOf(message.forms)[0]![0]}` : id)!;
      if (isSource) this.define(line, id, { ...message, context: context ?? editor.source(id)?.context });
      else if (!editor.source(id)) this.skip(line, `${quoted(id)} is not a phrase of the catalog`);
      else if (!unchanged.has(id)) this.translate(line, id, locale, message);
    }
  }

  private async importPo(phrases: PoPhrase[], locale: string): Promise<void> {
    const { editor } = this;
    const isSource = locale === editor.settings.sourceLocale;
    await editor.load(
      phrases.flatMap(({ id, msgid, context }) => (id === undefined ? [defaultId(msgid, context), msgid] : [id])),
    );
    // A phrase with a text beside its forms is exported as two entries with one id.
    const merged = new Map<string, PoPhrase>();
    for (const phrase of phrases) {
      await editor.breathe();
      const { msgid, context, translation } = phrase;
      // Where msgids are keys, the source locale's file gives each its text.
      const isKey =
        !context &&
        (isSource ? !phrase.fuzzy && translation && keyTextOf(translation) !== msgid : editor.source(msgid));
      const derived = defaultId(msgid, context);
      const id = phrase.id ?? (isKey && !editor.source(derived) ? msgid : derived);
      const earlier = merged.get(id);
      const both = earlier && {
        source: { ...earlier.source, ...phrase.source },
        fuzzy: earlier.fuzzy ?? phrase.fuzzy,
        translation: earlier.translation && translation && { ...earlier.translation, ...translation },
      };
      merged.set(id, { ...phrase, ...both });
    }

    const translations = new Map([...merged].map(([id, { translation = {} }]) => [id, translation]));
    const unchanged = await this.unchangedForms(translations, locale, pluralFormsOf(locale).categories);
    for (const [id, { line, context, msgid, source, translation, fuzzy, id: named }] of merged) {
      await editor.breathe();
      const present = editor.source(id);
      const own = named !== undefined && context === id ? present?.context : context;
      const wording = isSource && translation && !fuzzy ? translation : source;
      this.defined.add(id);
      const isKey = !isSource && named === undefined && id === msgid;
      const differs = present && !isKey && (!says(present, wording) || (present.context ?? '') !== (own ?? ''));
      if (differs && !isSource && named !== undefined) {
        this.skip(line, `the source of ${quoted(id)} has changed since this file was made`);
        continue;
      }
      if (!present || differs) this.define(line, id, { ...wording, context: own });
      if (isSource || !translation) continue;
      if (fuzzy) this.skip(line, `the translation of ${quoted(msgid)} is marked fuzzy`);
      else if (!unchanged.has(id)) this.translate(line, id, locale, translation);
    }
  }

  /**
   * The plurals that a file gives as an export would. PO has no place for some forms, and an export fills in others,
   * so these differ from what is stored although nobody has touched them.
   */
  private async unchangedForms(
    messages: Map<string, Message>,
    locale: string,
    compared: readonly PluralCategory[],
  ): Promise<Set<string>> {
    const { draft, settings } = this.editor;
    const plurals = [...messages].filter(([, { forms }]) => forms);
    const cells = await draft.base?.cells(plurals.map(([id]) => ({ ...placeOf(id), locale })));
    const unchanged = plurals.filter(([id, { text, forms }], index) => {
      const stored = cells?.[index] && decode(cells[index].value);
      if (!stored?.forms || (text !== undefined && text !== stored.text)) return false;
      const [given, held] = [forms!, stored.forms].map((own) =>
        formsFor(own, locale, locale, settings.syntax, pluralTypeOf(id)),
      );
      return compared.every((category) => given![category] === held![category]);
    });
    return new Set(unchanged.map(([id]) => id));
  }

  private define(line: number, id: string, source: Source): void {
    this.defined.add(id);
    atLine(line, () => this.editor.setSource(id, source));
  }

  private translate(line: number, id: string, locale: string, message: Message): void {
    atLine(line, () => this.editor.setTranslation(id, locale, message, { keepIfSame: true }));
  }

  private skip(line: number, reason: string): void {
    const file = this.name ? `${this.name}: ` : '';
    if (++this.skipped <= MAX_WARNINGS) this.warnings.push(`${file}Line ${line}: ${reason}.`);
  }

  private async prune(): Promise<void> {
    if (this.defined.size === 0) {
      throw new GatewayError(
        'invalid_request',
        '"prune" would delete every phrase. Include the source locale\'s file.',
        { field: 'prune' },
      );
    }
    for await (const cells of this.editor.draft.base?.scan(SOURCE) ?? []) {
      for (const { unit } of cells) if (!this.defined.has(unit)) this.editor.removeSource(unit);
    }
  }
}

/** Whether a phrase says what a PO entry does, which has no place for some of its forms. */
function says(phrase: Source, { text, forms }: Message): boolean {
  const pairOf = (source: Message): string | undefined =>
    source.forms && encode({ forms: { one: keyTextOf({ forms: source.forms }), other: generalForm(source.forms) } });
  return (text === undefined || text === phrase.text) && pairOf({ forms }) === pairOf(phrase);
}

function atLine(line: number, work: () => void): void {
  try {
    work();
  } catch (error) {
    throw error instanceof GatewayError
      ? new GatewayError(error.code, `Line ${line}: ${error.message}`, { line })
      : error;
  }
}

function inFile({ name }: LocaleFile, error: unknown): unknown {
  return name && error instanceof GatewayError
    ? new GatewayError(error.code, `${name}: ${error.message}`, error.details)
    : error;
}
