import * as z from 'zod';
import { glossaryNamesSchema } from '../core/glossary-names.js';
import { MAX_CONTEXT_LENGTH } from '../jobs/index.js';
import { PLURAL_CATEGORIES, SYNTAXES } from '../messages/message.js';

export const MAX_TEXT_LENGTH = 50_000;
export const MAX_ID_LENGTH = 2000;
export const MAX_LOCALES = 200;

export const localeSchema = z.string().max(64);
const count = z.int().min(0);
const text = z.string().min(1).max(MAX_TEXT_LENGTH);
const forms = z.partialRecord(z.enum(PLURAL_CATEGORIES), z.string()).describe('By CLDR plural category.');
const origin = z.enum(['person', 'machine']);

export const settingsInputSchema = z.strictObject({
  sourceLocale: localeSchema,
  targetLocales: z.array(localeSchema).max(MAX_LOCALES),
  provider: z.string().max(100).nullish().describe("Default: the gateway's."),
  glossaries: glossaryNamesSchema.optional().describe('Stored glossaries, by name. Default: as they were.'),
  syntax: z.enum(SYNTAXES).optional().describe('Default: as it was, or plain for a new catalog.'),
});

const shapeSchema = z.object({
  sourceLocale: z.string(),
  targetLocales: z.array(z.string()),
  syntax: z.enum(SYNTAXES),
});

export const messageInputSchema = z.strictObject({
  text: z.string().max(MAX_TEXT_LENGTH).optional(),
  singular: text.optional().describe('The form `one`.'),
  plural: text.optional().describe('The form `other`.'),
  forms: forms.optional(),
});

export const phraseEditSchema = messageInputSchema.extend({
  context: z.string().max(MAX_CONTEXT_LENGTH).nullish().describe('What the phrase means, for translators and engines.'),
});

export const phraseInputSchema = phraseEditSchema.extend({
  id: z.string().min(1).max(MAX_ID_LENGTH).optional().describe('Default: made from the text and the context.'),
});

const messageViewSchema = z.object({
  text: z.string(),
  singular: z.string().optional(),
  plural: z.string().optional(),
  forms: forms.optional(),
});

const translationViewSchema = messageViewSchema.extend({
  origin,
  doubts: z.array(z.string()).optional().describe('The codes of the warnings that a machine translation came with.'),
  stale: z.boolean().describe('The source has changed since this was written.'),
  version: count.describe('The version in which this or its source last changed.'),
});

export const phraseViewSchema = translationViewSchema.extend({
  id: z.string(),
  locale: z.string().describe('The locale that answered.'),
  context: z.string().optional(),
});

export const PHRASE_STATUSES = ['missing', 'stale', 'doubtful', 'machine', 'person'] as const;

const listedPhraseSchema = messageViewSchema.extend({
  id: z.string(),
  context: z.string().optional(),
  version: count,
  formsOnly: z.literal(true).optional().describe('The source has no text of its own, and `text` repeats a form.'),
  translations: z.record(z.string(), translationViewSchema),
  fallback: messageViewSchema
    .extend({ locale: z.string() })
    .optional()
    .describe('What bundles of `locale` hold instead, if its translation is missing or no longer fits the source.'),
});

export const lookupInputSchema = z.strictObject({
  ids: z.array(z.string().max(MAX_ID_LENGTH)).max(1000),
  locale: localeSchema.optional().describe('Default: all the targets.'),
});

export const lookupSchema = z.object({
  phrases: z.array(listedPhraseSchema).describe('Those that exist, in the order asked for.'),
  version: count,
});

export const restoreInputSchema = z.strictObject({
  version: z.int().min(1),
  locale: localeSchema.optional().describe('Default: the source locale.'),
});

export const phraseListSchema = z.object({
  phrases: z.array(listedPhraseSchema),
  total: count.describe('Of all pages.'),
  nextCursor: z.string().nullable(),
  version: count,
});

