import { createHash } from 'node:crypto';
import * as z from 'zod';
import { GatewayError } from '../../core/errors.js';
import type { ConfiguredProvider } from '../../engines/configured-provider.js';
import type { Route } from '../../engines/routes.js';
import { formatOfContent } from '../../formats/identify/check-content.js';
import type { FormatId } from '../../formats/registry.js';
import type { GlossarySummary } from '../../glossaries/schemas.js';
import { MAX_ITEMS, type ItemFormats, type JobRequest, type SubmissionContent } from '../../jobs/index.js';

export type ProviderFacts = Pick<ConfiguredProvider, 'name' | 'type' | 'options' | 'fallback'> & {
  isDefault: boolean;
  /** Given with a request in DeepL's format, for a provider that has formality and a list of languages. */
  targets?: { all: string[]; withoutFormality: string[] };
};

/** A request in a vendor's format, unread. Plain data, so that it can be handed to a thread. */
export interface VendorRequest {
  bytes: Uint8Array;
  contentType: string;
  query: string;
  providers: ProviderFacts[];
  routes: readonly Route[];
  /** The tenant's, if the request may name one. */
  glossaries?: GlossarySummary[];
}

/** What it takes to tell which provider and glossaries a request gets. */
export type Routing = Pick<VendorRequest, 'providers' | 'routes' | 'glossaries'>;

/** The same request as a job. */
export interface Converted {
  content: Exclude<SubmissionContent, { kind: 'request' }>;
  /** Equal for a request and its resend. */
  fingerprint: string;
}

export const textsSchema = z.union([z.string(), z.array(z.string())]);

export function fingerprintOf(options: object, bytes: Uint8Array): string {
  return createHash('sha256').update(JSON.stringify(options)).update(bytes).digest('hex');
}

export function convertedJob(request: JobRequest, itemFormats?: ItemFormats): Converted {
  const bytes = new TextEncoder().encode(JSON.stringify(request));
  return { content: { kind: 'json', bytes, itemFormats }, fingerprint: fingerprintOf({ itemFormats }, bytes) };
}

/** Before the schema sees it, which would report each of a million bad items. */
export function checkTexts(text: unknown, field: string): void {
  if (!Array.isArray(text)) return;
  if (text.length > MAX_ITEMS) {
    const message = `"${field}" has more than ${MAX_ITEMS} items. Send several requests.`;
    throw new GatewayError('body_too_large', message);
  }
  const bad = text.findIndex((item) => typeof item !== 'string');
  if (bad >= 0) throw new GatewayError('invalid_request', `"${field}[${bad}]" is not valid: expected string.`);
}

/**
 * The gateway's own API refuses a page that does not say what it is. A program written for a vendor cannot be asked,
 * so only what no format reads is refused.
 */
export function formatsOf(texts: string[], stated?: FormatId | ''): { format: FormatId; itemFormats?: ItemFormats } {
  if (stated) return { format: stated };
  const formats = texts.map((text, index) =>
    text.trim() === '' ? undefined : (formatOfContent(text, `"text[${index}]"`)?.id ?? 'text'),
  );
  const [format = 'text', ...others] = new Set(formats.filter((id) => id !== undefined));
  if (others.length === 0) return { format };
  // Plain text keeps the tags of a page among other texts, but would lose the syntax of any other format.
  const own = formats.flatMap((id, index) =>
    id && !['text', 'html', 'xml'].includes(id) ? [[index, id] as const] : [],
  );
  return { format: 'text', itemFormats: Object.fromEntries(own) };
}

export function providerOfType(providers: ProviderFacts[], type: string): ProviderFacts | undefined {
  const candidates = providers.filter((provider) => provider.type === type);
  return candidates.find(({ isDefault }) => isDefault) ?? candidates[0];
}
