import { GatewayError } from '../../../core/errors.js';
import { pairsFor } from '../../../glossaries/pairs.js';
import type { GlossarySummary } from '../../../glossaries/schemas.js';
import type { JobOptions } from '../../../jobs/index.js';

/**
 * The job options for a request's glossary ids. An id is a stored glossary's name, or else is left for the provider's
 * vendor to know. `from` and `to` are canonical, or undefined where they are missing or the job will refuse them.
 */
export function glossaryOptionsOf(
  ids: string[],
  stored: readonly GlossarySummary[],
  from: string | undefined,
  to: string | undefined,
): Pick<JobOptions, 'glossaryId' | 'glossaries' | 'metadata'> {
  const own = ids.flatMap((id) => stored.find(({ name }) => name === id) ?? []);
  const [glossaryId, another] = ids.filter((id) => !own.some(({ name }) => name === id));
  if (another) {
    throw new GatewayError('invalid_request', 'Of "glossary_ids", all but one must be glossaries of this gateway.');
  }
  if (own.length === 0) return { glossaryId };
  if (from === undefined) throw new GatewayError('source_language_required', 'A glossary needs a known "source_lang".');
  for (const { name, pairs } of own) {
    // One without dictionaries may have terms to keep.
    if (to === undefined || pairs.length === 0 || pairsFor(pairs, from, to).length > 0) continue;
    const message = `The glossary ${name} has no dictionary from ${from} to ${to}: sourceLang and targetLang must match glossary languages.`;
    throw new GatewayError('invalid_request', message);
  }
  // With the revisions in it, a request made after an edit is not taken for a resend of one made before.
  const metadata = { glossaryRevisions: own.map(({ revision }) => revision) };
  return { glossaryId, glossaries: own.map(({ name }) => name), metadata };
}
