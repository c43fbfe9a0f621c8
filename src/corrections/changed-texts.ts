import type { MarkedText } from '../core/marks.js';
import { servesPair, type LanguagePair } from './languages.js';
import { fingerprint, indexEntries, possibleStarts } from './matching/fingerprint.js';
import { markSpelledOut, type TextPair } from './matching/spelled-out.js';

/** Those who keep translations that a correction may outdate. */
export interface CorrectionUsers {
  correctionsChanged(tenant: string, changed: ChangedTexts): Promise<void>;
}

/** The texts whose corrections one call has stored or removed. Only their fingerprints are kept, as an import may be large. */
export class ChangedTexts {
  private readonly pairs = new Map<string, LanguagePair & { fingerprints: Set<string> }>();

  constructor(corrections: readonly (LanguagePair & TextPair)[] = []) {
    for (const correction of corrections) this.add(correction);
  }

  add({ from, to, ...texts }: LanguagePair & TextPair): void {
    const key = `${from} ${to}`;
    if (!this.pairs.has(key)) this.pairs.set(key, { from, to, fingerprints: new Set() });
    for (const [field] of indexEntries('', texts, to)) this.pairs.get(key)!.fingerprints.add(field);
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
}

function withSentences(text: MarkedText): MarkedText[] {
  const starts = possibleStarts(text);
  return starts.length <= 2 ? [text] : [text, ...starts.slice(1).map((end, at) => text.slice(starts[at], end))];
}
