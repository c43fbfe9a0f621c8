import { isomorphicDecode, labelToName, TextDecoder } from '@exodus/bytes/encoding.js';
// The sniffer require()s this ES module, which Node 20.19 refuses if it is in the import graph but has not yet run.
import '@exodus/bytes/encoding-lite.js';
import sniffEncoding from 'html-encoding-sniffer';
import { GatewayError } from '../core/errors.js';
import { declaredXmlEncoding } from './declarations.js';
import type { Format } from './document.js';

const CURE = 'Name its encoding with "Content-Type: ...; charset=NAME", or with --charset on the command line';

/**
 * Decodes by the byte order mark, else by `charset`, else by the document's own declaration, else as UTF-8. A UTF-8
 * byte order mark is kept, so that a document that does not change comes back byte for byte.
 */
export function decodeDocument(bytes: Uint8Array, format: Format, charset?: string): string {
  const label = charset ?? (format === 'xml' ? xmlEncodingOf(bytes) : undefined);
  // The Encoding Standard maps some unsafe encodings to "replacement", which decodes nothing.
  if (label !== undefined && [null, 'replacement'].includes(labelToName(label))) {
    throw new GatewayError(
      'invalid_encoding',
      `"${label.slice(0, 40)}" is not a known charset. ${CURE}, such as utf-8 or windows-1252.`,
    );
  }
  const encoding = sniffEncoding(bytes, {
    xml: format !== 'html',
    transportLayerEncodingLabel: label,
    // XHTML posted as HTML may have only an XML declaration.
    defaultEncoding: (format === 'html' && labelToName(xmlEncodingOf(bytes) ?? '')) || 'UTF-8',
  });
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

function xmlEncodingOf(bytes: Uint8Array): string | undefined {
  const label = declaredXmlEncoding(isomorphicDecode(bytes.subarray(0, 200)));
  // A declaration that can be read a byte at a time is not in UTF-16, whatever it says.
  return label && labelToName(label)?.startsWith('UTF-16') ? undefined : label;
}
