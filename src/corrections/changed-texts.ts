import type { MarkedText } from '../core/marks.js';
import { servesPair, type LanguagePair } from './languages.js';
import { fingerprint, indexEntries, possibleStarts } from './matching/fingerprint.js';
import { markSpelledOut, type TextPair } from './matching/spelled-out.js';

/** Those who keep translations that a correction may outdate. */
export interface CorrectionUsers {
  /** Notes the change. A worker then searches for what it outdates, so that no reviewer waits for that. */
  follow(tenant: string, changed: ChangedTexts): Promise<void>;
}

/** `ChangedTexts` as JSON. */
export type StoredChanges = (LanguagePair & { fingerprints: string[] })[];

/** Texts whose corrections have been stored or removed. Only their fingerprints are kept. */
export class ChangedTexts {
  private readonly pairs = new Map<string, LanguagePair & { fingerprints: Set<string> }>();

  constructor(corrections: readonly (LanguagePair & TextPair)[] = []) {
    for (const { from, to, ...texts } of corrections) {
      for (const [field] of indexEntries('', texts, to)) this.fingerprintsOf(from, to).add(field);
    }
  }

  static fromStored(changes: StoredChanges): ChangedTexts {
    const changed = new ChangedTexts();
    for (const { from, to, fingerprints } of changes) {
      for (const each of fingerprints) changed.fingerprintsOf(from, to).add(each);
    }
    return changed;
  }

  toStored(): StoredChanges {
    return [...this.pairs.values()].map((pair) => ({ ...pair, fingerprints: [...pair.fingerprints] }));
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
