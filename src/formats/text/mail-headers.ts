import { GatewayError } from '../../core/errors.js';

const HEADER = /([A-Za-z][\w-]{0,60}):[ \t]*([^\r\n]*(?:\r?\n[ \t]+[^\r\n]+){0,100})(?:\r?\n|$)/y;
const ADDRESSED = /^(?:from|to)$/i;
const ENCODED =
  /^content-(?:type: multipart\/|transfer-encoding: (?:base64|quoted-printable))|^subject: .*=\?[\w-]+\?[bq]\?/i;

export interface MailHeaders {
  end: number;
  /** The one value that is prose. */
  subject?: [start: number, end: number];
}

/** The block of headers with which an e-mail starts, if the text is one. */
export function findMailHeaders(source: string): MailHeaders | undefined {
  const headers: MailHeaders = { end: 0 };
  let [count, isAddressed, isEncoded] = [0, false, false];
  HEADER.lastIndex = 0;
  for (let match = HEADER.exec(source); match; match = HEADER.exec(source), count++) {
    const { 0: line, 1: name = '', 2: value = '', index } = match;
    headers.end = index + line.length;
    isAddressed ||= ADDRESSED.test(name) && value.includes('@');
    isEncoded ||= ENCODED.test(`${name}: ${value.slice(0, 200)}`);
    if (name.toLowerCase() === 'subject') headers.subject = [index + name.length + 1, index + line.trimEnd().length];
  }
  if (!isAddressed || count < 2) return undefined;
  if (isEncoded) {
    throw new GatewayError(
      'unsupported_format',
      'This is an e-mail with encoded parts, which cannot be read as text. Send its body as text or HTML.',
    );
  }
  return headers;
}
