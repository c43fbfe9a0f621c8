import { fingerprint } from '../../core/fingerprint.js';
import type { KeyedEntry, TextOrigin } from '../keyed-file.js';
import type { PoEntry } from './po-syntax.js';

/** A translator's comment, because `msgmerge` drops the other kinds and unknown flags, and `msgfmt` leaves out what is fuzzy. */
export const MACHINE_COMMENT = '# Machine translation';
const COMMENTS = new Map<TextOrigin, string>([
  ['machine', MACHINE_COMMENT],
  ['mixed', '# Partly machine translation'],
  ['fallback', '# Fallback for a missing translation'],
]);
const COMMENT = String.raw`(${[...COMMENTS.values()].join('|')})(?: \(([\w-]+)\))?`;
const NOTE = new RegExp(`^${COMMENT}$`);

/** Such a comment in a file, with its line end. */
export const ORIGIN_LINE = new RegExp(String.raw`^${COMMENT}[ \t]*(?:\r\n?|\n)`, 'm');

export function isOriginComment(note: string): boolean {
  return NOTE.test(`# ${note}`);
}

/** It is signed with a fingerprint of the texts, since an editor keeps the comment when a person rewrites them. */
export function originComment(origin: TextOrigin, texts: readonly string[]): string | undefined {
  return COMMENTS.has(origin) ? `${COMMENTS.get(origin)} (${fingerprint(texts)})` : undefined;
}

export function markOf({ layout, texts }: PoEntry): KeyedEntry['mark'] {
  const [, comment, signature] = NOTE.exec(`# ${layout.notes.find(isOriginComment)}`) ?? [];
  if (!comment) return undefined;
  if (signature !== undefined && signature !== fingerprint(texts)) return { origin: 'person', isSigned: true };
  const [origin] = [...COMMENTS].find(([, each]) => each === comment)!;
  return { origin, isSigned: signature !== undefined };
}
