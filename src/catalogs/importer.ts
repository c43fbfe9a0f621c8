import { SOURCE, type Cell } from '../collections/cell.js';
import { PAGE } from '../collections/snapshot.js';
import { GatewayError } from '../core/errors.js';
import { parseLanguage } from '../core/languages.js';
import { paced } from '../core/paced.js';
import { inPages } from '../core/pages.js';
import { formsFor } from '../messages/bundle.js';
import { textsOf } from '../messages/check.js';
import { checkFormat, fileError, quoted, type FileFormat } from '../messages/files/locale-file.js';
import { parsePo, type PoEntry } from '../messages/files/po-syntax.js';
import { readPo, type PoFile } from '../messages/files/read-po.js';
import { pluralTypeOf, type Message, type PluralCategory, type Syntax } from '../messages/message.js';
import { decode, ownLocale, placeOf, type Source } from './catalog.js';
import type { Editor } from './editor.js';

const MAX_WARNINGS = 100;
const REASONS = {
  superseded: "has a machine's text that was replaced since",
  fallback: "has the source's text, and would replace a person's translation",
};

export interface LocaleFile {
  /** For messages. */
  name?: string;
  /** Default: a PO file's own. */
  locale?: string;
  content: string;
}

type Untouched = 'same' | keyof typeof REASONS;

export interface OpenFile extends LocaleFile {
  po?: PoFile;
}

/** Reads locale files into one write. */
export class Importer {
  skipped = 0;
  readonly warnings: string[] = [];
  private readonly files: OpenFile[] = [];
  /** The ids that the files define, as against merely translate. */
  readonly defined = new Set<string>();
  /** Which file gave each locale's key its text. */
  private readonly givers = new Map<string, { text: string; name?: string }>();
  private name: string | undefined;

  private constructor(
    readonly editor: Editor,
    private readonly format?: FileFormat,
  ) {}

  /** Without a format, it is told from each file's content. */
  static async open(editor: Editor, files: readonly LocaleFile[], format?: FileFormat): Promise<Importer> {
    const importer = new Importer(editor, format);
    for (const file of files) {
      try {
        importer.files.push(await importer.openFile(file));
      } catch (error) {
        throw inFile(file, error);
      }
    }
    return importer;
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

  /** Calls `read` for each file, the source locale's first. With `prune`, phrases that the files do not define are deleted. */
  async run(read: (file: OpenFile, locale: string) => Promise<void>, prune: boolean): Promise<void> {
    const { settings } = this.editor;
    const { sourceLocale } = settings;
    checkFormat(this.format, settings.syntax);
    const isSource = ({ locale = sourceLocale }: OpenFile): number => Number(locale === sourceLocale);
    for (const file of this.files.toSorted((one, other) => isSource(other) - isSource(one))) {
      this.name = file.name;
      try {
        const locale = ownLocale(settings, file.locale ?? sourceLocale);
        await read(file, locale);
      } catch (error) {
        throw inFile(file, error);
      }
    }
    if (prune) await this.prune();
  }

  private async openFile(file: LocaleFile): Promise<OpenFile> {
    if (!/\S/.test(file.content)) throw fileError(1, 'the file is empty');
    const isPo = this.format ? this.format === 'po' : /^\s*(?:#|msg)/.test(file.content);
    const entries: PoEntry[] = [];
    if (isPo) for await (const entry of paced(parsePo(file.content))) entries.push(entry);
    const po = isPo ? readPo(entries) : undefined;
    const locale = file.locale === undefined ? po?.locale : parseLanguage(file.locale, 'locale');
    // A translation that was taken for the source would replace it.
    if (locale === undefined && (po ? po.isTranslated : this.editor.changeset.base?.head.sources)) {
      throw new GatewayError('invalid_request', 'The file does not say which locale it is in. Set "locale".', {
        field: 'locale',
      });
    }
    return { ...file, locale, po };
  }

  /**
   * Finds the translations that nobody has touched since an export. They are the `same` as what is stored, or are
   * older: a machine's text, or the source's as a fallback. Only the `compared` forms count, as PO has no place for
   * some and an export fills in others.
   */
  async untouched(
    messages: Map<string, Message>,
    locale: string,
    compared: readonly PluralCategory[],
  ): Promise<Map<string, Untouched>> {
    const { changeset, settings } = this.editor;
    const { base } = changeset;
    const found = new Map<string, Untouched>();
    if (!base?.locales.includes(locale)) return found;
    const isExportOf = (id: string, cell: Cell): boolean => {
      const [{ text, forms }, stored] = [messages.get(id)!, decode(cell.value)];
      if (!forms || !stored.forms) return !forms && !stored.forms && text === stored.text;
      const [given, held] = [forms, stored.forms].map((own) =>
        formsFor(own, locale, locale, settings.syntax, pluralTypeOf(id)),
      );
      return (
        (text ?? stored.text) === stored.text && compared.every((category) => given![category] === held![category])
      );
    };
    for (const ids of inPages(messages.keys(), PAGE)) {
      const cells = await base.cells(ids.map((id) => ({ ...placeOf(id), locale })));
      const looks = cells.map(async (cell) => {
        if (!cell) return;
        if (isExportOf(cell.unit, cell)) return void found.set(cell.unit, 'same');
        const source = this.editor.source(cell.unit);
        if (cell.origin === 'person' && source && isCopyOf(source, messages.get(cell.unit)!))
          return void found.set(cell.unit, 'fallback');
        const past = await base.history(cell);
        if (past.some(({ cell: old }) => old?.origin === 'machine' && isExportOf(cell.unit, old)))
          found.set(cell.unit, 'superseded');
      });
      await Promise.all(looks);
    }
    return found;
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

  translate(line: number, id: string, locale: string, message: Message, untouched?: Untouched): void {
    if (!untouched) atLine(line, () => this.editor.setTranslation(id, locale, message, { keepIfSame: true }));
    else if (untouched !== 'same') this.skip(line, `${quoted(id)} ${REASONS[untouched]}`);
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
    for await (const cells of this.editor.changeset.base?.scan(SOURCE) ?? []) {
      for (const { unit } of cells) if (!this.defined.has(unit)) this.editor.removeSource(unit);
    }
  }
}

function isCopyOf(source: Message, translation: Message): boolean {
  const [own, given] = [textsOf(source), textsOf(translation)];
  return given.length > 0 && given.every((text) => own.includes(text));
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
