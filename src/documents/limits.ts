import { GatewayError } from '../core/errors.js';

/** Each bounds memory that would otherwise be many times the document's size. docs/documents.md lists them. */
const LIMITS = {
  depth: [250_000, 'elements open at once'],
  run: [2_000_000, 'tags, placeholders and stretches of text in one paragraph'],
  segments: [5_000_000, 'segments'],
} as const;

export function checkLimit(limit: keyof typeof LIMITS, count: number): void {
  if (count <= LIMITS[limit][0]) return;
  const [most, what] = LIMITS[limit];
  throw new GatewayError(
    'document_too_complex',
    `The document has more than ${most.toLocaleString('en')} ${what}. Divide it into smaller documents.`,
  );
}
