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
  memory?: '' | 'refresh' | 'off';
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
    memory: values.memory === 'off' ? false : values.memory || undefined,
    label: values.label?.trim() || undefined,
    // The gateway refuses what is not a number, so a slip never lifts the limit.
    maxCharacters: values.maxCharacters?.trim()
      ? Number(values.maxCharacters.replace(/[\s,.](?=\d{3}\b)/g, ''))
      : undefined,
  };
}

function listIn(typed: string | undefined, separator: string): string[] | undefined {
  const entries = typed?.split(separator).flatMap((entry) => entry.trim() || []);
  return entries?.length ? entries : undefined;
}
