import sniffEncoding from 'html-encoding-sniffer';
import type { Format } from 'transplice/client';

export interface Content {
  bytes: Blob;
  format: Format;
  charset?: string;
}

/** The first bytes of a document as text, in the encoding that the gateway reads it in. */
export async function readOpening({ bytes, format, charset }: Content, maxBytes: number): Promise<string> {
  const opening = new Uint8Array(await bytes.slice(0, maxBytes).arrayBuffer());
  const declaration = /^<\?xml\s[^>]*?encoding\s*=\s*["']((?!utf-16)[^"']+)/i;
  const declared = declaration.exec(String.fromCharCode(...opening.subarray(0, 200)))?.[1];
  const encoding = sniffEncoding(opening, {
    xml: format !== 'html',
    transportLayerEncodingLabel: charset ?? (format === 'xml' ? declared : undefined),
    defaultEncoding: (format === 'html' && declared) || 'UTF-8',
  });
  // As a stream, so that a character cut by the end of the slice is left out.
  return new TextDecoder(encoding).decode(opening, { stream: true });
}
