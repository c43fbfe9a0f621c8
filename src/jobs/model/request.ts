import * as z from 'zod';
import { glossaryNamesSchema } from '../../core/glossary-names.js';
import { HEADING_ANCHORS } from '../../formats/document.js';
import { FORMAT_IDS, type FormatId } from '../../formats/registry.js';

export const MAX_CONTEXT_LENGTH = 32_000;
export const MAX_LABEL_LENGTH = 200;
const MAX_TARGETS = 200;
const MAX_METADATA_BYTES = 16_384;

const language = z.string().max(64);
const names = z.array(z.string().min(1).max(200)).max(1000);
const term = z.string().trim().min(1).max(500);

/** The options that shape how a job's items are read and written. */
const documentOptionsSchema = z.object({
  filename: z.string().max(1000).optional().describe("The file's name, which gives its format and names the result."),
  skipElements: names.optional().describe('Further elements whose content is left alone.'),
  inlineElements: names.optional().describe('XML: elements that stay inside their sentence.'),
  blockElements: names.optional().describe('XML: elements that always separate segments.'),
  translateAttributes: names.optional().describe('Further attributes to translate.'),
  fields: names.optional().describe('JSON and YAML: the only paths to translate, such as items.*.title. CSV: columns.'),
  skipFields: names.optional().describe('JSON and YAML: paths to leave. CSV: columns.'),
  keepTerms: z.array(term).max(10_000).optional().describe('Literal terms that come back exactly as they are.'),
  protectPlaceholders: z.boolean().optional().describe('Keep placeholders, URLs and e-mail addresses. Default true.'),
  translateMetaDescription: z
    .boolean()
    .optional()
    .describe("HTML: also translate the page's meta description and social titles."),
  updateLang: z.boolean().optional().describe('Set lang and dir for the target. Default true.'),
  splitLines: z.boolean().optional().describe('Whether a line break ends a segment. By default the format decides.'),
  repairHtml: z.boolean().optional().describe('HTML: insert missing opening and closing tags into the result.'),
  headingAnchors: z
    .enum(HEADING_ANCHORS)
    .optional()
    .describe('Markdown: how a heading keeps its id. By default the page decides.'),
});

/** Everything in a submission but its text. With a raw document as the body, these come from the query. */
export const jobOptionsSchema = z.strictObject({
  to: z.union([language, z.array(language).min(1).max(MAX_TARGETS)]).describe('One or several BCP 47 tags.'),
  from: language.nullish().describe('The source language. Without it the provider detects one for each item.'),
  format: z.enum(FORMAT_IDS).optional().describe("Default: by the file's name, else by its media type, else text."),
  provider: z.string().max(100).optional().describe("A configured provider's name."),
  fallback: z.array(z.string().max(100)).max(8).optional().describe("Replaces the provider's own fallback list."),
  formality: z.enum(['more', 'less']).optional(),
  context: z
    .string()
    .min(1)
    .max(MAX_CONTEXT_LENGTH)
    .optional()
    .describe('Untranslated text that helps the engine choose.'),
  glossaryId: z.string().min(1).max(500).optional().describe('A glossary kept at the vendor.'),
  glossary: z
    .record(language, z.record(term, term))
    .optional()
    .describe('For each target language, source terms and what they must become.'),
  glossaries: glossaryNamesSchema.optional(),
  memory: z
    .union([z.boolean(), z.literal('refresh')], { error: 'must be true, false or "refresh"' })
    .optional()
    .describe(
      'Read and write the translation memory. Default true. "refresh" sends again, and replaces what it holds.',
    ),
  maxCharacters: z.int().min(0).optional().describe('Refuse the job if it would send more characters than this.'),
  deadlineSeconds: z
    .number()
    .positive()
    .max(30 * 86_400)
    .optional()
    .describe('Fail the job if it has not ended by then.'),
  retentionSeconds: z
    .number()
    .min(1)
    .optional()
    .describe('Erase the job this long after its end, if that is sooner than the gateway would.'),
  webhookUrl: z.string().max(2000).optional().describe('Called when the job ends.'),
  label: z.string().min(1).max(MAX_LABEL_LENGTH).optional().describe('Groups jobs for listing and resuming.'),
  metadata: z
    .record(z.string(), z.unknown())
    .refine(fitsMetadataLimit, `must be at most ${MAX_METADATA_BYTES} bytes as JSON`)
    .optional()
    .describe('Returned with the job and in its webhook.'),
  ...documentOptionsSchema.shape,
});

const note = z.string().max(MAX_CONTEXT_LENGTH);
const itemNote = z.union([note, z.strictObject({ key: note.optional(), note: note.optional() })]).nullable();
const notes = z
  .array(itemNote)
  .optional()
  .describe('For a language model: a note, `{key, note}` or null for each item of `text`.');

export const jobRequestSchema = jobOptionsSchema.extend({
  notes,
  text: z.union([z.string(), z.array(z.string())]),
});

const record = z.record(z.string(), z.unknown());

/** A job as JSON. A record becomes a `JobRequest` whose text is that record's JSON. */
export const jobBodySchema = jobOptionsSchema.extend({
  notes,
  text: z
    .union([z.string(), z.array(z.string()), record, z.array(record)])
    .describe('A text or a document, a record, or an array of either.'),
});

export type JobOptions = z.infer<typeof jobOptionsSchema>;
export type JobRequest = z.infer<typeof jobRequestSchema>;
/** With `record`, the text came as a JSON value and its translations are given as such. */
export type SettledRequest = JobRequest & { extension?: string; record?: true; itemFormats?: ItemFormats };
/** By their indexes, the items that are not in the job's format. Only the compatible APIs make such jobs. */
export type ItemFormats = Record<number, FormatId>;

export type ItemNote = z.infer<typeof itemNote>;

export function itemNoteOf(given: ItemNote | undefined): { key?: string; note?: string } {
  return typeof given === 'string' ? { note: given } : (given ?? {});
}

export function documentOptionsOf(options: JobOptions): z.infer<typeof documentOptionsSchema> {
  return documentOptionsSchema.parse(options);
}

function fitsMetadataLimit(metadata: unknown): boolean {
  try {
    return Buffer.byteLength(JSON.stringify(metadata)) <= MAX_METADATA_BYTES;
  } catch {
    // Nested too deeply to be written.
    return false;
  }
}
