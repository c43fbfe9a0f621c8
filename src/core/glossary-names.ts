import * as z from 'zod';

export const GLOSSARY_NAME = /^\w[\w.-]{0,63}$/;
const MAX_NAMED = 20;

/** The `glossaries` of a job, a catalog or a dataset's translation. */
export const glossaryNamesSchema = z
  .array(z.string().regex(GLOSSARY_NAME, 'must be the name of a glossary'))
  .max(MAX_NAMED)
  .describe('Stored glossaries, by name. Where two have the same term, the earlier wins.');
