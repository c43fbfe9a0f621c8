import { chooseEncoding, type Decoding } from '../../core/encodings.js';

export interface Content {
  bytes: Blob;
  decoding: Decoding;
  charset?: string;
}

/** The first bytes of a document as text, in the encoding that the gateway reads it in. */
export async function readOpening({ bytes, decoding, charset }: Content, maxBytes: number): Promise<string> {
  const opening = new Uint8Array(await bytes.slice(0, maxBytes).arrayBuffer());
  const { encoding } = chooseEncoding(opening, decoding, charset);
  // As a stream, so that a character cut by the end of the slice is left out.
  return new TextDecoder(encoding).decode(opening, { stream: true });
}
