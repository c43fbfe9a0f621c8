import type { MarkedText } from '../../core/marks.js';

const SLICE_LENGTH = 1 << 16;

export function checkTranslationCount(segments: readonly MarkedText[], translations: readonly MarkedText[]): void {
  if (translations.length === segments.length) return;
  throw new RangeError(`${segments.length} segments were given ${translations.length} translations.`);
}

/** Gathers the many short pieces of a result into slices that are worth encoding and storing. */
export function* inSlices(pieces: Iterable<string>): Generator<string> {
  let slice = '';
  for (const piece of pieces) {
    slice += piece;
    if (slice.length < SLICE_LENGTH) continue;
    yield slice;
    slice = '';
  }
  if (slice) yield slice;
}
