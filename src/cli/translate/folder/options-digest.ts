import { parseLanguage } from '../../../core/languages.js';
import type { RunOptions } from '../job-options.js';
import { digestOfText } from './digest.js';

/** These say how a job runs. Any other option, also one that is added later, is taken to shape the result. */
const OF_THE_RUN = [
  'deadlineSeconds',
  'fallback',
  'filename',
  'label',
  'maxCharacters',
  'memory',
  'metadata',
  'retentionSeconds',
  'webhookUrl',
];

/** Stands for the options that shape one language's results, however they were spelt and ordered. */
export function digestOfOptions(options: RunOptions, to: string): string {
  const { from, glossary } = options;
  const terms = Object.entries(glossary ?? {}).filter(([tag]) => primaryOf(tag) === primaryOf(to));
  const shaping = {
    ...Object.fromEntries(Object.entries(options).filter(([name]) => !OF_THE_RUN.includes(name))),
    to,
    from: from && from !== 'auto' ? parseLanguage(`${from}`, 'from') : undefined,
    glossary: terms.length > 0 ? Object.fromEntries(terms) : undefined,
  };
  return digestOfText(JSON.stringify(shaping, withSortedKeys));
}

function primaryOf(tag: string): string {
  return parseLanguage(tag, 'glossary').split('-')[0]!;
}

function withSortedKeys(_key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1)));
}
