import { labelToName, TextDecoder } from '@exodus/bytes/encoding.js';
import { chooseEncoding, type Decoding } from '../core/encodings.js';
import { GatewayError } from '../core/errors.js';

const CURE = 'Name its encoding with "Content-Type: ...; charset=NAME", or with --charset on the command line';

/** A UTF-8 byte order mark is kept, so that a document that does not change comes back byte for byte. */
export function decodeDocument(bytes: Uint8Array, decoding: Decoding, charset?: string): string {
  const encoding = encodingOf(bytes, decoding, charset);
  let text: string;
  try {
    text = new TextDecoder(encoding, { fatal: true, ignoreBOM: encoding === 'UTF-8' }).decode(bytes);
  } catch (cause) {
    throw new GatewayError('invalid_encoding', `The document is not valid ${encoding}. ${CURE}.`, {}, { cause });
  }
  // UTF-16 without a byte order mark can pass for UTF-8, with a NUL beside every letter.
  if (text.slice(0, 1024).includes('\0')) {
    throw new GatewayError(
      'invalid_encoding',
      `Read as ${encoding}, the document holds NUL characters: it is UTF-16 or not text. ${CURE}.`,
    );
  }
  return text;
}

/** For a file that is read as it arrives, given its first bytes. What is not in its encoding becomes U+FFFD. */
export function decoderFor(
  opening: Uint8Array,
  decoding: Decoding,
  charset?: string,
): InstanceType<typeof TextDecoder> {
  return new TextDecoder(encodingOf(opening, decoding, charset));
}

function encodingOf(bytes: Uint8Array, decoding: Decoding, charset?: string): string {
  const { encoding, label } = chooseEncoding(bytes, decoding, charset);
  // The Encoding Standard maps some unsafe encodings to "replacement", which decodes nothing.
  if (label !== undefined && [null, 'replacement'].includes(labelToName(label))) {
    throw new GatewayError(
      'invalid_encoding',
      `"${label.slice(0, 40)}" is not a known charset. ${CURE}, such as utf-8 or windows-1252.`,
    );
  }
  return encoding;
}
