import { measure, type Limits } from '../../core/limits.js';
import type { MarkedText } from '../../core/marks.js';
import type { Meaning } from '../briefs/about.js';
import type { Form } from './forms.js';

/** How much of the item, total and request limits something takes, each in that limit's unit. */
export interface Size {
  item: number;
  total: number;
  bytes: number;
}

/** What a request carries besides what `requestBody` and the form show. */
export interface Overhead {
  /** In each request. */
  bytes: number;
  /** Around each element, in any unit of length. */
  length: number;
}

/** Measures text as one provider's requests will carry it. */
export class RequestSizer {
  /** The bytes of a request that has no elements, and those that each element adds around its text. */
  readonly envelopeBytes: number = 0;
  readonly elementBytes: number = 0;
  /** What packing leaves free for the text around a request's own. */
  readonly reserve: number = 0;
  private readonly emptyRequestBytes: number = 0;
  private readonly wrapping: Size;
  private readonly separator: Size;

  constructor(
    readonly limits: Limits,
    readonly form: Form,
    private readonly requestBody: (texts: string[]) => string,
    readonly overhead: Overhead = { bytes: 0, length: 0 },
  ) {
    if (limits.maxRequestLength.max !== Infinity) {
      // A body that numbers its elements spends most on the last.
      const longest = Math.min(limits.maxArrayLength.max, 1001);
      this.emptyRequestBytes = this.emptyArrayBytes(1);
      if (longest > 1) this.elementBytes = this.emptyArrayBytes(longest) - this.emptyArrayBytes(longest - 1);
      this.envelopeBytes = overhead.bytes + this.emptyRequestBytes - this.elementBytes;
    }
    this.wrapping = this.measureText(form.bundling.open + form.bundling.close);
    // Two pieces that share an element need its overhead only once.
    this.separator = lengthen(this.measureText(form.bundling.separator), -overhead.length);
  }

  sizeOf(text: MarkedText): Size {
    return this.sizeOfEncoded(this.form.encode(text));
  }

  sizeOfPiece({ text }: Meaning): Size {
    return this.sizeOf(text);
  }

  /** Whether a request can hold some or all of a piece's text, with what must go along. */
  fitsSlice({ text }: Meaning): boolean {
    return this.fitsAlone(this.sizeOf(text));
  }

  /** Whether a request can hold this as its only element. */
  fitsAlone({ item, total, bytes }: Size): boolean {
    return (
      item <= this.limits.maxItemLength.max && this.fitsRequest(total, this.envelopeBytes + this.elementBytes + bytes)
    );
  }

  fitsRequest(total: number, bytes: number): boolean {
    return total <= this.limits.maxTotalLength.max && bytes <= this.limits.maxRequestLength.max;
  }

  /** What an element of `count` pieces grows by, besides the piece itself, when it takes one more. */
  bundlingCost(count: number): Size {
    const cost = add(this.wrapping, this.separator);
    return count === 1 ? add(cost, this.wrapping) : cost;
  }

  /** As an element by itself. */
  sizeOfEncoded(text: string): Size {
    return lengthen(this.measureText(text), this.overhead.length);
  }

  private measureText(text: string): Size {
    const { maxItemLength, maxTotalLength, maxRequestLength } = this.limits;
    const item = measure(text, maxItemLength.unit);
    return {
      item,
      total: maxTotalLength.unit === maxItemLength.unit ? item : measure(text, maxTotalLength.unit),
      bytes:
        maxRequestLength.max === Infinity ? 0 : Buffer.byteLength(this.requestBody([text])) - this.emptyRequestBytes,
    };
  }

  private emptyArrayBytes(length: number): number {
    return Buffer.byteLength(this.requestBody(new Array<string>(length).fill('')));
  }
}

function lengthen(size: Size, length: number): Size {
  return length === 0 ? size : add(size, { item: length, total: length, bytes: 0 });
}

export function add(one: Size, other: Size): Size {
  return { item: one.item + other.item, total: one.total + other.total, bytes: one.bytes + other.bytes };
}
