import { createMultibyteEncoder } from '@exodus/bytes/multi-byte.js';
import { createSinglebyteEncoder } from '@exodus/bytes/single-byte.js';
import { utf16fromString } from '@exodus/bytes/utf16.js';
import { chooseEncoding } from '../core/encodings.js';
import { GatewayError } from '../core/errors.js';
import { decodeDocument } from '../formats/decode-document.js';
import type { TextFormat } from '../formats/format.js';
import { json } from '../formats/json/format.js';
import type { KeyedFormat } from '../formats/keyed-file.js';
import { po } from '../formats/po/format.js';
import { xliff } from '../formats/xliff/format.js';
import { yaml } from '../formats/yaml/format.js';
import { type FileFormat, type FileKind, kindOf } from '../messages/files/locale-file.js';
import type { Syntax } from '../messages/message.js';
import { withFlutterQuoting } from './arb.js';
import { kindInPath } from './paths.js';

const FORMATS: Record<FileKind, TextFormat> = { json, arb: json, po, xliff, yaml };
const MULTI_BYTE = /^(?:gb|big5|euc|iso-2022|shift)/;

export async function loadFormat(kind: FileKind): Promise<KeyedFormat> {
  const keyed = await FORMATS[kind].loadKeyed!();
  return kind === 'arb' ? withFlutterQuoting(keyed) : keyed;
}

/** By `format`, else by the name, else by the content. A JSON format also says what syntax other kinds of file hold. */
export function kindOfFile(name: string | undefined, bytes: Uint8Array, format: FileFormat | undefined): FileKind {
  const named = kindOf(format) === 'json' ? kindInPath(name ?? '') : undefined;
  if (named ?? format) return named ?? kindOf(format);
  const opening = new TextDecoder(chooseEncoding(bytes, 'text').encoding).decode(bytes.subarray(0, 65_536));
  if (/^\s*</.test(opening)) return 'xliff';
  if (/^\s*[{[/]/.test(opening)) return opening.includes('"@@locale"') ? 'arb' : 'json';
  return /^[ \t]*msgid[ \t]*"/m.test(opening) ? 'po' : 'yaml';
}

/** JSON in one syntax would be misread as another, by the catalog or by the program that gets the file. */
export function checkFormat(format: FileFormat | undefined, syntax: Syntax): void {
  if (format === undefined || !/^(?:i18next|icu|arb)$/.test(format) || (format !== 'i18next') === (syntax === 'icu'))
    return;
  const message = `The format is "${format}", and the catalog's syntax is "${syntax}". Texts are not converted between them.`;
  throw new GatewayError('invalid_request', message, { field: 'format' });
}

export function decodeFile(bytes: Uint8Array, kind: FileKind, charset?: string): string {
  const { decoding } = FORMATS[kind];
  try {
    return decodeDocument(bytes, decoding, charset);
  } catch (cause) {
    const { label = 'UTF-8' } = chooseEncoding(bytes, decoding, charset);
    const message = `The file cannot be read as ${label.slice(0, 40)}. Save it as UTF-8, and say so in its header if it has one.`;
    throw new GatewayError('invalid_encoding', message, {}, { cause });
  }
}

/** The text in the encoding of `original`. Undefined if that lacks some of its characters. */
export function encodeLike(original: Uint8Array, kind: FileKind, text: string): Uint8Array | undefined {
  const encoding = chooseEncoding(original, FORMATS[kind].decoding).encoding.toLowerCase();
  if (encoding === 'utf-8') return Buffer.from(text);
  if (encoding === 'utf-16le') return utf16fromString(`\uFEFF${text}`, 'uint8-le');
  if (encoding === 'utf-16be') return utf16fromString(`\uFEFF${text}`, 'uint8-be');
  const encode = MULTI_BYTE.test(encoding) ? createMultibyteEncoder(encoding) : createSinglebyteEncoder(encoding);
  try {
    const bytes = encode(text);
    // Browsers read Latin-1 as windows-1252, and gettext and XML parsers do not.
    const { label = '' } = chooseEncoding(original, FORMATS[kind].decoding);
    return /^(?:iso|latin)/i.test(label) &&
      encoding.startsWith('windows') &&
      bytes.some((byte) => byte >= 0x80 && byte < 0xa0)
      ? undefined
      : bytes;
  } catch {
    return undefined;
  }
}

/** Puts a file's name before the message of a refusal. */
export function inFile(name: string | undefined, error: unknown): unknown {
  return name && error instanceof GatewayError
    ? new GatewayError(error.code, `${name}: ${error.message}`, error.details)
    : error;
}
