import { getBOMEncoding, isomorphicDecode, labelToName, TextDecoder } from '@exodus/bytes/encoding-lite.js';
import { formatByExtension } from '../registry.js';
import { BINARY, kindByExtension, kindByMediaType, misnamed, unsupportedFormat, type Kind } from './refusals.js';

const OPENING_BYTES = 4096;
/** An Office file is told from other zips by its entries. */
const SIGNATURE_BYTES = 1 << 20;
/** The "binary data bytes" of https://mimesniff.spec.whatwg.org/, less those that terminals and DOS put in text. */
// eslint-disable-next-line no-control-regex
const CONTROLS = /[\0-\x06\x10-\x19\x1C-\x1F]/g;
/** A PDF may be all ASCII. */
const PDF = /^(?:\xEF\xBB\xBF)?\s*%PDF-\d/;

/** Throws `unsupported_format` unless the bytes may be text in some encoding. */
export async function refuseBinary(bytes: Uint8Array, charset?: string): Promise<void> {
  const kind = await binaryKindOf(bytes, charset);
  if (kind) throw unsupportedFormat(kind);
}

async function binaryKindOf(bytes: Uint8Array, charset = ''): Promise<Kind | undefined> {
  const head = bytes.subarray(0, OPENING_BYTES);
  const opening = isomorphicDecode(head);
  if (PDF.test(opening)) return kindByExtension('.pdf');
  const controls = opening.match(CONTROLS)?.length ?? 0;
  const nuls = opening.split('\0').length - 1;
  // Prose can match a short signature, as "BMW" does a bitmap's, so only bytes that are odd for text are looked up.
  const opensAsText = /^[\s!-~]*$/.test(opening.slice(0, 8));
  const isOdd =
    nuls > 0 || controls > opening.length / 50 || (!opensAsText && (controls > 0 || opening.includes('\x1A')));
  if (!isOdd || getBOMEncoding(head)) return undefined;
  const mayBeUtf16 = readsAsUtf16(head);
  if (mayBeUtf16 && nuls > opening.length / 4) return undefined;

  const { fileTypeFromBuffer } = await import('file-type');
  const signature = await fileTypeFromBuffer(bytes.subarray(0, SIGNATURE_BYTES)).catch(() => undefined);
  if (signature) {
    const { ext, mime } = signature;
    const format = formatByExtension(`.${ext}`);
    if (format?.binary) throw misnamed(format, `.${ext}`);
    const kind = kindByExtension(`.${ext}`) ?? kindByMediaType(mime);
    return kind?.cure ? kind : { ...BINARY, what: `${BINARY.what} (${mime})` };
  }
  if (mayBeUtf16 && (nuls > 0 || labelToName(charset)?.startsWith('UTF-16'))) return undefined;
  return nuls > 0 || controls > 8 + opening.length / 20 ? BINARY : undefined;
}

function readsAsUtf16(head: Uint8Array): boolean {
  return ['utf-16le', 'utf-16be'].some((encoding) => {
    const text = new TextDecoder(encoding).decode(head, { stream: true });
    return text.search(CONTROLS) < 0 && !/[\uFFFD\p{Co}]/u.test(text);
  });
}
