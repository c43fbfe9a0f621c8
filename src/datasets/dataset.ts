import * as z from 'zod';
import { glossaryNamesSchema } from '../core/glossary-names.js';

const count = z.int().min(0);
const texts = z.record(z.string(), z.string());

const resourceSchema = z.object({
  path: z.string(),
  name: z.string(),
  kind: z.enum(['concepts', 'entities', 'datapoints', 'synonyms']),
  key: z.array(z.string()),
  columns: z.array(z.string()),
});

const languageSchema = z.object({ id: z.string(), name: z.string().optional() });

/** What a version keeps of its `datapackage.json`. */
const settingsSchema = z.object({
  language: z.string().nullable().describe('Of the base files.'),
  translations: z.array(languageSchema).describe('As declared.'),
  resources: z.array(resourceSchema).describe('Those that hold text.'),
});

const noticeSchema = z.object({ file: z.string(), line: count.optional(), message: z.string() });
const notices = z.object({ count, first: z.array(noticeSchema).describe('Up to 1,000.') });
const tallySchema = z.object({ added: count, changed: count, removed: count });
const changes = {
  base: tallySchema.describe('Records of the base files.'),
  languages: z.record(z.string(), tallySchema).describe('Translated cells.'),
};

export const importReportSchema = z.object({
  version: count,
  changed: z.boolean().describe('False if there was nothing new, and so no new version.'),
  ...changes,
  orphans: z.object({
    counts: z.record(z.string(), count).describe('Translation rows that have no target, by language.'),
    first: z
      .array(z.object({ language: z.string(), file: z.string(), line: count.optional(), key: texts }))
      .describe('Up to 10,000.'),
  }),
  warnings: notices,
});

export const neededFilesSchema = z.object({ files: z.array(z.string()) });

const coverageSchema = z.object({
  cells: count.describe('Translated cells, in any column.'),
  person: count,
  machine: count,
  doubtful: count.optional().describe('Machine translations that came with warnings.'),
  stale: count.describe('Those whose base text has changed since.'),
  translated: count.describe('Of the names and descriptions.'),
  missing: count.describe('Of the names and descriptions.'),
});

export const datasetSchema = settingsSchema.extend({
  name: z.string(),
  version: count,
  texts: count.describe('The names and descriptions that there are to translate.'),
  coverage: z.record(z.string(), coverageSchema),
});

export const datasetListSchema = z.object({ datasets: z.array(z.object({ name: z.string(), version: count })) });

export const versionListSchema = z.object({
  versions: z.array(z.object({ version: count, createdAt: z.iso.datetime(), note: z.string(), ...changes })),
  nextCursor: z.string().nullable(),
});

export const rowPageSchema = z.object({
  version: count,
  resource: z.string(),
  language: z.string().nullable(),
  stored: z.boolean().describe('False for a resource without text, whose rows stay with the publisher.'),
  columns: z.array(z.string()),
  rows: z.array(texts),
  nextCursor: z.string().nullable(),
});

const cellPlace = { resource: z.string(), key: texts, column: z.string() };

export const cellPageSchema = z.object({
  version: count,
  cells: z.array(
    z.object({
      ...cellPlace,
      base: z.string(),
      text: z.string(),
      origin: z.enum(['person', 'machine']),
      doubts: z
        .array(z.string())
        .optional()
        .describe('The codes of the warnings that a machine translation came with.'),
      stale: z.boolean(),
      version: count,
    }),
  ),
  nextCursor: z.string().nullable(),
});

export const translateRequestSchema = z.strictObject({
  to: z.string().max(64).describe('A BCP 47 tag.'),
  provider: z.string().max(100).optional(),
  glossaries: glossaryNamesSchema.optional(),
  columns: z.array(z.string().max(200)).min(1).max(1000).optional().describe('Default: names and descriptions.'),
  dryRun: z.boolean().optional().describe('Give the cost, and send nothing.'),
});

export const translateAnswerSchema = z.object({
  language: z.string().describe("The dataset's own spelling of `to`."),
  cells: count.describe("Missing cells, and a machine's stale ones."),
  provider: z.string().optional().describe('This and the rest come with `dryRun`.'),
  usage: z
    .object({
      sourceCharacters: count,
      sentCharacters: count,
      memoryCharacters: count,
      correctionCharacters: count.optional(),
      requests: count,
      inputTokens: count.optional(),
      outputTokens: count.optional(),
      tokenPrice: z.number().optional(),
    })
    .optional(),
  price: z.number().nullable().optional(),
  currency: z.string().nullable().optional(),
});

export const progressSchema = z.object({
  pending: count,
  failed: count.describe('These are tried again until the translation is stopped.'),
  failures: z.array(z.object({ ...cellPlace, code: z.string(), message: z.string() })).describe('Up to 100.'),
});

export const exportSchema = z.object({
  version: count,
  files: z
    .array(z.object({ path: z.string(), content: z.string() }))
    .describe('Those that differ, in order of writing.'),
  warnings: notices,
});

export type Resource = z.infer<typeof resourceSchema>;
export type DatasetSettings = z.infer<typeof settingsSchema>;
export type Notice = z.infer<typeof noticeSchema>;
export type ImportReport = z.infer<typeof importReportSchema>;
export type Dataset = z.infer<typeof datasetSchema>;
export type DatasetList = z.infer<typeof datasetListSchema>;
export type DatasetVersions = z.infer<typeof versionListSchema>;
export type RowPage = z.infer<typeof rowPageSchema>;
export type CellPage = z.infer<typeof cellPageSchema>;
export type DatasetTranslateRequest = z.infer<typeof translateRequestSchema>;
export type DatasetTranslateAnswer = z.infer<typeof translateAnswerSchema>;
export type DatasetProgress = z.infer<typeof progressSchema>;
export type DatasetExport = z.infer<typeof exportSchema>;
