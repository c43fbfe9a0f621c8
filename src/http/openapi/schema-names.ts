import * as z from 'zod';
import * as catalogs from '../../catalogs/schemas.js';
import * as corrections from '../../corrections/correction.js';
import * as datasets from '../../datasets/dataset.js';
import * as glossaries from '../../glossaries/schemas.js';
import * as jobs from '../../jobs/index.js';
import * as usages from '../../usage/schemas.js';
import { webhookDeliverySchema } from '../../webhooks/delivery.js';
import { problemSchema } from '../problems.js';

const { error, usage, warnings } = jobs.jobSchema.shape;

/** Any other schema of a body is named for its operation. */
export const NAMED_SCHEMAS: [name: string, schema: z.ZodType][] = [
  ...namedAsExported({ ...jobs, problemSchema, webhookDeliverySchema }),
  ...namedAsExported(catalogs, 'Catalog'),
  ...namedAsExported(corrections, 'Correction'),
  ...namedAsExported(datasets, 'Dataset'),
  ...namedAsExported(glossaries, 'Glossary'),
  ...Object.entries({
    Budget: usages.budgetSchema,
    UsageFigures: usages.usageFiguresSchema,
    UsageReport: usages.usageReportSchema,
    UsageRow: usages.usageRowSchema,
    JobError: error.unwrap(),
    JobUsage: usage,
    JobWarning: warnings.element,
    Limits: jobs.planSchema.shape.limits,
  }),
];

/** `phraseViewSchema` of the catalogs becomes `CatalogPhraseView`. */
function namedAsExported(exports: object, prefix = ''): [string, z.ZodType][] {
  return Object.entries(exports).flatMap(([exported, schema]) => {
    const name = capitalize(exported.replace(/Schema$/, ''));
    return schema instanceof z.ZodObject ? [[name.startsWith(prefix) ? name : prefix + name, schema]] : [];
  });
}

export function capitalize(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}
