import { hash, randomUUID } from 'node:crypto';
import { ctr } from '@noble/ciphers/aes.js';

const NAME_BYTES = 16;
const NONCE_BYTES = 8;
const BLOCK_BYTES = 16;

/** Some answers, encrypted and put end to end. */
export interface Sealed {
  nonce: Buffer;
  lengths: number[];
  bytes: Buffer;
}

/**
 * The first half of a secret is its entry's name, and the second the key that encrypts the answer. Secrets and names
 * are bytes held as Latin-1 strings, which cost half as much to make as buffers.
 */
export function secretOf(question: string): string {
  return hash('sha256', question, 'binary');
}

export function nameOf(secret: string): string {
  return secret.slice(0, NAME_BYTES);
}

/** Names travel as one argument, since the client spends more on each argument than Redis does on each entry. */
export function bytesOf(names: readonly string[]): Buffer {
  return Buffer.from(names.join(''), 'latin1');
}

/** Each answer has a key of its own, so they can share a nonce. */
export function seal(secrets: readonly string[], answers: readonly string[]): Sealed {
  // UUIDs come from a pool of random bytes, which is quicker than asking for eight.
  const digits = randomUUID().replaceAll('-', '');
  const nonce = Buffer.from(digits.slice(-2 * NONCE_BYTES), 'hex');
  const counter = counterOf(nonce);
  const sealed = answers.map((answer) => Buffer.from(answer));
  for (const [index, bytes] of sealed.entries()) toggle(secrets[index]!, counter, bytes);
  return { nonce, lengths: sealed.map(({ length }) => length), bytes: Buffer.concat(sealed) };
}

/** A stored value is its nonce and then its encrypted answer. */
export function unseal(secret: string, value: Buffer): string {
  const bytes = Buffer.from(value.subarray(NONCE_BYTES));
  toggle(secret, counterOf(nonceOf(value)), bytes);
  return bytes.toString();
}

export function nonceOf(value: Buffer): Buffer {
  return value.subarray(0, NONCE_BYTES);
}

function counterOf(nonce: Buffer): Buffer {
  return Buffer.concat([nonce], BLOCK_BYTES);
}

/**
 * AES-128 in counter mode, which is its own inverse, in place. Node's own cipher takes longer to set up for a key than
 * this one takes to encrypt a paragraph.
 */
function toggle(secret: string, counter: Buffer, bytes: Buffer): void {
  ctr(Buffer.from(secret.slice(NAME_BYTES), 'latin1'), counter).encrypt(bytes, bytes);
}
