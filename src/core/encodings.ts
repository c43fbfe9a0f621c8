// This comes first: the sniffer require()s it, which Node 20.19 refuses if it is in the import graph but has not yet run.
import { isomorphicDecode, labelToName } from '@exodus/bytes/encoding-lite.js';
import sniffEncoding from 'html-encoding-sniffer';

/** Whose rules say how a document may declare its encoding. Plain text cannot declare one. */
export const DECODINGS = ['text', 'html', 'xml', 'po'] as const;
export type Decoding = (typeof DECODINGS)[number];

export const XML_ENCODING = /^<\?xml\s[^>]{0,100}?\bencoding\s*=\s*["']([^"'>]{1,40})["']/d;

/**
 * Chooses by the byte order mark, else by `charset`, else by the document's own declaration, else UTF-8. `label` is the
 * name that `charset` or an XML document gave, which is passed over if it names no encoding.
 */
export function chooseEncoding(
  bytes: Uint8Array,
  decoding: Decoding,
  charset?: string,
): { encoding: string; label?: string } {
  const label =
    charset ?? (decoding === 'xml' ? xmlEncodingOf(bytes) : decoding === 'po' ? poCharsetOf(bytes) : undefined);
  const encoding = sniffEncoding(bytes, {
    xml: decoding !== 'html',
    transportLayerEncodingLabel: label,
    // XHTML posted as HTML may have only an XML declaration.
    defaultEncoding: (decoding === 'html' && labelToName(xmlEncodingOf(bytes) ?? '')) || 'UTF-8',
  });
  return { encoding, label };
}

function xmlEncodingOf(bytes: Uint8Array): string | undefined {
  const label = XML_ENCODING.exec(isomorphicDecode(bytes.subarray(0, 200)))?.[1];
  // A declaration that can be read a byte at a time is not in UTF-16, whatever it says.
  return label && labelToName(label)?.startsWith('UTF-16') ? undefined : label;
}

/** The charset in the header of a PO file. A template says `CHARSET`, and a file that says `ASCII` is read as UTF-8. */
export function poCharsetOf(bytes: Uint8Array): string | undefined {
  const opening = isomorphicDecode(bytes.subarray(0, 64 * 1024));
  const charset = /^[ \t]*(?:msgstr\s*)?"[^\n]{0,2000}?Content-Type:[^"]{0,40}charset=([\w.:-]+)/im.exec(opening)?.[1];
  return /^(?:charset|(?:us-)?ascii)$/i.test(charset ?? '') ? undefined : charset;
}
