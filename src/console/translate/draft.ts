import type { Format, ProviderList, Submission } from 'transplice/client';
import { canonicalLanguage, matchLanguage } from '../../core/languages.js';
import type { Content } from '../preview/read-opening.js';

export type Provider = ProviderList['providers'][number];

/** What the user has typed and chosen. */
export interface Draft {
  text: string;
  file?: File;
  /** The start of `file`. */
  opening?: string;
  charset?: string;
  format?: Format;
  provider?: string;
  /** Empty to have it detected. */
  from?: string;
  to: string[];
}

/** A draft with its gaps filled, and with only what its provider offers. */
export interface Choices {
  provider: Provider;
  format: Format;
  from: string;
  to: string[];
  sources: string[];
  targets: string[];
}

export interface Source extends Content {
  name?: string;
}

const LETTERS = [...'abcdefghijklmnopqrstuvwxyz'];
/** For a provider that has no list. */
const ANY_LANGUAGE = [
  ...LETTERS.flatMap((first) => LETTERS.map((second) => first + second)),
  ...['en-GB', 'en-US', 'es-419', 'fil', 'fr-CA', 'pt-BR', 'pt-PT', 'zh-Hans', 'zh-Hant'],
];
let anyLanguage: string[] | undefined;

export function choicesOf(draft: Draft, providers: Provider[]): Choices {
  const provider =
    providers.find(({ name }) => name === draft.provider) ?? providers.find((one) => one.default) ?? providers[0]!;
  const { languages, features } = provider;
  const sources = languages?.sources ?? (anyLanguage ??= ANY_LANGUAGE.filter((tag) => canonicalLanguage(tag) === tag));
  const from =
    firstOffered([draft.from], sources) ?? (features.detection ? '' : (firstOffered(['en'], sources) ?? sources[0]!));
  const paired = from ? languages?.pairs?.filter((pair) => pair.from === from).map(({ to }) => to) : undefined;
  const targets = paired ?? languages?.targets ?? sources;
  const to = [...new Set(draft.to.flatMap((tag) => matchLanguage(tag, targets) ?? []))];
  if (to.length === 0) to.push(suggestTarget(targets, [from || 'en']) ?? targets[0]!);
  return { provider, format: draft.format ?? guessFormat(draft), from, to, sources, targets };
}

/** One of the user's own languages if possible, and none of those taken. */
export function suggestTarget(targets: string[], taken: string[]): string | undefined {
  const free = targets.filter((tag) => !taken.includes(tag));
  const wanted = [...navigator.languages, 'es', 'en'].filter(
    (tag) => canonicalLanguage(tag) && !matchLanguage(tag, taken),
  );
  return firstOffered(wanted, free) ?? free[0];
}

function firstOffered(wanted: (string | undefined)[], offered: string[]): string | undefined {
  return wanted.map((tag) => tag && matchLanguage(tag, offered)).find(Boolean);
}

function guessFormat({ text, file, opening = text }: Draft): Format {
  if (file?.type === 'text/html') return 'html';
  if (/[/+]xml$/.test(file?.type ?? '') || /^\s*<\?xml\s/.test(opening)) return 'xml';
  return /^\s*<(!|[a-z][a-z\d]*[\s>])/i.test(opening) ? 'html' : 'text';
}

export function submissionOf({ text, file, charset }: Draft, choices: Choices): Submission | undefined {
  const { format, from, to, provider } = choices;
  const options = { format, from: from || undefined, to, provider: provider.name };
  if (file) return { ...options, document: file, charset };
  return text.trim() === '' ? undefined : { ...options, text };
}

export function sourceOf({ text, file, charset }: Draft, { format }: Choices): Source {
  return file
    ? { bytes: file, name: file.name, format, charset }
    : { bytes: new Blob([text]), format, charset: 'utf-8' };
}
