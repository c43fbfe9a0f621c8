import { GatewayError } from '../core/errors.js';
import type { Document } from '../documents/document.js';
import { readDocument } from '../documents/read-document.js';
import type { JobSource, JobSpec } from './job-spec.js';
import { textKey } from './part.js';

export interface ReadItems {
  /** By the index of the first item with that text. */
  documents: Map<number, Document>;
  /** For every item, that index. Equal items are read, detected and translated once. */
  firsts: number[];
}

export function readItems({ items, reading }: JobSource, { format, array }: JobSpec): ReadItems {
  const documents = new Map<number, Document>();
  const firstByText = new Map<string, number>();
  const firsts = items.map((item, index) => {
    const key = items.length === 1 ? '' : textKey(item);
    const first = firstByText.get(key);
    if (first !== undefined) return first;
    firstByText.set(key, index);
    try {
      documents.set(index, readDocument(item, format, reading));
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
  return { documents, firsts };
}
