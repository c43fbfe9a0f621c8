import type { JobOptions, JobWarning } from 'transplice/client';

/** The label of the control that sets each option of a job. */
export const OPTION_NAMES = {
  from: 'From',
  to: 'To',
  provider: 'Provider',
  format: 'Format',
  fields: 'Only these fields',
  skipFields: 'Skip these fields',
  skipElements: 'Skip these elements',
  translateMetaDescription: 'Translate the meta description',
  repairHtml: 'Add missing tags',
  glossaries: 'Glossaries',
  keepTerms: 'Terms to keep',
  context: 'Context',
  formality: 'Formality',
  memory: 'Memory',
  label: 'Label',
  maxCharacters: 'Most characters to send',
} satisfies Partial<Record<keyof JobOptions, string>>;

const OPTION = new RegExp(`"(${Object.keys(OPTION_NAMES).join('|')})"`, 'g');
// The user's own fields are quoted like options, and may be called the same.
const USERS_WORDS = /^Words in .* were left as written|^".*?"(?= in "\w+" matches nothing)/s;

/** The gateway's messages name options as a program gives them. This names the page's controls instead. */
export function inPageWords(message: string): string {
  const kept = USERS_WORDS.exec(message)?.[0] ?? '';
  const rest = message
    .slice(kept.length)
    .replace(/ \(--[^)]* on the command line\)/, '')
    .replace(/set "format" to "text"/, 'choose Text as its Format')
    .replace(/Set "(\w+)" to true/, 'Turn on "$1"')
    .replace(/Name its encoding .*/, 'Choose the encoding that it was saved in.')
    .replace(OPTION, (_, name: keyof typeof OPTION_NAMES) => `“${OPTION_NAMES[name]}”`);
  return kept + rest;
}

export function worded(warnings: JobWarning[]): JobWarning[] {
  return warnings.map((warning) => ({ ...warning, message: inPageWords(warning.message) }));
}
