import type { TermPair, TextBrief } from '../../../providers/provider.js';
import { measure } from '../../core/limits.js';
import { add, RequestSizer, type Size } from '../packing/request-sizer.js';
import { aboutSlice, type About, type Meaning } from './about.js';
import { startOf } from './clip.js';

/** The part of a request that is kept free for titles, neighbours and examples. A note may take as much again. */
const CONTEXT_SHARE = 1 / 4;
export const MAX_CONTEXT_BYTES = 3000;
/** In a request whose share would be smaller, a brief is of no use. */
const MIN_CONTEXT_BYTES = 25;
/** What a provider may write around each value of a brief, such as a field's name. */
const BYTES_AROUND_VALUE = 24;

/** Measures pieces with what a brief says of them. A piece's note and terms always go along; its key and role if they fit. */
export class BriefSizer extends RequestSizer {
  /** In bytes, so that it is enough in any unit. */
  override readonly reserve = Math.min(MAX_CONTEXT_BYTES, Math.floor(this.room * CONTEXT_SHARE));

  get hasRoom(): boolean {
    return this.reserve >= MIN_CONTEXT_BYTES;
  }

  /** False if one of its terms is too long to go as words, however the text is cut. */
  canBrief({ about }: Meaning): boolean {
    return !about?.terms?.some(
      ({ source, target, written }) => Buffer.byteLength(written + source + target) > 2 * this.reserve,
    );
  }

  override sizeOfPiece(piece: Meaning): Size {
    return this.fitting(piece).size;
  }

  override fitsSlice({ text, about }: Meaning): boolean {
    return this.fitsAlone(this.sizeWith({ text, about: about && aboutSlice(about, text) }, this.noteOf(about)));
  }

  textBriefOf(piece: Meaning): TextBrief {
    return piece.about?.key || piece.about?.role ? this.fitting(piece).brief : this.noteOf(piece.about);
  }

  /** A model's prompt is JSON within JSON, so the bytes are those of a value that is escaped twice. */
  sizeOfValues(values: readonly (string | undefined)[]): Size {
    const size = { item: 0, total: 0, bytes: 0 };
    for (const value of values) {
      if (value === undefined) continue;
      size.total += measure(value, this.limits.maxTotalLength.unit);
      size.bytes += Buffer.byteLength(JSON.stringify(JSON.stringify(value))) + BYTES_AROUND_VALUE;
    }
    return size;
  }

  private get room(): number {
    return Math.min(this.limits.maxTotalLength.max, this.limits.maxRequestLength.max - this.envelopeBytes);
  }

  private fitting(piece: Meaning): { brief: TextBrief; size: Size } {
    const { key, role } = piece.about ?? {};
    const note = this.noteOf(piece.about);
    const least = this.sizeWith(piece, note);
    const labelled = add(least, this.sizeOfValues([key, role]));
    if (!this.fitsAlone(labelled)) return { brief: note, size: least };
    return { brief: { ...(key && { key }), ...(role && { role }), ...note }, size: labelled };
  }

  private noteOf(about: About | undefined): TextBrief {
    return about?.note === undefined ? {} : { note: startOf(about.note, this.reserve) };
  }

  private sizeWith({ text, about }: Meaning, { note }: TextBrief): Size {
    const terms = distinctPairs(about?.terms ?? []).flatMap(({ source, target }) => [source, target]);
    return add(this.sizeOf(text), this.sizeOfValues([note, ...terms]));
  }
}

export function distinctPairs(pairs: readonly TermPair[]): TermPair[] {
  return [...new Map(pairs.map(({ source, target }) => [source, { source, target }])).values()];
}
