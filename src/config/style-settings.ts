import * as z from 'zod';
import { canonicalLanguage } from '../core/languages.js';
import { textSetting } from '../core/settings.js';

const instructions = textSetting('a text of up to 2000 characters', /^[^]{1,2000}$/);

/** What a tenant tells language models, for all targets and for single ones. */
export const styleSettings = {
  style: instructions.optional(),
  styleByTarget: z
    .record(
      z.string().refine((tag) => canonicalLanguage(tag) !== undefined),
      instructions,
      { error: 'must be a mapping from language tags, such as de or pt-BR, to instructions' },
    )
    .optional(),
};
