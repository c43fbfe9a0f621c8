import * as z from 'zod';
import { PROBLEM_CODES } from '../../locale-files/problems.js';
import { FILE_FORMATS } from '../../messages/files/locale-file.js';
import { PLURAL_CATEGORIES } from '../../messages/message.js';
import { localeSchema, MAX_LOCALES, settingsInputSchema } from '../schemas.js';

export const MAX_PROBLEMS = 10_000;

const count = z.int().min(0);
export const formatSchema = z.enum(FILE_FORMATS).optional();

export const importQuerySchema = z.strictObject({
  locale: localeSchema.optional().describe("The file's, unless it or its name says so, or it is the catalog's first."),
  format: formatSchema.describe(
    'Default: told from the name or the content. A new catalog takes its syntax from this.',
  ),
  from: localeSchema.optional().describe('The source locale, with which the catalog is made if there is none.'),
  to: z.array(localeSchema).max(MAX_LOCALES).optional().describe("Target locales to add, beside the files' own."),
  provider: z.string().max(100).optional(),
  glossaries: settingsInputSchema.shape.glossaries,
  prune: z.boolean().optional().describe('Delete the phrases that the files do not have.'),
  strict: z.boolean().optional().describe('Refuse the whole import if any text is not valid, and list them all.'),
  force: z.boolean().optional().describe("Take the files' texts even where the catalog has newer ones."),
});

export const exportQuerySchema = z.strictObject({
  locale: localeSchema.optional().describe('Default: the source locale.'),
  format: formatSchema.describe("Default: JSON in the catalog's syntax."),
  nested: z.boolean().optional().describe('JSON: make objects of dotted ids.'),
  fallback: z.boolean().optional().describe('Fill the gaps from the fallback chain.'),
});

export const exportIntoQuerySchema = exportQuerySchema.extend({
  locale: localeSchema.optional().describe('Default: what the file or its name says.'),
  format: formatSchema.describe('Default: told from the name or the content.'),
  force: z.boolean().optional().describe('Also replace the texts that the catalog has never seen.'),
});

const problemsSchema = z
  .array(
    z.object({
      file: z.string().optional(),
      line: count.optional(),
      key: z.string().describe("As the file names the entry: its path, its unit's id or its msgid."),
      locale: z.string(),
      code: z.enum(PROBLEM_CODES),
      message: z.string(),
    }),
  )
  .describe('Up to 10,000.');

export const importResultSchema = z.object({
  version: count,
  changes: z.record(z.string(), z.object({ added: count, changed: count, removed: count })).describe('By locale.'),
  skipped: count,
  warnings: z.array(z.string()).describe('Why, for the first 100 that were skipped.'),
  problems: problemsSchema,
});

export const exportIntoResultSchema = z.object({
  content: z.string().describe('The updated file, in Base64.'),
  origins: z.string().describe('Its origins file.'),
  changed: count.describe('Entries written or removed.'),
  problems: problemsSchema,
});

export const pastSchema = z.object({
  phrases: z.array(
    z.object({
      id: z.string(),
      imported: z
        .array(z.object({ text: z.string(), record: z.string().optional() }))
        .describe('Fingerprints of what files last said.'),
      revisions: z.array(
        z.object({
          text: z.string().optional(),
          forms: z.partialRecord(z.enum(PLURAL_CATEGORIES), z.string()).optional(),
          context: z.string().optional(),
          isRecent: z.boolean().describe("A machine's, or written since the last import."),
        }),
      ),
    }),
  ),
});

export type ImportQuery = z.infer<typeof importQuerySchema>;
export type ImportResult = z.infer<typeof importResultSchema>;
export type ExportQuery = z.infer<typeof exportQuerySchema>;
export type ExportIntoQuery = z.infer<typeof exportIntoQuerySchema>;
export type ExportIntoResult = z.infer<typeof exportIntoResultSchema>;
export type PastList = z.infer<typeof pastSchema>;
