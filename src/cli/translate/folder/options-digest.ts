import type { GlossarySummary } from '../../../client/index.js';
import { matchLanguage, parseLanguage } from '../../../core/languages.js';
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
export function digestOfOptions(options: RunOptions, to: string, stored: GlossarySummary[] = []): string {
  const { from, glossary } = options;
  const terms = Object.entries(glossary ?? {}).filter(([tag]) => primaryOf(tag) === primaryOf(to));
  // Stored glossaries go by what they hold for this language, and not by their names.
  const lists = stored
    .flatMap(({ pairs, kept }) => [...pairs.filter((pair) => matchLanguage(to, [pair.to])), kept])
    .filter(({ count }) => count > 0);
  const shaping = {
    ...Object.fromEntries(Object.entries(options).filter(([name]) => !OF_THE_RUN.includes(name))),
    to,
    from: from && from !== 'auto' ? parseLanguage(`${from}`, 'from') : undefined,
    glossary: terms.length > 0 ? Object.fromEntries(terms) : undefined,
    glossaries: lists.length > 0 ? lists : undefined,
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
