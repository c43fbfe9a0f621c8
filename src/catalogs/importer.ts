import { GatewayError } from '../core/errors.js';
import { parseLanguage } from '../core/languages.js';
import { formsFor } from '../messages/bundle.js';
import { checkFormat, fileError, quoted, type FileFormat } from '../messages/files/locale-file.js';
import { readPo, type PoFile } from '../messages/files/read-po.js';
import { pluralTypeOf, type Message, type PluralCategory, type Syntax } from '../messages/message.js';
import { SOURCE } from '../store/cell.js';
import { decode, ownLocale, placeOf, type Source } from './catalog.js';
import type { Editor } from './editor.js';
import { importJson } from './import-json.js';
import { importPo } from './import-po.js';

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
  readonly defined = new Set<string>();
  /** Which file gave each locale's key its text. */
  private readonly givers = new Map<string, { text: string; name?: string }>();
  private name: string | undefined;

  /** Without a format, it is told from each file's content. */
  constructor(
    readonly editor: Editor,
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
        await (file.po ? importPo(this, file.po.phrases(locale), locale) : importJson(this, file.content, locale));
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

  /**
   * The plurals that a file gives as an export would. PO has no place for some forms, and an export fills in others,
   * so these differ from what is stored although nobody has touched them.
   */
  async unchangedForms(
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

  /** Files of one locale are namespaces, whose keys may clash. */
  claim(line: number, locale: string, key: string, text: string): void {
    if (this.files.length === 1) return;
    const earlier = this.givers.get(`${locale} ${key}`);
    if (earlier && earlier.text !== text) {
      throw fileError(line, `${quoted(key)} has another text in ${earlier.name}. Give each namespace its own catalog`);
    }
    this.givers.set(`${locale} ${key}`, { text, name: this.name });
  }

  define(line: number, id: string, source: Source): void {
    this.defined.add(id);
    atLine(line, () => this.editor.setSource(id, source));
  }

  translate(line: number, id: string, locale: string, message: Message): void {
    atLine(line, () => this.editor.setTranslation(id, locale, message, { keepIfSame: true }));
  }

  skip(line: number, reason: string): void {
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
