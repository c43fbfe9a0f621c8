import * as z from 'zod';

const count = z.int().min(0);

export const jobSegmentSchema = z.object({
  id: z.string().describe('Its number in reading order, from 1.'),
  from: z.string().nullable().describe("Its item's language, if that is known."),
  source: z.string().describe('Marked text: `<g1>…</g1>` is a pair of tags, and `<x2/>` or `<o3/>` is something kept.'),
  target: z.string().nullable().describe('Null, like `origin`, until it is translated.'),
  origin: z.enum(['machine', 'memory', 'person']).nullable(),
  warnings: z.array(z.object({ code: z.string(), message: z.string() })),
  correction: z
    .object({ id: z.string(), version: count })
    .optional()
    .describe('The stored correction that correcting this segment would replace.'),
  partlyCorrected: z.literal(true).optional().describe("Some of its sentences are a person's."),
  item: count.optional().describe('The index in `text`, when that is an array.'),
  line: count.optional(),
  column: count.optional(),
  section: z.string().optional().describe('In a binary file, the part of it: an entry, a slide or a cell.'),
  key: z.string().optional().describe('What a program knows the text by.'),
  role: z.string().optional().describe('What it is in its document, such as `heading`.'),
  note: z.string().optional().describe("The author's comment."),
});

export const segmentListSchema = z.object({
  segments: z.array(jobSegmentSchema),
  cursor: z.string().nullable().describe('For the next page, if there is one.'),
  total: count.describe('How many there are that match `q`.'),
  doubtful: count.describe('How many of all the segments got a warning in this job.'),
});

export type JobSegment = z.infer<typeof jobSegmentSchema>;
export type SegmentList = z.infer<typeof segmentListSchema>;
