const ELLIPSIS = '…';

/** The start of a text, in at most so many bytes of UTF-8. Bytes are the largest of the units that limits come in. */
export function startOf(text: string, bytes: number): string {
  if (fits(text, bytes)) return text;
  const kept = Buffer.from(text.slice(0, bytes)).subarray(0, roomIn(bytes));
  return kept.toString().replace(/\uFFFD$/, '') + ELLIPSIS;
}

export function endOf(text: string, bytes: number): string {
  if (fits(text, bytes)) return text;
  const tail = Buffer.from(text.slice(-bytes));
  const kept = tail.subarray(tail.length - roomIn(bytes));
  return ELLIPSIS + kept.toString().replace(/^\uFFFD{1,3}/, '');
}

function fits(text: string, bytes: number): boolean {
  return text.length <= bytes && Buffer.byteLength(text) <= bytes;
}

function roomIn(bytes: number): number {
  return Math.max(0, bytes - Buffer.byteLength(ELLIPSIS));
}
