import * as z from 'zod';

const count = z.int().min(0);
const language = z.string().max(64);
const termsByTarget = z.record(language, z.record(z.string(), z.string()));
const revision = z.string().describe('Changes whenever the content does.');

export const MAX_TITLE_LENGTH = 1024;
const title = z.string().min(1).max(MAX_TITLE_LENGTH).optional().describe("The name that DeepL's clients know it by.");

const content = {
  terms: termsByTarget.describe('For each target language, source terms and what they must become.'),
  keep: z.array(z.string()).describe('Terms that come back exactly as they are, in every language.'),
  otherSources: z.record(language, termsByTarget).optional().describe('As `terms`, for further source languages.'),
};

const head = {
  name: z.string(),
  title,
  from: z.string().nullable().describe('The language of the source terms.'),
  revision,
  createdAt: z.iso.datetime(),
  updatedAt: z.iso.datetime(),
};

export const glossarySchema = z.object({ ...head, ...content });

/** So that a glossary can be sent back as it was got. */
const ignored = z.string().optional().describe('Ignored.');

export const inputSchema = z.strictObject({
  from: language.nullish().describe('The language of the source terms. Needed with `terms`.'),
  ...z.object(content).partial().shape,
  title,
  name: ignored,
  revision: ignored,
  createdAt: ignored,
  updatedAt: ignored,
});

export const summarySchema = z.object({
  ...head,
  pairs: z.array(z.object({ from: z.string(), to: z.string(), count, revision })).describe('Terms by language pair.'),
  kept: z.object({ count, revision }).describe('The terms to keep.'),
});

export const listSchema = z.object({ glossaries: z.array(summarySchema) });

export type Glossary = z.infer<typeof glossarySchema>;
export type GlossaryInput = z.infer<typeof inputSchema>;
export type GlossarySummary = z.infer<typeof summarySchema>;
export type PairSummary = GlossarySummary['pairs'][number];
