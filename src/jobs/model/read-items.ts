import type { MarkedText } from '../../core/marks.js';
import { GatewayError } from '../../core/errors.js';
import { CompactDocument } from '../../formats/compact-document.js';
import type { AnyDocument, Document } from '../../formats/document.js';
import { formatById } from '../../formats/registry.js';
import { textKey } from '../../pipeline/part.js';
import { itemNoteOf } from './request.js';
import type { JobSource, JobSpec } from './spec.js';

/** So many are held as they were read. Later ones trade time for memory. */
const MAX_HELD_ITEMS = 20_000;

export interface ReadItems {
  /** By the index of the first item with that text. */
  documents: Map<number, AnyDocument>;
  /** For every item, that index. Items with equal text and notes are read, detected and translated once. */
  firsts: number[];
  /** By that index, how many items have the text. */
  copies: Uint32Array;
}

export async function readItems(
  { items, file, reading, itemFormats = {}, notes }: JobSource,
  { format, array, from }: JobSpec,
): Promise<ReadItems> {
  const descriptor = formatById(format);
  const options = { ...reading, from };
  if (descriptor.binary) {
    const document = await (await descriptor.load())(file!, options);
    return { documents: new Map([[0, document]]), firsts: [0], copies: Uint32Array.of(1) };
  }
  const readers = new Map([[format, await descriptor.load(items)]]);
  for (const id of new Set(Object.values(itemFormats))) {
    const other = formatById(id);
    if (!other.binary) readers.set(id, await other.load(items));
  }
  const documents = new Map<number, Document>();
  const firstByText = new Map<string, number>();
  const firsts = items.map((item, index) => {
    const note = notes && JSON.stringify(itemNoteOf(notes[index]).note ?? '');
    const key = items.length === 1 ? '' : textKey(note ? note + item : item);
    const first = firstByText.get(key);
    if (first !== undefined) return first;
    firstByText.set(key, index);
    const reader = readers.get(itemFormats[index] ?? format)!;
    const read = (text: string): Document => reader(text, options);
    try {
      documents.set(index, index < MAX_HELD_ITEMS ? read(item) : CompactDocument.of(item, read));
    } catch (error) {
      if (!(error instanceof GatewayError)) throw error;
      const field = array ? `text[${index}]` : 'text';
      throw new GatewayError(error.code, array ? `In ${field}: ${error.message}` : error.message, {
        field,
        ...error.details,
      });
    }
    return index;
  });
  const copies = new Uint32Array(items.length);
  for (const first of firsts) copies[first]!++;
  return { documents, firsts, copies };
}

/** The items as they are translated into one target. */
export function itemsFor(items: ReadItems, target: string): ReadItems {
  for (const document of items.documents.values()) {
    if (!document.forTarget) continue;
    const documents = [...items.documents].map(([item, each]) => [item, each.forTarget?.(target) ?? each] as const);
    return { ...items, documents: new Map(documents) };
  }
  return items;
}

export function* segmentsOf({ documents }: ReadItems): Generator<MarkedText> {
  for (const { segments } of documents.values()) yield* segments;
}