export const historySchema = z.object({
  revisions: z
    .array(
      messageViewSchema.partial().extend({
        version: count,
        createdAt: z.iso.datetime().optional().describe('Absent if the text is older than the history that is kept.'),
        deleted: z.boolean(),
        origin: origin.optional(),
        stale: z.boolean().optional().describe('A translation that was written for another source than the present.'),
        context: z.string().optional(),
      }),
    )
    .describe('Newest first.'),
});

export const changesSchema = z.object({
  version: count,
  cursor: z.string().describe('The next `since`.'),
  full: z.boolean().describe('`phrases` is the whole catalog: drop whatever else you hold.'),
  catalog: shapeSchema,
  phrases: z.array(
    z.object({
      id: z.string(),
      context: z.string().optional(),
      messages: z.record(z.string(), z.object({ text: z.string().optional(), forms: forms.optional() }).optional()),
      machine: z.array(z.string()).optional().describe('The locales in which a machine wrote it.'),
      stale: z.array(z.string()).optional().describe('The locales in which it translates an earlier source.'),
    }),
  ),
  deleted: z.array(z.string()),
});

const coverageSchema = z.object({
  current: count,
  stale: count,
  missing: count,
  person: count,
  machine: count,
  doubtful: count.optional().describe('Machine translations that came with warnings.'),
  pending: count.describe('Waiting for a provider.'),
  failed: count.describe('Listed under `failures`.'),
  unsupported: z
    .string()
    .optional()
    .describe('Says so if the provider lacks this locale, which only people then fill.'),
});

export const catalogSummarySchema = shapeSchema.extend({
  name: z.string(),
  provider: z.string().nullable(),
  glossaries: z.array(z.string()).optional(),
  version: count,
  phrases: count,
  translating: z.boolean().describe('Some phrases are still on their way through a provider.'),
  correcting: z
    .boolean()
    .describe('Corrections have changed, and `pending` does not yet count the phrases they touch.'),
  coverage: z.record(z.string(), coverageSchema),
});

export const remoteStatusSchema = z.object({ checkedAt: z.iso.datetime().nullable(), error: z.string().nullable() });

export const catalogSchema = catalogSummarySchema.extend({
  failures: z
    .array(
      z.object({
        id: z.string(),
        locale: z.string(),
        code: z.string(),
        message: z.string(),
        attempts: count,
        failedAt: z.iso.datetime(),
        retryAt: z.iso.datetime().nullable().describe('Null if the phrase must change first.'),
      }),
    )
    .describe('Up to 100.'),
  remoteSettings: remoteStatusSchema.optional().describe('For a catalog whose settings come from a URL.'),
});

export type SettingsInput = z.infer<typeof settingsInputSchema>;
export type MessageInput = z.infer<typeof messageInputSchema>;
export type PhraseInput = z.infer<typeof phraseInputSchema>;
export type MessageView = z.infer<typeof messageViewSchema>;
export type TranslationView = z.infer<typeof translationViewSchema>;
export type PhraseView = z.infer<typeof phraseViewSchema>;
export type ListedPhrase = z.infer<typeof listedPhraseSchema>;
export type LookupInput = z.infer<typeof lookupInputSchema>;
export type PhraseLookup = z.infer<typeof lookupSchema>;
export type RestoreInput = z.infer<typeof restoreInputSchema>;
export type PhraseList = z.infer<typeof phraseListSchema>;
export type PhraseHistory = z.infer<typeof historySchema>;
export type Changes = z.infer<typeof changesSchema>;
export type CatalogSummary = z.infer<typeof catalogSummarySchema>;
export type CatalogStatus = z.infer<typeof catalogSchema>;
export type RemoteStatus = z.infer<typeof remoteStatusSchema>;

export interface PhraseFilter {
  /** Part of an id, a context or a text, in any case, with or without accents. */
  q?: string;
  locale?: string;
  status?: (typeof PHRASE_STATUSES)[number];
  limit?: number;
  cursor?: string;
}
