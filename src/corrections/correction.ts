import * as z from 'zod';

export const MAX_CORRECTIONS_PER_CALL = 10_000;
/** In UTF-16 units, for a source and for a target. */
export const MAX_TEXT_LENGTH = 100_000;
export const MAX_AUTHOR_LENGTH = 200;
export const MAX_NOTE_LENGTH = 2000;

const count = z.int().min(0);
const text = z.string().min(1).max(MAX_TEXT_LENGTH);
const via = z.enum(['api', 'tmx', 'xliff']).describe('How it came in.');
export const author = z
  .string()
  .trim()
  .min(1)
  .max(MAX_AUTHOR_LENGTH)
  .describe("Who made it. By default the API key's name.");
export const replaces = count.describe(
  'The version that the caller has seen, or 0 for none. If another is stored, nothing is changed.',
);

export const correctionInputSchema = z.strictObject({
  from: z.string(),
  to: z.string(),
  source: text.describe("As a job's list of segments gives it."),
  target: text.describe('With the marks of `source`.'),
  author: author.optional(),
  note: z.string().max(MAX_NOTE_LENGTH).optional(),
  replaces: replaces.optional(),
});

export const correctionRevisionSchema = z.object({
  version: count,
  target: z.string().nullable().describe('Null where the correction was removed.'),
  author: z.string().nullable(),
  note: z.string().nullable(),
  via,
  updatedAt: z.iso.datetime(),
});

export const correctionSchema = z.object({
  id: z.string(),
  from: z.string(),
  to: z.string(),
  source: z.string(),
  ...correctionRevisionSchema.shape,
  target: z.string(),
});

export const correctionListSchema = z.object({
  corrections: z.array(correctionSchema).describe('The last changed come first.'),
  cursor: z.string().nullable().describe('For the next page, if there is one.'),
  total: count.describe('How many there are for these languages, whatever `q` is.'),
  languages: z.array(z.object({ from: z.string(), to: z.string(), count })).describe("All of the tenant's."),
});

export const correctionImportSchema = z.object({
  format: z.enum(['tmx', 'xliff']),
  units: count.describe('In the file. One with several languages makes several corrections.'),
  added: count,
  changed: count,
  unchanged: count,
  unreviewed: count.describe('Units of an XLIFF file that nobody changed or approved.'),
  refused: count,
  problems: z.array(z.object({ line: count, message: z.string() })).describe('The first 1,000 that were refused.'),
});

export type CorrectionInput = z.infer<typeof correctionInputSchema>;
export type Correction = z.infer<typeof correctionSchema>;
export type CorrectionRevision = z.infer<typeof correctionRevisionSchema>;
export type CorrectionList = z.infer<typeof correctionListSchema>;
export type CorrectionImport = z.infer<typeof correctionImportSchema>;
