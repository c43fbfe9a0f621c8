import { GatewayError, messageOf } from '../core/errors.js';
import { decodeDocument } from './decode-document.js';

/**
 * Parsed, `{}` takes thirty times its bytes, so the size of a body says little. A million texts, or a million named
 * strings, fit in this and take up to about 100 MB.
 */
const MAX_WEIGHT = 3_000_000;
const WEIGHTS: Record<string, number> = { ',': 1, ':': 2, '[': 2, '{': 2 };

/** A request's JSON. One that would be far larger in memory than its bytes is refused before it is built. */
export function parseJson(bytes: Uint8Array, charset?: string): unknown {
  const text = decodeDocument(bytes, 'text', charset).replace(/^\ufeff/, '');
  if (hasTooManyValues(text)) {
    const message = 'The body has too many JSON values. Send it as several smaller requests.';
    throw new GatewayError('body_too_large', message, { field: 'body' });
  }
  try {
    return JSON.parse(text);
  } catch (error) {
    const cure = 'Send a JSON object, or a raw document with its own Content-Type, such as text/html.';
    throw new GatewayError('invalid_json', `The body is not valid JSON: ${messageOf(error)}. ${cure}`);
  }
}

export function hasTooManyValues(json: string): boolean {
  if (json.length * 2 <= MAX_WEIGHT) return false;
  const punctuation = /[,:[{"]/g;
  let weight = 0;
  while (weight <= MAX_WEIGHT && punctuation.test(json)) {
    const found = json[punctuation.lastIndex - 1]!;
    if (found === '"') punctuation.lastIndex = endOfString(json, punctuation.lastIndex);
    else weight += WEIGHTS[found]!;
  }
  return weight > MAX_WEIGHT;
}

/** The object or array under a key of valid JSON's root, as it is written. Parsing would round its numbers and reorder its keys. */
export function sourceOfMember(json: string, key: string): string {
  const punctuation = /[[\]{}"]/g;
  let [depth, start, isWanted, source] = [0, 0, false, ''];
  while (punctuation.test(json)) {
    const at = punctuation.lastIndex - 1;
    if (json[at] === '"') {
      punctuation.lastIndex = endOfString(json, at + 1);
      // The last string before a value opens is its key.
      if (depth === 1) isWanted = JSON.parse(json.slice(at, punctuation.lastIndex)) === key;
    } else if (json[at] === '{' || json[at] === '[') {
      if (++depth === 2) start = at;
    } else if (--depth === 1 && isWanted) {
      source = json.slice(start, at + 1);
    }
  }
  return source;
}

function endOfString(json: string, start: number): number {
  for (let quote = json.indexOf('"', start); quote >= 0; quote = json.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (json[quote - 1 - backslashes] === '\\') backslashes++;
    if (backslashes % 2 === 0) return quote + 1;
  }
  return json.length;
}
