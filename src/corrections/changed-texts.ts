import type { MarkedText } from '../core/marks.js';
import { collectionNamesKey, sharedKey, tenantKey } from '../redis/keys.js';
import { servesPair, type LanguagePair } from './languages.js';
import { fingerprint, possibleStarts } from './matching/fingerprint.js';
import { markSpelledOut } from './matching/spelled-out.js';

/** The due-set of all notes. A worker searches the catalogs for what they outdate, so that no reviewer waits for that. */
export const NOTES_KEY = sharedKey('catalogs', 'corrections');

/** A change of corrections that a tenant's catalogs have yet to follow, as lua/note.lua writes it. */
export interface Note {
  /** Two changes of the same text are each seen through. */
  id: string;
  tenant: string;
  changes: (LanguagePair & { fingerprints: string[] })[];
}

export function noteIdsKey(tenant: string): string {
  return tenantKey(tenant, 'catalogs', 'corrections');
}

/** The arguments of lua/note.lua. */
export function noteArguments(tenant: string): string[] {
  return [collectionNamesKey(tenant, 'catalog'), NOTES_KEY, noteIdsKey(tenant), tenant, crypto.randomUUID()];
}

/** Texts whose corrections have been stored or removed. Only their fingerprints are kept. */
export class ChangedTexts {
  private readonly pairs = new Map<string, LanguagePair & { fingerprints: Set<string> }>();

  constructor(notes: readonly Note[]) {
    for (const { from, to, fingerprints } of notes.flatMap(({ changes }) => changes)) {
      for (const each of fingerprints) this.fingerprintsOf(from, to).add(each);
    }
  }

  /** Tells whether a text is one of them, or has one as a sentence. Undefined if none is for these languages. */
  matcher(from: string, to: string): ((text: MarkedText) => boolean) | undefined {
    const pairs = [...this.pairs.values()].filter((pair) => servesPair(pair, from, to));
    if (pairs.length === 0) return undefined;
    return (text) =>
      [...new Set([text, markSpelledOut(text, () => 0)])]
        .flatMap(withSentences)
        .some((stretch) => pairs.some(({ fingerprints }) => fingerprints.has(fingerprint(stretch, to))));
  }

  private fingerprintsOf(from: string, to: string): Set<string> {
    const key = `${from} ${to}`;
    if (!this.pairs.has(key)) this.pairs.set(key, { from, to, fingerprints: new Set() });
    return this.pairs.get(key)!.fingerprints;
  }
}

function withSentences(text: MarkedText): MarkedText[] {
  const starts = possibleStarts(text);
  return starts.length <= 2 ? [text] : [text, ...starts.slice(1).map((end, at) => text.slice(starts[at], end))];
}
