import type { JobOptions } from 'transplice/client';

/** The options that most jobs do without, as they were typed. */
export interface MoreValues {
  fields?: string;
  skipFields?: string;
  skipElements?: string;
  translateMetaDescription?: boolean;
  repairHtml?: boolean;
  glossaries?: string[];
  keepTerms?: string;
  context?: string;
  formality?: '' | 'more' | 'less';
  memory?: '' | 'off';
  label?: string;
  maxCharacters?: string;
}

/** Only those that are set. */
export function optionsOf(values: MoreValues): Partial<JobOptions> {
  return {
    fields: listIn(values.fields, ','),
    skipFields: listIn(values.skipFields, ','),
    skipElements: listIn(values.skipElements, ','),
    translateMetaDescription: values.translateMetaDescription || undefined,
    repairHtml: values.repairHtml || undefined,
    glossaries: values.glossaries?.length ? values.glossaries : undefined,
    // A term may hold a comma.
    keepTerms: listIn(values.keepTerms, '\n'),
    context: values.context?.trim() || undefined,
    formality: values.formality || undefined,
    memory: values.memory === 'off' ? false : undefined,
    label: values.label?.trim() || undefined,
    maxCharacters: values.maxCharacters ? Number(values.maxCharacters) : undefined,
  };
}

function listIn(typed: string | undefined, separator: string): string[] | undefined {
  const entries = typed?.split(separator).flatMap((entry) => entry.trim() || []);
  return entries?.length ? entries : undefined;
}
