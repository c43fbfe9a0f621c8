import { GatewayError } from '../core/errors.js';
import { parseLanguage } from '../core/languages.js';
import type { KeyedEntry, KeyedFile } from '../formats/keyed-file.js';
import { fileError, type FileFormat, type FileKind } from '../messages/files/locale-file.js';
import type { Syntax } from '../messages/message.js';
import { entryFingerprint, isSameLanguage } from './compare.js';
import { checkFormat, decodeFile, inFile, kindOfFile, loadFormat } from './open-file.js';
import { parseOrigins, type Provenance, provenanceOf } from './origins.js';
import { localeInPath } from './paths.js';

export interface GivenFile {
  /** For messages, and to tell its format and locale. */
  name?: string;
  locale?: string;
  bytes: Uint8Array;
  charset?: string;
  /** The text of its origins file. */
  origins?: string;
}

export interface ReadRequest {
  files: GivenFile[];
  format?: FileFormat;
  sourceLocale: string;
  /** Absent for a new catalog. */
  syntax?: Syntax;
  /** The ids of the catalog's phrases, each with whether it has plural forms. */
  phrases: Map<string, boolean>;
}

export interface ReadFile {
  /** Among the given files. */
  index: number;
  name: string | undefined;
  kind: FileKind;
  locale: string;
  entries: [id: string, entry: KeyedEntry & { provenance: Provenance }][];
}

interface Opened extends Omit<ReadFile, 'entries' | 'locale'> {
  file: KeyedFile;
  locale: string | undefined;
}

/** The entries of the files of one import, the source locale's first, and the syntax that a new catalog would have. */
export async function readFiles(request: ReadRequest): Promise<{ syntax: Syntax; files: ReadFile[] }> {
  const { files, format, sourceLocale } = request;
  const opened: Opened[] = [];
  for (const [index, given] of files.entries()) {
    const kind = kindOfFile(given.name, given.bytes, format);
    const keyed = await loadFormat(kind);
    try {
      const text = decodeFile(given.bytes, kind, given.charset);
      if (!/\S/.test(text)) throw fileError(1, 'the file is empty');
      const stated = given.locale === undefined ? undefined : parseLanguage(given.locale, 'locale');
      const file = keyed.open(text, stated ?? (kind === 'yaml' ? localeInPath(given.name ?? '')?.locale : undefined));
      opened.push({
        index,
        name: given.name,
        kind,
        file,
        locale: stated ?? localeOf(file, kind, given.name, files.length > 1),
      });
    } catch (error) {
      throw inFile(given.name, error);
    }
  }
  const syntax = request.syntax ?? syntaxOf(opened, format);
  checkFormat(format, syntax);

  const phrases = new Map(request.phrases);
  const hasSource = phrases.size > 0 || opened.some(({ locale }) => locale === sourceLocale);
  const isSource = ({ locale = sourceLocale }: Opened): number => Number(locale === sourceLocale);
  const read = opened
    .toSorted((one, other) => isSource(other) - isSource(one))
    .map(({ file, locale: found, ...rest }): ReadFile => {
      try {
        // A translation that was taken for the source would replace it.
        if (found === undefined && !file.isTemplate && (hasSource || file.isTemplate === false)) throw unknownLocale();
        if (rest.kind === 'arb') checkFormat('arb', syntax);
        const locale = found ?? sourceLocale;
        const records = parseOrigins(files[rest.index]!.origins);
        const entries = [...file.entries({ locale, sourceLocale, syntax, phrases })].map(
          ([id, entry]): ReadFile['entries'][number] => {
            const source = locale === sourceLocale ? entry.message : entry.source;
            if (source && (locale === sourceLocale || !phrases.has(id))) phrases.set(id, source.forms !== undefined);
            const provenance = provenanceOf(
              entry,
              entryFingerprint(entry, locale === sourceLocale),
              records.get(id),
              rest.kind,
            );
            return [id, { ...entry, provenance }];
          },
        );
        return { ...rest, locale, entries };
      } catch (error) {
        throw inFile(rest.name, error);
      }
    });
  return { syntax, files: read };
}

/** What a file says, else what its path does. A rare language's code counts only with `trustsRare`. */
function localeOf(
  file: Pick<KeyedFile, 'locale' | 'isTemplate'>,
  kind: FileKind,
  name: string | undefined,
  trustsRare: boolean,
): string | undefined {
  if (file.locale !== undefined && (kind === 'po' || kind === 'xliff')) return file.locale;
  const named = localeInPath(name ?? '');
  if (file.locale !== undefined && named?.isSure && !isSameLanguage(file.locale, named.locale)) {
    const message = `The file says that it is in "${file.locale}", and its path says "${named.locale}". Correct one of them.`;
    throw new GatewayError('invalid_request', message, { field: 'locale' });
  }
  if (file.locale !== undefined || !named || named.isSure) return file.locale ?? named?.locale;
  if (file.isTemplate) return undefined;
  if (trustsRare) return named.locale;
  throw unknownLocale();
}

function unknownLocale(): GatewayError {
  return new GatewayError('invalid_request', 'The file does not say which locale it is in. Set "locale".', {
    field: 'locale',
  });
}

function syntaxOf(opened: readonly Opened[], format: FileFormat | undefined): Syntax {
  if (format === 'i18next' || format === 'icu') return format;
  const suggested = opened.map(({ file }) => file.syntax);
  if (!suggested.includes(undefined)) return suggested.includes('icu') ? 'icu' : 'plain';
  const message = 'A new catalog must know the syntax of these JSON files. Set "format" to i18next or icu.';
  throw new GatewayError('invalid_request', message, { field: 'format' });
}

/** The locale of a file that is to be exported into. It may be blank. */
export async function localeOfFile(
  file: Pick<GivenFile, 'name' | 'bytes'> & { kind: FileKind; sourceLocale: string },
): Promise<string> {
  const { name, bytes, kind, sourceLocale } = file;
  const text = decodeFile(bytes, kind);
  const expected = kind === 'yaml' ? localeInPath(name ?? '')?.locale : undefined;
  const opened: Partial<KeyedFile> = /\S/.test(text) ? (await loadFormat(kind)).open(text, expected) : {};
  const locale = localeOf(opened, kind, name, true) ?? (opened.isTemplate ? sourceLocale : undefined);
  if (locale === undefined) throw unknownLocale();
  return locale;
}
